//! The check of a picture whose drawing calls say too little: a small grey copy of it.

use retake_events::{Size, Thumbnail};

const COLUMNS: usize = 32;
const ROWS: usize = 18;

/// The thumbnail of rows of BGRA. It has half of the cells, like a chessboard's black squares, and
/// the other half if it is `odd`.
pub fn thumbnail(pixels: &[u8], size: Size, odd: bool) -> Thumbnail {
    let (width, height) = (size.width as usize, size.height as usize);
    let pixels = pixels.as_chunks::<4>().0;
    let cells = (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| (column, row)));
    let mean = |(column, row): (usize, usize)| {
        let across = column * width / COLUMNS..(column + 1) * width / COLUMNS;
        let down = row * height / ROWS..(row + 1) * height / ROWS;
        let count = (3 * across.len() * down.len()).max(1);
        let cell = down.flat_map(|y| &pixels[y * width..][across.clone()]);
        let sum: usize = cell.flat_map(|pixel| &pixel[..3]).map(|&level| usize::from(level)).sum();
        (sum / count) as u8
    };
    Thumbnail::of(cells.filter(|(column, row)| (column + row) % 2 == usize::from(odd)).map(mean))
}

#[test]
fn a_bullet_shows_and_another_renderers_rounding_does_not() {
    let size = Size::new(640, 360);
    let scene =
        |lift: u8| Vec::from_iter((0..size.pixels() * 4).map(|at| (at / 977 % 200) as u8 + lift));
    let mut shot = scene(0);
    (0..5).for_each(|y| shot[y * 640 * 4..][..5 * 4].fill(255));
    let [plain, rounded, shot] = [scene(0), scene(3), shot].map(|it| thumbnail(&it, size, false));
    assert!(plain.agrees_with(&rounded) && !plain.agrees_with(&shot));
    assert_eq!(plain.cells.len(), 144);
}

//! The check of a picture whose drawing calls say too little: a small grey copy of it.

use retake_events::{Size, Thumbnail};

const COLUMNS: usize = 32;
const ROWS: usize = 18;
/// A thumbnail keeps a level modulo this.
const PERIOD: usize = 48;

/// The thumbnail of rows of BGRA. It has each cell of the upper half less the one that is half of
/// the picture below it, so that one number watches two cells.
pub fn thumbnail(pixels: &[u8], size: Size) -> Thumbnail {
    let (width, height) = (size.width as usize, size.height as usize);
    let pixels = pixels.as_chunks::<4>().0;
    let cells = (0..ROWS / 2).flat_map(|row| (0..COLUMNS).map(move |column| (column, row)));
    let mean = |(column, row): (usize, usize)| {
        let across = column * width / COLUMNS..(column + 1) * width / COLUMNS;
        let down = row * height / ROWS..(row + 1) * height / ROWS;
        let count = (3 * across.len() * down.len()).max(1);
        let cell = down.flat_map(|y| &pixels[y * width..][across.clone()]);
        let sum: usize = cell.flat_map(|pixel| &pixel[..3]).map(|&level| usize::from(level)).sum();
        sum / count
    };
    let difference =
        |(column, row)| mean((column, row)) + 6 * PERIOD - mean((column, row + ROWS / 2));
    Thumbnail::of(cells.map(|cell| (difference(cell) % PERIOD) as u8))
}

#[test]
fn a_bullet_shows_and_another_renderers_rounding_does_not() {
    let size = Size::new(640, 360);
    let scene =
        |lift: u8| Vec::from_iter((0..size.pixels() * 4).map(|at| (at / 977 % 200) as u8 + lift));
    let (plain, rounded) = (thumbnail(&scene(0), size), thumbnail(&scene(3), size));
    assert!(plain.agrees_with(&rounded));
    for (left, top) in [(0, 0), (20, 0), (300, 200), (620, 340)] {
        let mut shot = scene(0);
        (top..top + 7).for_each(|y| shot[(y * 640 + left) * 4..][..7 * 4].fill(255));
        assert!(!plain.agrees_with(&thumbnail(&shot, size)), "{left}, {top}");
    }
    assert_eq!(plain.cells.len(), 144);
}

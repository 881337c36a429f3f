//! A picture at the recorded size, and how a larger one compares with it.

use super::grid::{Grid, row};
use retake_format::{Picture, Size};
use retake_wire::Scale;

/// Edges, thin lines and far textures come out otherwise at a larger size.
const GRID: Grid = Grid { cells: [48, 27], cell_tolerance: 64, mean_tolerance: 2 };
/// A pixel that is so many levels off is not an enlargement's.
const DETAIL: f32 = 12.0;
/// With fewer of those than one in so many, it is an enlargement.
const RARE: usize = 5000;

/// The grey levels and the cells of a picture.
pub struct Sample {
    pub size: Size,
    grey: Vec<u8>,
    cells: Vec<u32>,
}

/// What a larger picture shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// Something else.
    Other,
    /// The same pixels, enlarged.
    Same,
    /// The same scene, with more detail.
    Finer,
}

impl Sample {
    pub fn of(picture: Picture) -> Self {
        let size = picture.layout.size;
        let grey = (0..size.height as usize).flat_map(|y| row(picture, y)).map(grey).collect();
        Self { size, grey, cells: GRID.means(picture, size, Scale::ONE) }
    }

    pub fn compare(&self, large: Picture, scale: Scale) -> Likeness {
        if large.layout.size != scale.size(self.size) {
            return Likeness::Other;
        }
        if !GRID.agree(&self.cells, &GRID.means(large, self.size, scale)) {
            return Likeness::Other;
        }
        if self.has_all_of(large) { Likeness::Same } else { Likeness::Finer }
    }

    /// Whether repeating its pixels gives the larger picture, or blending them does.
    fn has_all_of(&self, large: Picture) -> bool {
        const STEP: usize = 5;
        let [[width, height], [across, down]] =
            [self.size, large.layout.size].map(|it| [it.width as usize, it.height as usize]);
        let at =
            |x: usize, y: usize| f32::from(self.grey[y.min(height - 1) * width + x.min(width - 1)]);
        let blend = |from: f32, to: f32, place: f32| from + (to - from) * place.fract();
        let mut strays = [0; 2];
        for y in (0..down).step_by(STEP) {
            for (x, pixel) in row(large, y).iter().enumerate().step_by(STEP) {
                let place = |at: usize, own, of| {
                    ((at as f32 + 0.5) * own as f32 / of as f32 - 0.5).max(0.0)
                };
                let (u, v) = (place(x, width, across), place(y, height, down));
                let (left, top) = (u as usize, v as usize);
                let along = |y| blend(at(left, y), at(left + 1, y), u);
                let guesses = [
                    at(u.round() as usize, v.round() as usize),
                    blend(along(top), along(top + 1), v),
                ];
                for (count, guess) in strays.iter_mut().zip(guesses) {
                    *count += usize::from((guess - f32::from(grey(pixel))).abs() > DETAIL);
                }
            }
        }
        strays.into_iter().any(|count| count * RARE * STEP * STEP < across * down)
    }
}

fn grey(&[first, green, third, _]: &[u8; 4]) -> u8 {
    ((u16::from(first) + 2 * u16::from(green) + u16::from(third)) / 4) as u8
}

#[test]
fn a_finer_disc_is_told_from_an_enlarged_one_and_from_one_that_has_moved() {
    use retake_format::{Channels, Layout};
    let layout = |side| Layout::packed(Size::new(side, side), Channels::Rgba);
    // `grain` is the side of its pixels.
    let disc = |side: u32, grain: u32, centre: f32| -> Vec<u8> {
        let place = |at: u32| ((at / grain) as f32 + 0.5) * grain as f32 / side as f32;
        let is_in = |at: u32| (place(at % side) - centre).hypot(place(at / side) - 0.5) < 0.3;
        (0..side * side).flat_map(|at| [if is_in(at) { 255 } else { 0 }; 4]).collect()
    };
    let sample = Sample::of(Picture { layout: layout(240), bytes: &disc(240, 1, 0.5) });
    let compare = |side, bytes: Vec<u8>| {
        sample.compare(Picture { layout: layout(side), bytes: &bytes }, Scale(3.0))
    };
    assert_eq!(compare(720, disc(720, 1, 0.5)), Likeness::Finer);
    assert_eq!(compare(720, disc(720, 3, 0.5)), Likeness::Same);
    assert_eq!(compare(720, disc(720, 1, 0.52)), Likeness::Other);
    assert_eq!(compare(240, disc(240, 1, 0.5)), Likeness::Other);
}

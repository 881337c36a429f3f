//! Telling whether two pictures of different sizes show the same scene.

use retake_format::{Channels, Picture, Size};
use retake_wire::Scale;
use std::ops::Range;

/// The least side of a cell, in pixels at the recorded size.
const SMALLEST_CELL: usize = 12;

/// Compares pictures by the mean colour of each cell.
pub struct Grid {
    /// How many there are across and down, unless those would be too small.
    pub cells: [usize; 2],
    /// The most that a cell's red, green or blue may differ, in levels.
    pub cell_tolerance: u32,
    /// The most that all of them may differ on average.
    pub mean_tolerance: u32,
}

impl Grid {
    /// The mean levels of each cell, whose edges are those of pixels at the size `own`.
    pub fn means(&self, picture: Picture, own: Size, scale: Scale) -> Vec<u32> {
        let spans = |count: usize, side: u32, drawn: u32| -> Vec<Range<usize>> {
            let count = count.min(side as usize / SMALLEST_CELL).max(1);
            // A browser may round its size down.
            let edge =
                |nth: usize| scale.up((nth * side as usize / count) as i32).min(drawn as i32);
            (0..count).map(|nth| edge(nth) as usize..edge(nth + 1) as usize).collect()
        };
        let columns = spans(self.cells[0], own.width, picture.layout.size.width);
        let rows = spans(self.cells[1], own.height, picture.layout.size.height);
        let mean = |across: &Range<usize>, down: &Range<usize>| {
            let mut sums = [0; 3];
            for pixel in down.clone().flat_map(|y| &row(picture, y)[across.clone()]) {
                sums = [0, 1, 2].map(|at| sums[at] + u32::from(pixel[at]));
            }
            if picture.layout.channels != Channels::Rgba {
                sums.reverse();
            }
            sums.map(|sum| sum / (across.len() * down.len()).max(1) as u32)
        };
        rows.iter().flat_map(|down| columns.iter().flat_map(|across| mean(across, down))).collect()
    }

    /// Whether two pictures with these [`means`](Self::means) show the same.
    pub fn agree(&self, ours: &[u32], theirs: &[u32]) -> bool {
        let differences = || ours.iter().zip(theirs).map(|(&a, &b)| a.abs_diff(b));
        differences().all(|it| it <= self.cell_tolerance)
            && differences().sum::<u32>() <= self.mean_tolerance * theirs.len() as u32
    }
}

/// Counted from the top.
pub fn row(picture: Picture<'_>, y: usize) -> &[[u8; 4]] {
    let Size { width, height } = picture.layout.size;
    let stored = if picture.layout.bottom_up { height as usize - 1 - y } else { y };
    &picture.bytes[stored * picture.layout.stride as usize..].as_chunks().0[..width as usize]
}

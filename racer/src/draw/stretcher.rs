//! Stretches the top left of a buffer over a whole picture, with a bilinear filter.

use super::samples::blend;
use bytemuck::cast;
use retake_canvas::Rgba;
use retake_sdk::Size;
use wide::{u16x8, u32x4};

/// The two drawn pixels that one of the picture's lies between, along one axis.
#[derive(Clone, Copy)]
struct Tap {
    between: [usize; 2],
    /// The share of the second, out of 256.
    weight: u16,
}

/// Its buffers, whose pixels are in fours, serve frame after frame.
#[derive(Default)]
pub struct Stretcher {
    columns: Vec<([Tap; 4], u16x8)>,
    /// The last even and odd rows of the drawing, stretched to the picture's width.
    stretched: [Vec<u32x4>; 2],
    blended: Vec<u32x4>,
}

impl Tap {
    fn new(pixel: usize, full: u32, drawn: u32) -> Self {
        let centre = (pixel as f32 + 0.5) * drawn as f32 / full as f32 - 0.5;
        let (fixed, last) = ((centre * 256.0 + 0.5) as usize, drawn as usize - 1);
        Self {
            between: [0, 1].map(|next| last.min(fixed / 256 + next)),
            weight: fixed as u16 % 256,
        }
    }
}

impl Stretcher {
    /// `partial` and `picture` are both of `size`.
    pub fn stretch(&mut self, partial: &[Rgba], drawn: Size, picture: &mut [Rgba], size: Size) {
        let width = size.width as usize;
        self.columns.clear();
        self.columns.extend((0..width).step_by(4).map(|left| {
            let taps = [0, 1, 2, 3].map(|x| Tap::new(left + x, size.width, drawn.width));
            (taps, cast(taps.map(|tap| [tap.weight; 2])))
        }));
        let mut rows_stretched = 0;
        for (y, row) in picture.chunks_exact_mut(width).enumerate() {
            let Tap { between: [above, below], weight } = Tap::new(y, size.height, drawn.height);
            while rows_stretched <= below {
                self.stretch_row(&partial[rows_stretched * width..], rows_stretched % 2);
                rows_stretched += 1;
            }
            let pairs = self.stretched[above % 2].iter().zip(&self.stretched[below % 2]);
            self.blended.clear();
            self.blended.extend(pairs.map(|(&a, &b)| blend(a, b, u16x8::splat(weight))));
            row.copy_from_slice(&bytemuck::cast_slice(&self.blended)[..width]);
        }
    }

    fn stretch_row(&mut self, row: &[Rgba], slot: usize) {
        self.stretched[slot].clear();
        self.stretched[slot].extend(self.columns.iter().map(|([a, b, c, d], weights)| {
            let pixel = |tap: &Tap, side: usize| row[tap.between[side]];
            let four =
                |side| cast([pixel(a, side), pixel(b, side), pixel(c, side), pixel(d, side)]);
            blend(four(0), four(1), *weights)
        }));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ramp_stays_a_ramp_and_nothing_outside_the_drawing_shows() {
        let (mut partial, mut picture) = ([[99; 4]; 6 * 4], [[0; 4]; 6 * 4]);
        for (x, y) in (0..3).flat_map(|x| [(x, 0), (x, 1)]) {
            partial[6 * y + x] = [80 * x as u8, 200 * y as u8, 7, 255];
        }
        Stretcher::default().stretch(&partial, Size::new(3, 2), &mut picture, Size::new(6, 4));
        let row = |green| [0, 20, 60, 100, 140, 160].map(|red| [red, green, 7, 255]);
        assert_eq!(picture, [0, 50, 150, 200].map(row).as_flattened());
    }
}

//! Fitting a picture into the output's size, with its shape kept and black around it.

use super::light::Light;
use anyhow::Result;
use fast_image_resize::images::TypedImage;
use fast_image_resize::pixels::U8x4;
use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, Resizer};
use retake_format::{Picture, Size};
use retake_frames::{require_memory, try_resize};

/// It rings less than Lanczos on a game's hard edges, and is nearly as sharp.
const SMOOTH: ResizeAlg = ResizeAlg::Convolution(FilterType::CatmullRom);
/// The light of a larger square would not fit in its sum.
const MAX_SQUARE_SIDE: u32 = 256;
const SIZES_AGREE: &str = "the buffers were just given these sizes";

/// How a picture of another size is scaled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Fit {
    /// As large as fits, through a filter
    #[default]
    Smooth,
    /// By a whole number, for pixel art
    #[value(alias = "pixel", alias = "integer")]
    Pixels,
}

pub struct Fitter {
    size: Size,
    fit: Fit,
    resizer: Resizer,
    /// The picture with no gaps, reduced by a whole number if it is that much too large.
    packed: Vec<u8>,
    scaled: Vec<u8>,
}

impl Fitter {
    pub fn new(size: Size, fit: Fit) -> Self {
        Self { size, fit, resizer: Resizer::new(), packed: Vec::new(), scaled: Vec::new() }
    }

    /// Makes `rgba` the picture at the output's size.
    pub fn fit(&mut self, picture: Picture, rgba: &mut Vec<u8>) -> Result<()> {
        let whole = picture.layout.size;
        let largest = self.largest(whole);
        let side = times_within(largest, whole).clamp(1, MAX_SQUARE_SIDE);
        let from = Size::new(whole.width / side, whole.height / side);
        if from == self.size {
            return reduce(picture, side, rgba);
        }
        reduce(picture, side, &mut self.packed)?;
        let (to, algorithm) = match (self.fit, times_within(whole, self.size)) {
            (Fit::Pixels, times @ 1..) => {
                (Size::new(from.width * times, from.height * times), ResizeAlg::Nearest)
            }
            _ => (largest, SMOOTH),
        };
        self.scale(from, to, algorithm)?;
        self.centre(to, rgba)
    }

    /// The largest size of this shape that fits.
    fn largest(&self, shape: Size) -> Size {
        let Size { width, height } = self.size;
        let side = |side: u32, to: u32, from: u32| ((side * to + from / 2) / from).max(1);
        if shape.width * height >= width * shape.height {
            Size::new(width, side(shape.height, width, shape.width))
        } else {
            Size::new(side(shape.width, height, shape.height), height)
        }
    }

    /// This filters levels: in linear light, bright edges would get dark halos.
    fn scale(&mut self, from: Size, to: Size, algorithm: ResizeAlg) -> Result<()> {
        let Self { packed, scaled, .. } = self;
        try_resize(scaled, to.pixels() * 4)?;
        // The resizer keeps a picture of its own, scaled along one side only.
        let halfway = Size::new(to.width, from.height)
            .pixels()
            .max(Size::new(from.width, to.height).pixels())
            * 4;
        if algorithm == SMOOTH && self.resizer.size_of_internal_buffers() == 0 {
            require_memory(halfway)?;
        }
        // With one type for both, the resizer's many kernels are compiled only once.
        let [source, mut target] = [(from, packed), (to, scaled)].map(|(size, bytes)| {
            TypedImage::<U8x4>::from_buffer(size.width, size.height, bytes).expect(SIZES_AGREE)
        });
        let options = ResizeOptions::new().resize_alg(algorithm).use_alpha(false);
        self.resizer.resize_typed(&source, &mut target, &options).expect(SIZES_AGREE);
        Ok(())
    }

    fn centre(&self, scaled: Size, rgba: &mut Vec<u8>) -> Result<()> {
        try_resize(rgba, self.size.pixels() * 4)?;
        let bytes = |pixels: u32| pixels as usize * 4;
        let left = bytes((self.size.width - scaled.width) / 2);
        let top = (self.size.height - scaled.height) as usize / 2;
        if scaled != self.size {
            rgba.fill(0);
        }
        let rows = rgba.chunks_exact_mut(bytes(self.size.width)).skip(top);
        for (row, picture) in rows.zip(self.scaled.chunks_exact(bytes(scaled.width))) {
            row[left..][..picture.len()].copy_from_slice(picture);
        }
        Ok(())
    }
}

/// How many whole times a size goes into another, along both sides.
fn times_within(small: Size, large: Size) -> u32 {
    (large.width / small.width).min(large.height / small.height)
}

/// Makes each pixel the mean light of a square of the picture. A mean of levels would darken fine
/// bright detail.
fn reduce(picture: Picture, side: u32, rgba: &mut Vec<u8>) -> Result<()> {
    let Size { width, height } = picture.layout.size;
    let size = Size::new(width / side, height / side);
    try_resize(rgba, size.pixels() * 4)?;
    if side == 1 {
        picture.copy_over(rgba);
        return Ok(());
    }
    let light = Light::tables();
    let mut sums = vec![[0; 3]; size.width as usize];
    let mut row = vec![[0; 4]; width as usize];
    for (y, means) in (0..).zip(rgba.chunks_exact_mut(sums.len() * 4)) {
        for y in y * side..(y + 1) * side {
            picture.copy_row(y, row.as_flattened_mut());
            for (pixels, sum) in row.chunks_exact(side as usize).zip(&mut sums) {
                pixels.iter().for_each(|&pixel| light.add(pixel, sum));
            }
        }
        light.take_means(&mut sums, side * side, means);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Fits a picture of greys, and gives the greys that come of it.
    fn fitted(greys: &[u8], from: Size, mut fitter: Fitter) -> Vec<u8> {
        let pixels: Vec<_> = greys.iter().flat_map(|&grey| [grey; 4]).collect();
        let mut rgba = vec![99; 8];
        fitter.fit(Picture::rgba(from, &pixels), &mut rgba).unwrap();
        rgba.into_iter().step_by(4).collect()
    }

    #[test]
    fn pixel_art_grows_by_whole_pixels_and_is_centred_on_black() {
        let fitter = Fitter::new(Size::new(5, 4), Fit::Pixels);
        let rows = [[0; 5], [10, 10, 200, 200, 0], [10, 10, 200, 200, 0], [0; 5]];
        assert_eq!(fitted(&[10, 200], Size::new(2, 1), fitter), rows.concat());
    }

    #[test]
    fn a_smooth_fit_keeps_the_shape() {
        let fitter = Fitter::new(Size::new(5, 3), Fit::Smooth);
        assert_eq!(fitted(&[70; 4], Size::new(2, 2), fitter), [0, 70, 70, 70, 0].repeat(3));
        let sliver = Fitter::new(Size::new(2, 2), Fit::Pixels);
        assert_eq!(fitted(&[70; 64], Size::new(64, 1), sliver), [70, 70, 0, 0]);
    }

    #[test]
    fn fine_stripes_shrink_to_their_mean_light() {
        for side in [8, 7] {
            let fitter = Fitter::new(Size::new(side, side), Fit::Smooth);
            let greys = fitted(&[0, 255].repeat(128), Size::new(16, 16), fitter);
            assert_eq!(greys, [188].repeat((side * side) as usize));
        }
    }
}

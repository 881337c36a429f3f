//! Fitting a picture into the output's size, with its shape kept: on black, or cropped.

use super::crop::Focus;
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
    /// As large as fits, with smooth edges
    #[default]
    Smooth,
    /// By a whole number, with sharp pixels, for pixel art
    #[value(alias = "pixel", alias = "integer")]
    Pixels,
}

pub struct Fitter {
    size: Size,
    fit: Fit,
    crop: Option<Focus>,
    resizer: Resizer,
    /// The picture with no gaps, reduced by a whole number if it is that much too large.
    packed: Vec<u8>,
    scaled: Vec<u8>,
}

impl Fitter {
    pub fn new(size: Size, fit: Fit, crop: Option<Focus>) -> Self {
        Self { size, fit, crop, resizer: Resizer::new(), packed: Vec::new(), scaled: Vec::new() }
    }

    /// The picture at the output's size, if that takes no scaling.
    pub fn unscaled<'a>(&self, picture: Picture<'a>) -> Option<Picture<'a>> {
        Some(self.visible(picture)).filter(|it| it.layout.size == self.size)
    }

    /// Makes `rgba` the picture at the output's size.
    pub fn fit(&mut self, picture: Picture, rgba: &mut Vec<u8>) -> Result<()> {
        let times = self.whole_times(picture.layout.size);
        let picture = self.visible(picture);
        let visible = picture.layout.size;
        let largest = if self.crop.is_some() { self.size } else { largest(visible, self.size) };
        let side = times_within(largest, visible).clamp(1, MAX_SQUARE_SIDE);
        let from = Size::new(visible.width / side, visible.height / side);
        if from == self.size {
            return reduce(picture, side, rgba);
        }
        let (to, algorithm) = match times {
            Some(times) => (Size::new(from.width * times, from.height * times), ResizeAlg::Nearest),
            None => (largest, SMOOTH),
        };
        if to == visible {
            return self.centre(picture, rgba);
        }
        reduce(picture, side, &mut self.packed)?;
        self.scale(from, to, algorithm)?;
        self.centre(Picture::rgba(to, &self.scaled), rgba)
    }

    /// The whole number by which pixel art of a size is enlarged, unless it has to shrink.
    fn whole_times(&self, whole: Size) -> Option<u32> {
        let Size { width, height } = self.size;
        match (self.fit, self.crop) {
            (Fit::Smooth, _) => None,
            (Fit::Pixels, None) => Some(times_within(whole, self.size)).filter(|&times| times > 0),
            (Fit::Pixels, Some(_)) => {
                let times = width.div_ceil(whole.width).max(height.div_ceil(whole.height));
                Some(times).filter(|&times| times > 1)
            }
        }
    }

    /// What a crop leaves of a picture.
    fn visible<'a>(&self, picture: Picture<'a>) -> Picture<'a> {
        let Some(focus) = self.crop else { return picture };
        let (whole, Size { width, height }) = (picture.layout.size, self.size);
        let size = match self.whole_times(whole) {
            Some(times) => Size::new(width.div_ceil(times), height.div_ceil(times)),
            None => largest(self.size, whole),
        };
        focus.cut(picture, size)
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

    /// Cropped pixel art may be too large by a part of one of its pixels, which is cut off.
    fn centre(&self, picture: Picture, rgba: &mut Vec<u8>) -> Result<()> {
        try_resize(rgba, self.size.pixels() * 4)?;
        let (Size { width, height }, own) = (self.size, picture.layout.size);
        let bytes = |pixels: u32| pixels as usize * 4;
        let (left, top) =
            (width.saturating_sub(own.width) / 2, height.saturating_sub(own.height) / 2);
        for (y, row) in (0_u32..).zip(rgba.chunks_exact_mut(bytes(width))) {
            let Some(y) = y.checked_sub(top).filter(|&y| y < own.height) else {
                row.fill(0);
                continue;
            };
            let (before, rest) = row.split_at_mut(bytes(left));
            let (middle, after) = rest.split_at_mut(bytes(own.width.min(width)));
            before.fill(0);
            picture.copy_row(y, middle);
            after.fill(0);
        }
        Ok(())
    }
}

/// The largest size of a shape that fits in an area.
fn largest(shape: Size, area: Size) -> Size {
    let Size { width, height } = area;
    let side = |side: u32, to: u32, from: u32| ((side * to + from / 2) / from).max(1);
    if shape.width * height >= width * shape.height {
        Size::new(width, side(shape.height, width, shape.width))
    } else {
        Size::new(side(shape.width, height, shape.height), height)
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
        let fitter = Fitter::new(Size::new(5, 4), Fit::Pixels, None);
        let rows = [[0; 5], [10, 10, 200, 200, 0], [10, 10, 200, 200, 0], [0; 5]];
        assert_eq!(fitted(&[10, 200], Size::new(2, 1), fitter), rows.concat());
    }

    #[test]
    fn a_smooth_fit_keeps_the_shape() {
        let fitter = Fitter::new(Size::new(5, 3), Fit::Smooth, None);
        assert_eq!(fitted(&[70; 4], Size::new(2, 2), fitter), [0, 70, 70, 70, 0].repeat(3));
        let sliver = Fitter::new(Size::new(2, 2), Fit::Pixels, None);
        assert_eq!(fitted(&[70; 64], Size::new(64, 1), sliver), [70, 70, 0, 0]);
    }

    #[test]
    fn a_crop_leaves_no_black_and_keeps_pixel_art_whole() {
        let (greys, wide) = ([10, 20, 30, 40], Size::new(4, 1));
        let cropped = |size, fit, focus: &str| {
            fitted(&greys, wide, Fitter::new(size, fit, Some(focus.parse().unwrap())))
        };
        assert_eq!(cropped(Size::new(3, 3), Fit::Smooth, "1,0"), [40; 9]);
        assert_eq!(cropped(Size::new(2, 1), Fit::Smooth, "0.5,0"), [20, 30]);
        assert_eq!(cropped(Size::new(3, 2), Fit::Pixels, "0,0"), [10, 10, 20].repeat(2));
    }

    #[test]
    fn fine_stripes_shrink_to_their_mean_light() {
        for side in [8, 7] {
            let fitter = Fitter::new(Size::new(side, side), Fit::Smooth, None);
            let greys = fitted(&[0, 255].repeat(128), Size::new(16, 16), fitter);
            assert_eq!(greys, [188].repeat((side * side) as usize));
        }
    }
}

//! The images that a stage names, and drawing them at any place, size and angle.
//!
//! A scene is a few layers that each cover the screen, which is too much for a general
//! rasteriser to preview at full rate. This is one loop in fixed point.

use anyhow::{Context, Result, ensure};
use image::{ImageReader, RgbaImage, imageops};
use retake_format::Size;
use std::fs::File;
use std::io::BufReader;
use std::ops::Range;
use std::path::Path;
use tiny_skia::{Rect, Transform};

const MAX_SIDE: u32 = 8192;
/// One pixel, in the fixed point of positions.
const ONE: f64 = (1_u64 << 32) as f64;
/// From a place in an image to the bordered pixel above and left of it, and half a step more, so
/// that weights round to the nearest.
const TO_CORNER: f64 = 0.5 + 1.0 / 512.0;
/// Every other byte of a pixel that is spread over a `u64`, so that one product weighs all four.
const LANES: u64 = 0x00ff_00ff_00ff_00ff;

/// An image, at its own size and then at each half of that.
pub struct Image(Vec<Level>);

/// Premultiplied pixels, with the outermost ones repeated all round for sampling at the edge.
struct Level {
    size: Size,
    pixels: Vec<u32>,
}

fn open(path: &Path) -> Result<ImageReader<BufReader<File>>> {
    ensure!(path.is_file(), "the file is missing");
    Ok(ImageReader::open(path)?.with_guessed_format()?)
}

/// Fails if a file's header shows that it cannot be drawn.
pub fn probe_image(path: &Path) -> Result<()> {
    let probe = || {
        let (width, height) = open(path)?.into_dimensions()?;
        ensure!(width.max(height) <= MAX_SIDE, "a side is over the limit of {MAX_SIDE} pixels");
        Ok(())
    };
    probe().with_context(|| format!("cannot draw {}", path.display()))
}

impl Image {
    pub fn load(path: &Path) -> Result<Self> {
        probe_image(path)?;
        let image = open(path)?.decode();
        Ok(Self::new(
            image.with_context(|| format!("cannot draw {}", path.display()))?.into_rgba8(),
        ))
    }

    fn new(mut image: RgbaImage) -> Self {
        for pixel in image.pixels_mut() {
            let [red, green, blue, alpha] = pixel.0;
            let color = tiny_skia::ColorU8::from_rgba(red, green, blue, alpha).premultiply();
            pixel.0 = [color.red(), color.green(), color.blue(), alpha];
        }
        let mut levels = vec![Level::new(&image)];
        while image.width().min(image.height()) >= 8 {
            image = imageops::thumbnail(&image, image.width() / 2, image.height() / 2);
            levels.push(Level::new(&image));
        }
        Self(levels)
    }

    pub fn size(&self) -> Size {
        self.0[0].size
    }

    /// Lays it over packed RGBA rows. `place` takes its pixels to theirs.
    pub fn draw(&self, rgba: &mut [u8], size: Size, place: Transform, opacity: f32) {
        let (scale_x, scale_y) = place.get_scale();
        let halvings = (1.0 / scale_x.max(scale_y)).log2() as usize;
        let (full, level) = (self.size(), &self.0[halvings.min(self.0.len() - 1)]);
        let place = place.pre_scale(
            full.width as f32 / level.size.width as f32,
            full.height as f32 / level.size.height as f32,
        );
        level.draw(rgba, size, place, (opacity * 256.0).round() as u64);
    }
}

impl Level {
    fn new(image: &RgbaImage) -> Self {
        let (width, height) = image.dimensions();
        let bordered = |length: u32| (0..length + 2).map(move |at| at.clamp(1, length) - 1);
        let row = |y| bordered(width).map(move |x| u32::from_le_bytes(image.get_pixel(x, y).0));
        Self { size: Size::new(width, height), pixels: bordered(height).flat_map(row).collect() }
    }

    fn draw(&self, rgba: &mut [u8], size: Size, place: Transform, opacity: u64) -> Option<()> {
        let (width, height) = (self.size.width, self.size.height);
        let bounds = Rect::from_xywh(0.0, 0.0, width as f32, height as f32)?.transform(place)?;
        // What covers less than a pixel would also overflow the fixed point.
        let back = place.invert().filter(|_| opacity > 0 && bounds.height() >= 0.5)?;
        let rows = rgba.as_chunks_mut::<4>().0.chunks_exact_mut(size.width as usize).enumerate();
        for (y, row) in rows.take(bounds.bottom().ceil() as usize).skip(bounds.top() as usize) {
            // Where in the image the middle of the row's first pixel lies, and each next one.
            let [(u, du), (v, dv)] = [(back.sx, back.kx, back.tx), (back.ky, back.sy, back.ty)]
                .map(|(dx, dy, at)| {
                    let (dx, dy) = (f64::from(dx), f64::from(dy));
                    (f64::from(at) + dx * 0.5 + dy * (y as f64 + 0.5), dx)
                });
            let (across, down) = (inside(u, du, width), inside(v, dv, height));
            let columns = across.start.max(down.start)..across.end.min(down.end).min(row.len());
            let fixed = |at: f64, step: f64| {
                (((at + step * columns.start as f64 + TO_CORNER) * ONE) as i64, (step * ONE) as i64)
            };
            let (u, v) = (fixed(u, du), fixed(v, dv));
            self.draw_row(row.get_mut(columns).unwrap_or_default(), u, v, opacity);
        }
        Some(())
    }

    fn draw_row(
        &self,
        row: &mut [[u8; 4]],
        (mut u, du): (i64, i64),
        (mut v, dv): (i64, i64),
        opacity: u64,
    ) {
        let stride = self.size.width as usize + 2;
        for pixel in row {
            let corner = (v >> 32) as usize * stride + (u >> 32) as usize;
            let (right, down) = (u64::from((u >> 24) as u8), u64::from((v >> 24) as u8));
            (u, v) = (u + du, v + dv);
            let Some(&[a, b, .., c, d]) = self.pixels.get(corner..corner + stride + 2) else {
                continue;
            };
            if a | b | c | d == 0 {
                continue;
            }
            let mut new = spread(a);
            if (a ^ b) | (a ^ c) | (a ^ d) != 0 {
                new = mix(mix(new, spread(b), right), mix(spread(c), spread(d), right), down);
            }
            if opacity < 256 {
                new = mix(0, new, opacity);
            }
            let alpha = new >> 48;
            if alpha < 255 {
                let old = spread(u32::from_le_bytes(*pixel));
                new += ((old * (256 - alpha)) >> 8) & LANES;
            }
            *pixel = ((new | new >> 24) as u32).to_le_bytes();
        }
    }
}

/// The counts of `step` that take `start` to somewhere from 0 up to `length`.
fn inside(start: f64, step: f64, length: u32) -> Range<usize> {
    let length = f64::from(length);
    if step == 0.0 {
        return 0..if (0.0..length).contains(&start) { usize::MAX } else { 0 };
    }
    let (first, last) = (-start / step, (length - start) / step);
    first.min(last).ceil() as usize..first.max(last).ceil() as usize
}

/// Red, blue, green and alpha, each with a spare byte above it.
fn spread(pixel: u32) -> u64 {
    let pixel = u64::from(pixel);
    (pixel | pixel << 24) & LANES
}

/// `weight` 256ths of the way from one spread pixel to another.
fn mix(from: u64, to: u64, weight: u64) -> u64 {
    ((from * (256 - weight) + to * weight + 0x0080_0080_0080_0080) >> 8) & LANES
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Draws a red and a blue pixel on a green row of six.
    fn drawn(place: Transform, opacity: f32) -> Vec<[u8; 4]> {
        let image = RgbaImage::from_vec(2, 1, vec![200, 0, 0, 255, 0, 0, 100, 255]).unwrap();
        let mut rgba = [GREEN; 6].concat();
        Image::new(image).draw(&mut rgba, Size::new(6, 1), place, opacity);
        rgba.as_chunks().0.to_vec()
    }

    const RED: [u8; 4] = [200, 0, 0, 255];
    const GREEN: [u8; 4] = [0, 80, 0, 255];
    const BLUE: [u8; 4] = [0, 0, 100, 255];

    #[test]
    fn whole_pixels_are_copied_exactly_and_cut_at_the_edges() {
        let at = |x| drawn(Transform::from_translate(x, 0.0), 1.0);
        assert_eq!(at(1.0), [GREEN, RED, BLUE, GREEN, GREEN, GREEN]);
        assert_eq!(at(-1.0), [BLUE, GREEN, GREEN, GREEN, GREEN, GREEN]);
        assert_eq!(at(5.0), [GREEN, GREEN, GREEN, GREEN, GREEN, RED]);
        assert_eq!(at(1e9), [GREEN; 6]);
    }

    #[test]
    fn enlarging_blends_inside_and_leaves_the_edges_clean() {
        let row = drawn(Transform::from_scale(2.0, 2.0), 1.0);
        assert_eq!(row, [RED, [150, 0, 25, 255], [50, 0, 75, 255], BLUE, GREEN, GREEN]);
    }

    #[test]
    fn turning_and_fading() {
        assert_eq!(drawn(Transform::from_rotate_at(180.0, 1.0, 0.5), 1.0)[..2], [BLUE, RED]);
        assert_eq!(drawn(Transform::identity(), 0.5)[0], [100, 40, 0, 255]);
        assert_eq!(drawn(Transform::from_scale(0.0, 0.0), 1.0), [GREEN; 6]);
    }
}

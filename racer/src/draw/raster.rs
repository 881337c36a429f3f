//! Fills triangles and sprites into pixels, with four samples to a pixel.
//!
//! The four samples are the lanes of one SIMD value. The picture is made a few rows at a time,
//! so that their samples stay in the processor's cache and memory hardly grows with its size.

use super::samples::{Samples, blend, resolve};
use super::sprite::Sprite;
use bytemuck::cast;
use glam::Vec3;
use retake_canvas::Rgba;
use retake_sdk::Size;
use wide::{CmpGe, CmpGt, CmpLt, f32x4, u16x8, u32x4};

const BAND_ROWS: usize = 8;
/// A rotated grid: no two samples share a row or a column, so flat edges get all five shades.
const SAMPLE_X: f32x4 = f32x4::new([0.375, 0.875, 0.125, 0.625]);
const SAMPLE_Y: f32x4 = f32x4::new([0.125, 0.375, 0.625, 0.875]);
/// A shadow lies on ground that is up to this much nearer than itself, as a ratio.
const WASH_SLACK: f32 = 1.1;
/// Marks a sample's spare byte, so that shadows which overlap are no darker.
const SHADED: u32 = 1 << 24;

/// What a triangle does to the samples that it covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fill {
    Solid,
    /// Covers every other sample, and so is half transparent.
    Ghostly,
    /// Lays its colour, by its opacity, over what is not yet in shadow.
    Shadow,
    /// Lays its colour, by its opacity, over what is there.
    Wash,
}

/// x as a function of y.
#[derive(Clone, Copy)]
struct Edge {
    x: f32,
    y: f32,
    slope: f32,
}

struct Triangle {
    top: f32,
    bottom: f32,
    left: [Edge; 2],
    right: [Edge; 2],
    /// The top corner. Inverse depth is linear on the screen, and changes from here by `slope`.
    corner: Vec3,
    slope: [f32; 2],
    colour: Rgba,
    fill: Fill,
}

/// A frame's shapes, which are drawn in the order given. Its buffers serve frame after frame.
#[derive(Default)]
pub struct Raster {
    width: usize,
    height: usize,
    triangles: Vec<Triangle>,
    /// For each band, the triangles that touch it.
    bins: Vec<Vec<u32>>,
    sprites: Vec<Sprite>,
    band: Vec<Samples>,
    /// The band's pixels, in fours.
    resolved: Vec<u32x4>,
}

impl Edge {
    /// Two triangles that share an edge compute the same one, so no sample falls between them.
    fn down(from: Vec3, to: Vec3) -> Self {
        Self { x: from.x, y: from.y, slope: (to.x - from.x) / (to.y - from.y) }
    }

    #[inline(always)]
    fn at(&self, y: f32x4) -> f32x4 {
        (y - self.y) * self.slope + self.x
    }
}

impl Raster {
    /// Forgets the last frame's shapes.
    pub fn begin(&mut self, size: Size) {
        (self.width, self.height) = (size.width as usize, size.height as usize);
        self.triangles.clear();
        self.sprites.clear();
        self.bins.iter_mut().for_each(Vec::clear);
        self.bins.resize_with(self.bins.len().max(self.height.div_ceil(BAND_ROWS)), Vec::new);
    }

    /// Adds a triangle in pixels, with inverse depth as z. Its colour is found only if it shows.
    #[inline]
    pub fn triangle(&mut self, corners: [Vec3; 3], fill: Fill, colour: impl FnOnce() -> Rgba) {
        let ordered = |a: Vec3, b: Vec3| if a.y <= b.y { (a, b) } else { (b, a) };
        let (top, middle) = ordered(corners[0], corners[1]);
        let (middle, bottom) = ordered(middle, corners[2]);
        let (top, middle) = ordered(top, middle);
        let (least, most) = (top.min(middle).min(bottom), top.max(middle).max(bottom));
        let sample_row = |y: f32| (y.clamp(0.0, self.height as f32) * 4.0 + 0.499) as usize;
        let (first, end) = (sample_row(top.y), sample_row(bottom.y + 0.001));
        let (short, long) = (middle - top, bottom - top);
        let normal = short.cross(long);
        if first >= end || most.x < 0.0 || least.x > self.width as f32 || normal.z.abs() < 1e-6 {
            return;
        }
        let whole = [Edge::down(top, bottom); 2];
        let (upper, lower) = (Edge::down(top, middle), Edge::down(middle, bottom));
        let bent = match (short.y > 0.0, bottom.y > middle.y) {
            (true, true) => [upper, lower],
            (true, false) => [upper; 2],
            (false, _) => [lower; 2],
        };
        let (left, right) = if normal.z > 0.0 { (whole, bent) } else { (bent, whole) };
        for bin in &mut self.bins[first / (4 * BAND_ROWS)..=(end - 1) / (4 * BAND_ROWS)] {
            bin.push(self.triangles.len() as u32);
        }
        self.triangles.push(Triangle {
            top: top.y,
            bottom: bottom.y,
            left,
            right,
            corner: top,
            slope: [-normal.x / normal.z, -normal.y / normal.z],
            colour: colour(),
            fill,
        });
    }

    /// Adds a sprite. Sprites are drawn over all triangles that are behind them.
    pub fn sprite(&mut self, sprite: Sprite) {
        self.sprites.push(sprite);
    }

    /// Draws into the top left of a picture whose rows are `stride` pixels apart.
    pub fn draw(&mut self, pixels: &mut [Rgba], stride: usize, sky: impl Fn(usize) -> Rgba) {
        // Sprites are drawn four pixels at a time.
        let width = self.width.next_multiple_of(4);
        let bands = pixels[..stride * self.height].chunks_mut(stride * BAND_ROWS).zip(&self.bins);
        for (top, (pixels, bin)) in (0..).step_by(BAND_ROWS).zip(bands) {
            self.band.clear();
            for row in top..top + pixels.len() / stride {
                let colours = u32x4::splat(u32::from_le_bytes(sky(row)));
                let empty = Samples { nearness: f32x4::ZERO, colours };
                self.band.extend(std::iter::repeat_n(empty, width));
            }
            for triangle in bin.iter().map(|&index| &self.triangles[index as usize]) {
                triangle.draw(&mut self.band, width, top);
            }
            self.resolved.clear();
            self.resolved.extend(self.band.as_chunks().0.iter().map(resolve));
            for sprite in &self.sprites {
                sprite.draw(&mut self.resolved, &self.band, width, top);
            }
            let resolved = bytemuck::cast_slice(&self.resolved).chunks_exact(width);
            for (row, resolved) in pixels.chunks_exact_mut(stride).zip(resolved) {
                row[..self.width].copy_from_slice(&resolved[..self.width]);
            }
        }
    }
}

impl Triangle {
    fn draw(&self, band: &mut [Samples], width: usize, top: usize) {
        let colour = u32x4::splat(u32::from_le_bytes(self.colour) & 0x00ff_ffff);
        let solid = |samples: &mut Samples, inside: f32x4, nearness: f32x4| {
            let wins = inside & nearness.simd_gt(samples.nearness);
            samples.nearness = samples.nearness.fast_max(nearness & inside);
            samples.colours ^= (samples.colours ^ colour) & cast::<_, u32x4>(wins);
        };
        let opacity = u16x8::splat(self.colour[3].into());
        let wash = |samples: &mut Samples, inside: f32x4, nearness: f32x4, mark: u32x4| {
            let near = inside & (nearness * WASH_SLACK).simd_gt(samples.nearness);
            let old = samples.colours;
            let washed = blend(old, colour, opacity) & u32x4::splat(0x00ff_ffff);
            let marked = washed | mark | (old & u32x4::splat(SHADED));
            let wins = cast::<_, u32x4>(near) & (old & mark).simd_eq(u32x4::ZERO);
            samples.colours ^= (old ^ marked) & wins;
        };
        match self.fill {
            Fill::Solid => self.cover(band, width, top, solid),
            Fill::Ghostly => self.cover(band, width, top, |samples, inside, nearness| {
                solid(samples, inside & cast::<_, f32x4>([!0_u32, 0, 0, !0]), nearness);
            }),
            Fill::Shadow | Fill::Wash => {
                let mark = u32x4::splat(if self.fill == Fill::Shadow { SHADED } else { 0 });
                self.cover(band, width, top, |samples, inside, nearness| {
                    wash(samples, inside, nearness, mark);
                });
            }
        }
    }

    /// Calls `paint` on each pixel, with a mask of the samples inside and their inverse depths.
    #[inline(always)]
    fn cover(
        &self,
        band: &mut [Samples],
        width: usize,
        top: usize,
        paint: impl Fn(&mut Samples, f32x4, f32x4),
    ) {
        let first = (self.top as i32).max(top as i32);
        let end = (self.bottom as i32).saturating_add(1).min((top + band.len() / width) as i32);
        let limit = f32x4::splat(width as f32);
        for row in first..end {
            let y = SAMPLE_Y + row as f32;
            let crossed = y.simd_ge(f32x4::splat(self.top)) & y.simd_lt(f32x4::splat(self.bottom));
            let left = self.left[0].at(y).fast_max(self.left[1].at(y)).fast_max(f32x4::ZERO);
            let right = self.right[0].at(y).fast_min(self.right[1].at(y)).fast_min(limit) & crossed;
            let left = left.fast_max(limit & !crossed);
            let from = across(left, f32x4::fast_min) as i32;
            let to = (across(right, f32x4::fast_max) + 0.875) as i32;
            if from >= to {
                continue;
            }
            let mut x = SAMPLE_X + from as f32;
            let at_left = (y - self.corner.y) * self.slope[1]
                + (self.corner.z - self.corner.x * self.slope[0]);
            let start = (row as usize - top) * width;
            for samples in &mut band[start + from as usize..start + to as usize] {
                paint(samples, x.simd_ge(left) & x.simd_lt(right), x * self.slope[0] + at_left);
                x += f32x4::ONE;
            }
        }
    }
}

/// Combines the four lanes.
#[inline(always)]
fn across(lanes: f32x4, combine: impl Fn(f32x4, f32x4) -> f32x4) -> f32 {
    let [a, b, c, d] = lanes.to_array();
    let pairs = combine(lanes, f32x4::new([c, d, a, b]));
    combine(pairs, f32x4::splat(pairs.to_array()[1])).to_array()[0]
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::vec3;

    const SIDE: usize = 20;

    fn reds(shapes: &[([[f32; 2]; 3], f32, Fill, Rgba)]) -> Vec<u8> {
        let mut raster = Raster::default();
        raster.begin(Size::new(SIDE as u32, SIDE as u32));
        for &(corners, nearness, fill, colour) in shapes {
            raster.triangle(corners.map(|[x, y]| vec3(x, y, nearness)), fill, || colour);
        }
        let mut pixels = [[9; 4]; SIDE * SIDE];
        raster.draw(&mut pixels, SIDE, |_| [0; 4]);
        pixels.iter().map(|pixel| pixel[0]).collect()
    }

    const ALL: [[f32; 2]; 3] = [[-50.0, -10.0], [70.0, -10.0], [10.0, 90.0]];
    const RED: Rgba = [200, 0, 0, 255];

    #[test]
    fn triangles_that_share_edges_leave_no_gap() {
        let ring = [[-3.0, -7.0], [31.5, -2.2], [27.1, 7.375], [25.0, 33.0], [-9.9, 24.0]];
        let slice =
            |at: usize| ([[8.3, 7.375], ring[at], ring[(at + 1) % 5]], 1.0, Fill::Solid, RED);
        assert_eq!(reds(&[0, 1, 2, 3, 4].map(slice)), [200; SIDE * SIDE]);
    }

    #[test]
    fn an_edge_through_a_pixel_gives_it_half_the_colour() {
        let picture = reds(&[([[2.5, -99.0], [2.5, 99.0], [99.0, 0.0]], 1.0, Fill::Solid, RED)]);
        assert_eq!(picture[SIDE..SIDE + 5], [0, 0, 100, 200, 200]);
    }

    #[test]
    fn the_nearer_triangle_wins_in_either_order() {
        let (near, far) = ((ALL, 0.5, Fill::Solid, RED), (ALL, 0.1, Fill::Solid, [50; 4]));
        assert_eq!((reds(&[near, far])[0], reds(&[far, near])[0]), (200, 200));
    }

    #[test]
    fn two_shadows_are_no_darker_than_one() {
        let shadow = (ALL, 1.0, Fill::Shadow, [0, 0, 0, 128]);
        assert_eq!(reds(&[(ALL, 1.0, Fill::Solid, RED), shadow, shadow])[0], 100);
    }
}

//! Soft discs: smoke, sparks, lamps and the sun.

use super::samples::{OPAQUE, Samples, blend};
use bytemuck::cast;
use glam::Vec3;
use retake_canvas::Rgba;
use wide::{CmpLt, f32x4, u32x4};

#[derive(Clone, Copy)]
pub struct Sprite {
    /// In pixels, with the inverse of its depth as z.
    pub centre: Vec3,
    pub radius: f32,
    /// 1 fades from the very centre; more keeps a solid core.
    pub hardness: f32,
    pub colour: Rgba,
}

impl Sprite {
    /// Draws over a band of rows that begins at `top`, whose pixels are grouped in fours.
    #[inline]
    pub fn draw(&self, pixels: &mut [u32x4], samples: &[Samples], width: usize, top: usize) {
        let Self { centre, radius, .. } = *self;
        let bottom = top + samples.len() / width;
        if centre.y + radius < top as f32 || centre.y - radius > bottom as f32 {
            return;
        }
        let colour = u32x4::splat(u32::from_le_bytes(self.colour));
        let scale = radius.recip();
        for row in
            top.max((centre.y - radius) as usize)..bottom.min((centre.y + radius + 1.0) as usize)
        {
            let down = (row as f32 + 0.5 - centre.y) * scale;
            let reach = 1.0 - down * down;
            let half = reach.max(0.0).sqrt() * radius;
            let end = width.min((centre.x + half + 1.0) as usize).div_ceil(4);
            let first = end.min((centre.x - half) as usize / 4);
            let mut x =
                (f32x4::new([0.5, 1.5, 2.5, 3.5]) + (4.0 * first as f32 - centre.x)) * scale;
            let start = (row - top) * width / 4;
            let groups = start + first..start + end;
            for (group, at) in pixels[groups.clone()].iter_mut().zip(&samples.as_chunks().0[groups])
            {
                let core = ((reach - x * x) * self.hardness).fast_max(f32x4::ZERO);
                let core = core.fast_min(f32x4::ONE);
                let opacity = core * core * self.unhidden(at) * f32::from(self.colour[3]);
                let opacity = cast::<_, u32x4>(opacity.fast_round_int());
                *group = blend(*group, colour, cast(opacity | opacity << 16)) | OPAQUE;
                x += f32x4::splat(4.0 * scale);
            }
        }
    }

    /// For each of four pixels, the share of its samples that are behind the sprite.
    #[inline(always)]
    fn unhidden(&self, pixels: &[Samples; 4]) -> f32x4 {
        let behind = |pixel: usize| {
            pixels[pixel].nearness.simd_lt(f32x4::splat(self.centre.z)) & f32x4::splat(0.25)
        };
        let [a, b, c, d] = f32x4::transpose([behind(0), behind(1), behind(2), behind(3)]);
        a + b + c + d
    }
}

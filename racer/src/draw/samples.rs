//! A pixel's four samples, and arithmetic on four colours at once.

use bytemuck::cast;
use wide::{f32x4, u16x8, u32x4};

/// The low byte of each 16-bit half of a colour.
const PAIR: u32 = 0x00ff_00ff;
pub const OPAQUE: u32x4 = u32x4::new([0xff00_0000; 4]);

#[derive(Clone, Copy)]
pub struct Samples {
    /// Inverse depth: 0 is the sky.
    pub nearness: f32x4,
    pub colours: u32x4,
}

/// Lays `new` over `old`. Opacities are out of 256, and given twice for each colour.
#[inline(always)]
pub fn blend(old: u32x4, new: u32x4, opacity: u16x8) -> u32x4 {
    let pair = |colours: u32x4| cast::<_, u16x8>(colours & u32x4::splat(PAIR));
    let mixed = |old, new| {
        cast::<_, u32x4>((pair(old) * (u16x8::splat(256) - opacity) + pair(new) * opacity) >> 8)
    };
    mixed(old, new) | mixed(old >> 8, new >> 8) << 8
}

/// The mean colour of each of four pixels.
#[inline(always)]
pub fn resolve(pixels: &[Samples; 4]) -> u32x4 {
    let lanes = |pixel: usize| cast::<_, f32x4>(pixels[pixel].colours);
    let [a, b, c, d] = f32x4::transpose([lanes(0), lanes(1), lanes(2), lanes(3)]);
    let mean = |a: u32x4, b: u32x4| (a & b) + ((a ^ b) >> 1 & u32x4::splat(0x7f7f_7f7f));
    mean(mean(cast(a), cast(b)), mean(cast(c), cast(d))) | OPAQUE
}

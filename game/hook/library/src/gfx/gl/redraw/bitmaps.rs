//! Bitmaps, such as GLUT's letters, which no zoom applies to.

use super::drawing_scale;
use crate::gfx::gl::api::{self, driver, integer};
use crate::os::items;
use retake_wire::Scale;

/// Whether the lowest bit is first, the row length, the rows and bits to skip, and the alignment.
const UNPACKING: [u32; 5] = [0xcf1, 0xcf2, 0xcf3, 0xcf4, 0xcf5];
/// Rows of whole bytes, with the highest bit first.
const PLAIN: [u32; 5] = [0, 0, 0, 0, 1];

fn set_unpacking(values: [u32; 5]) {
    UNPACKING.into_iter().zip(values).for_each(|(name, value)| api::glPixelStorei(name, value));
}

stand_ins! {
    #[unsafe(no_mangle)] real = driver;

    fn glBitmap(width: i32, height: i32, x: f32, y: f32, dx: f32, dy: f32, bits: *const u8) {
        let scale = drawing_scale();
        if scale == Scale::ONE || width.min(height) < 0 || integer(api::UNPACK_BUFFER_BINDING) != 0 {
            return real();
        }
        let unpacking = UNPACKING.map(integer);
        let [lowest_first, length, top, left, alignment] = unpacking.map(|it| it as usize);
        let pitch = if length == 0 { width as usize } else { length }.div_ceil(8).next_multiple_of(alignment);
        let is_set = |x: usize, y: usize| {
            let (x, y) = (left + x, top + y);
            // SAFETY: the driver would read this byte, unless there are no bits.
            let byte = unsafe { items(bits, y * pitch + x / 8 + 1) }.last().copied().unwrap_or(0);
            byte >> (if lowest_first == 1 { x % 8 } else { 7 - x % 8 }) & 1
        };
        let [across, down] = [width, height].map(|side| scale.up(side) as usize);
        let mut large = vec![0u8; across.div_ceil(8) * down];
        for (y, x) in (0..down).flat_map(|y| (0..across).map(move |x| (y, x))) {
            let bit = is_set(x * width as usize / across, y * height as usize / down);
            large[y * across.div_ceil(8) + x / 8] |= bit << (7 - x % 8);
        }
        let [x, y, dx, dy] = [x, y, dx, dy].map(|length| length * scale.0 as f32);
        set_unpacking(PLAIN);
        // SAFETY: with that unpacking, those are its rows.
        unsafe { api::glBitmap(across as i32, down as i32, x, y, dx, dy, large.as_ptr()) };
        set_unpacking(unpacking);
    }
}

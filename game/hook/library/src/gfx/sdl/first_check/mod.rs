//! The check of SDL's drawing in behaviour 1, which hashes calls as they come and only a
//! sample of a large image. Released takes depend on every bit of it.

pub mod draws;
pub mod textures;

use crate::gfx::Rows;
use crate::sdl::{Pixels, Plane};
use std::ffi::c_int;

/// Adds pixels to the check, and gives their own hash if they count.
///
/// # Safety
/// The pixels are still there.
pub unsafe fn hash(pixels: Pixels) -> Option<u64> {
    let Pixels { format, plane: Plane { width, height, pitch, start } } = pixels;
    // A packed format ends in its bytes a pixel; of a planar one this takes the first plane.
    let size = if format >> 28 == 1 { format as u8 } else { 1 };
    let bytes = (width * c_int::from(size)).min(pitch);
    // SAFETY: the caller's promise.
    unsafe { Rows { start: start as *const u8, bytes, count: height, pitch, unused: 0 }.hash() }
}

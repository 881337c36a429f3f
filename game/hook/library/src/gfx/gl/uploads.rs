//! Hashing the pictures that a game draws for itself, and hands to OpenGL only to have them shown.
//! All of its calls are then the same in every frame, and would check nothing.

use super::api::{UNPACK_BUFFER_BINDING, UNSIGNED_BYTE, integer};
use super::names::TEXTURES;
use crate::gfx::Rows;

/// What is smaller may be a glyph, and how those are packed depends on the driver.
const FEWEST_PIXELS: i64 = 160 * 100;

/// The row length, the rows and pixels to skip, and the alignment.
const UNPACKING: [u32; 4] = [0xcf2, 0xcf3, 0xcf4, 0xcf5];

fn pixel_bytes(format: u32, kind: u32) -> Option<i32> {
    const ONE_CHANNEL: [u32; 3] = [0x1903, 0x1906, 0x1909];
    const THREE_CHANNELS: [u32; 2] = [0x1907, 0x80e0];
    const FOUR_CHANNELS: [u32; 2] = [0x1908, 0x80e1];
    const PACKED_IN_16_BITS: [u32; 6] = [0x8033, 0x8034, 0x8363, 0x8364, 0x8365, 0x8366];
    const PACKED_IN_32_BITS: [u32; 2] = [0x8035, 0x8367];
    match kind {
        UNSIGNED_BYTE if ONE_CHANNEL.contains(&format) => Some(1),
        UNSIGNED_BYTE if THREE_CHANNELS.contains(&format) => Some(3),
        UNSIGNED_BYTE if FOUR_CHANNELS.contains(&format) => Some(4),
        _ if PACKED_IN_16_BITS.contains(&kind) => Some(2),
        _ if PACKED_IN_32_BITS.contains(&kind) => Some(4),
        _ => None,
    }
}

/// Hashes new pixels for a texture that is in use. Its first ones may be padded to suit the driver.
///
/// # Safety
/// The arguments are those of a valid `glTexSubImage2D`.
pub unsafe fn hash(width: i32, height: i32, format: u32, kind: u32, pixels: *const u8) {
    if i64::from(width) * i64::from(height) >= FEWEST_PIXELS && TEXTURES.lock().is_in_use() {
        crate::os::core().own_pixels.note_update(width, height);
        // SAFETY: the caller's promise.
        unsafe { hash_pixels(width, height, format, kind, pixels) };
    }
}

/// # Safety
/// The driver is about to read these pixels.
pub unsafe fn hash_pixels(width: i32, height: i32, format: u32, kind: u32, pixels: *const u8) {
    let Some(bytes) = pixel_bytes(format, kind) else { return };
    if pixels.is_null() || integer(UNPACK_BUFFER_BINDING) != 0 {
        return;
    }
    let [row_length, top, left, alignment] = UNPACKING.map(integer);
    let row = if row_length == 0 { width as u32 } else { row_length };
    let pitch = (row * bytes as u32).next_multiple_of(alignment.max(1));
    let start = pixels.wrapping_add(top as usize * pitch as usize + left as usize * bytes as usize);
    // SAFETY: the driver is about to read the same rows.
    unsafe {
        Rows { start, bytes: width * bytes, count: height, pitch: pitch as i32, unused: 0 }.hash()
    };
}

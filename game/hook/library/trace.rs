//! A hash of what the game asks to have drawn. Unlike a hash of pixels, it is the same on every
//! renderer, and when nothing is drawn at all.

use crate::hash::{round, xxh64};
use crate::os::items;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

/// About how much of one image is hashed. A larger one gives some of its rows, and others the
/// next time.
const IMAGE_BYTES: usize = 64 << 10;

/// Zero until something is added.
static HASH: AtomicU64 = AtomicU64::new(0);
/// The sum of the images' hashes. The order in which a game updates the parts of its screen may
/// follow addresses, and changes no picture.
static IMAGES: AtomicU64 = AtomicU64::new(0);
static FRAMES: AtomicUsize = AtomicUsize::new(0);
static READ_BACK: AtomicBool = AtomicBool::new(false);

/// An argument of a drawing call.
pub trait Traced: Copy {
    /// # Safety
    /// A pointer is null or valid.
    unsafe fn trace(self);
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Traced for $number {
            unsafe fn trace(self) {
                word(f64::from(self).to_bits());
            }
        }
    )*};
}

numbers!(u8, i16, i32, u32, f32, f64);

/// A rectangle, a point, a colour or a matrix.
impl<T: Traced, const N: usize> Traced for *const [T; N] {
    unsafe fn trace(self) {
        // SAFETY: the caller's promise.
        unsafe { list(self, 1) };
    }
}

pub fn word(word: u64) {
    HASH.store(round(HASH.load(Relaxed), word) | 1, Relaxed);
}

/// # Safety
/// As for [`items`], and `T` has no padding.
pub unsafe fn list<T>(start: *const T, count: i32) {
    // SAFETY: the caller's promise.
    word(xxh64(unsafe { items(start.cast(), i64::from(count) * size_of::<T>() as i64) }, 0));
}

/// Gives the image's own hash too, if it counts.
///
/// # Safety
/// `pixels` is null, or has `rows` rows of `row_bytes`, `pitch` apart.
pub unsafe fn image(pixels: *const u8, row_bytes: i32, rows: i32, pitch: i32) -> Option<u64> {
    if pixels.is_null() || row_bytes <= 0 || rows <= 0 || has_read_back() {
        return None;
    }
    let step = (row_bytes as usize * rows as usize).div_ceil(IMAGE_BYTES);
    let hash = (frames() % step..rows as usize).step_by(step).fold(0, |hash, row| {
        // SAFETY: the caller's promise.
        xxh64(unsafe { items(pixels.offset(row as isize * pitch as isize), row_bytes) }, hash)
    });
    IMAGES.fetch_add(hash, Relaxed);
    Some(hash)
}

/// Notes that the game has read what a renderer drew. That differs between renderers, and so may
/// any image or colour that the game makes from now on.
pub fn note_read_back() {
    READ_BACK.store(true, Relaxed);
}

pub fn has_read_back() -> bool {
    READ_BACK.load(Relaxed)
}

/// In how many frames the game has drawn.
pub fn frames() -> usize {
    FRAMES.load(Relaxed)
}

/// The hash of this frame's calls, if there were any.
pub fn end_frame() -> Option<u64> {
    let hash = HASH.swap(0, Relaxed) ^ IMAGES.swap(0, Relaxed);
    FRAMES.fetch_add(usize::from(hash != 0), Relaxed);
    (hash != 0).then_some(hash)
}

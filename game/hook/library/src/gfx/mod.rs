//! Presenting, reading back, skipping and hashing what the game draws.

pub mod contexts;
pub mod gl;
pub mod sdl;
mod timing;
pub mod vulkan;

use crate::os::core;

/// An argument of a drawing call, which goes into the check.
trait Hashed: Copy {
    fn hash(self);
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Hashed for $number {
            fn hash(self) {
                core().drawn.number(self);
            }
        }
    )*};
}

numbers!(u8, i32, u32, f32, f64);

/// A rectangle, a point, a colour or a matrix, or null.
impl<T: bytemuck::NoUninit, const N: usize> Hashed for Option<&[T; N]> {
    fn hash(self) {
        core().drawn.list(self.map_or(&[][..], |items| items));
    }
}

/// Rows of pixels in the game's memory.
#[derive(Clone, Copy)]
struct Rows {
    start: *const u8,
    bytes: i32,
    count: i32,
    pitch: i32,
    /// The bits of each four bytes that hold nothing.
    unused: u32,
}

impl Rows {
    /// Adds them to the check, and gives their own hash if they count.
    ///
    /// # Safety
    /// `start` is null, or the rows are there.
    unsafe fn hash(self) -> Option<u64> {
        let count = usize::try_from(self.count).ok().filter(|_| !self.start.is_null())?;
        core().drawn.image(count, self.unused, |row| {
            let start = self.start.wrapping_offset(row as isize * self.pitch as isize);
            // SAFETY: the caller's promise.
            unsafe { crate::os::items(start, self.bytes) }
        })
    }
}

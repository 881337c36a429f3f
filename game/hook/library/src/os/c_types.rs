//! Types for C signatures that say what a pointer is good for.

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_int};
use std::marker::PhantomData;
use std::ptr;
use std::time::Duration;

/// A pointer that the hook only passes on.
#[repr(transparent)]
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Opaque(usize);

impl Opaque {
    pub const NULL: Self = Self(0);

    pub fn is_null(self) -> bool {
        self.0 == 0
    }

    pub fn address(self) -> usize {
        self.0
    }
}

/// A C string, or null.
#[repr(transparent)]
#[derive(Clone, Copy, Default)]
pub struct Text<'a>(*const c_char, PhantomData<&'a CStr>);

impl<'a> From<&'a CStr> for Text<'a> {
    fn from(text: &'a CStr) -> Self {
        Self(text.as_ptr(), PhantomData)
    }
}

impl<'a> Text<'a> {
    pub fn get(self) -> Option<&'a CStr> {
        // SAFETY: it was made from a `CStr`, or came through a signature that vouches for it.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) })
    }

    /// Null has none.
    pub fn bytes(self) -> &'a [u8] {
        self.get().map_or(&[], CStr::to_bytes)
    }
}

/// A place for a result, or null if the caller declines it.
#[repr(transparent)]
pub struct Out<'a, T>(*mut T, PhantomData<&'a Cell<T>>);

impl<T> Clone for Out<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Out<'_, T> {}

impl<'a, T> From<&'a mut T> for Out<'a, T> {
    fn from(place: &'a mut T) -> Self {
        Self(place, PhantomData)
    }
}

impl<T> Out<'_, T> {
    pub const NULL: Self = Self(ptr::null_mut(), PhantomData);

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    pub fn set(self, value: T) {
        if !self.is_null() {
            // SAFETY: it was made from a `&mut`, or came through a signature that vouches for it.
            unsafe { self.0.write_unaligned(value) };
        }
    }

    /// # Safety
    /// The place is null, or has been filled in.
    pub unsafe fn get(self) -> Option<T> {
        // SAFETY: the caller's promise.
        (!self.is_null()).then(|| unsafe { self.0.read_unaligned() })
    }
}

/// A C array, which is empty if it is null or its count is negative.
///
/// # Safety
/// `start` is null or has `count` readable items.
pub unsafe fn items<'a, T>(start: *const T, count: impl TryInto<usize>) -> &'a [T] {
    match count.try_into() {
        // SAFETY: the caller's promise.
        Ok(count) if !start.is_null() => unsafe { std::slice::from_raw_parts(start, count) },
        _ => &[],
    }
}

/// Fails as a system call does.
pub fn fail(error: c_int) -> c_int {
    // SAFETY: every thread has an `errno`.
    unsafe { *libc::__errno_location() = error };
    -1
}

/// A time before zero is zero.
pub fn duration(time: &libc::timespec) -> Duration {
    let nanos = time.tv_nsec.clamp(0, 999_999_999) as u32;
    u64::try_from(time.tv_sec).map_or(Duration::ZERO, |seconds| Duration::new(seconds, nanos))
}

pub fn timespec(time: Duration) -> libc::timespec {
    libc::timespec { tv_sec: time.as_secs() as i64, tv_nsec: time.subsec_nanos().into() }
}

pub fn timeval(time: Duration) -> libc::timeval {
    libc::timeval { tv_sec: time.as_secs() as i64, tv_usec: time.subsec_micros().into() }
}

/// Does some work of ours between a call and the game's look at its error.
pub fn keeping_errno<T>(work: impl FnOnce() -> T) -> T {
    let error = std::io::Error::last_os_error().raw_os_error().unwrap_or(0);
    let result = work();
    fail(error);
    result
}

//! Linux and glibc on x86-64: the declarations that the hook needs, and how it takes over a symbol.

#[macro_use]
mod interpose;
pub mod modules;

pub use interpose::{Caller, Symbol, next};

use std::ffi::{CStr, c_char, c_int, c_void};
use std::time::Duration;

/// A pointer that the hook only passes on.
pub type Handle = *mut c_void;
/// A C string.
pub type Text = *const c_char;

pub const EAGAIN: c_int = 11;
pub const EACCES: c_int = 13;
pub const ETIMEDOUT: c_int = 110;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Timespec {
    pub seconds: i64,
    pub nanos: i64,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Timeval {
    pub seconds: i64,
    pub micros: i64,
}

unsafe extern "C" {
    pub safe fn _exit(code: c_int) -> !;
    pub safe fn atexit(handler: extern "C" fn()) -> c_int;
    pub safe fn gettid() -> c_int;
    safe fn __errno_location() -> *mut c_int;
    pub fn fflush(stream: Handle) -> c_int;
    pub fn pthread_atfork(
        prepare: Option<extern "C" fn()>,
        parent: Option<extern "C" fn()>,
        child: Option<extern "C" fn()>,
    ) -> c_int;
}

impl From<Timespec> for Duration {
    fn from(time: Timespec) -> Self {
        let nanos = time.nanos.clamp(0, 999_999_999) as u32;
        u64::try_from(time.seconds).map_or(Self::ZERO, |seconds| Self::new(seconds, nanos))
    }
}

impl From<Duration> for Timespec {
    fn from(time: Duration) -> Self {
        Self { seconds: time.as_secs() as i64, nanos: time.subsec_nanos().into() }
    }
}

/// Fails as a system call does.
pub fn fail(error: c_int) -> c_int {
    // SAFETY: every thread has an `errno`.
    unsafe { *__errno_location() = error };
    -1
}

/// Fills in a result that the caller may have declined by passing null.
///
/// # Safety
/// `place` is null or writable.
pub unsafe fn give<T>(place: *mut T, value: T) {
    if !place.is_null() {
        // SAFETY: the caller's promise.
        unsafe { place.write_unaligned(value) };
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

/// The bytes of a C string, of which null has none.
///
/// # Safety
/// `text` is null or ends in a zero.
pub unsafe fn bytes_of<'a>(text: Text) -> &'a [u8] {
    // SAFETY: the caller's promise.
    if text.is_null() { &[] } else { unsafe { CStr::from_ptr(text).to_bytes() } }
}

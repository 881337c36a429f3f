//! Unix sockets and `mmap`.

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::os::fd::AsRawFd;
use std::{io, ptr};

pub use std::os::unix::net::{UnixListener as Listener, UnixStream as Stream};

const READ_AND_WRITE: c_int = 3;
const MAP_SHARED: c_int = 1;

unsafe extern "C" {
    fn mmap(
        at: *mut c_void,
        len: usize,
        prot: c_int,
        flags: c_int,
        fd: c_int,
        off: isize,
    ) -> *mut c_void;
    fn munmap(at: *mut c_void, len: usize) -> c_int;
}

pub fn map(file: &File, length: usize) -> io::Result<*mut u8> {
    // SAFETY: a new mapping at an address of the kernel's choice disturbs no existing memory.
    let start =
        unsafe { mmap(ptr::null_mut(), length, READ_AND_WRITE, MAP_SHARED, file.as_raw_fd(), 0) };
    if start as isize == -1 { Err(io::Error::last_os_error()) } else { Ok(start.cast()) }
}

/// # Safety
///
/// It must be the whole of a mapping from [`map`], which nothing uses any more.
pub unsafe fn unmap(start: *mut u8, length: usize) {
    // SAFETY: the caller's promise.
    unsafe { munmap(start.cast(), length) };
}

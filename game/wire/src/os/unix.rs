//! Unix sockets and `mmap`.

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::os::fd::AsRawFd;
use std::path::Path;
use std::{ptr, slice};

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

/// A file as memory, shared with another process.
#[derive(Debug)]
pub struct Mapping {
    start: *mut u8,
    length: usize,
}

// SAFETY: the mapping belongs to the process, not to a thread, and is reached only through `&mut`.
unsafe impl Send for Mapping {}

impl Mapping {
    /// Maps the start of a file, which is made or lengthened as needed.
    pub fn shared(path: &Path, length: usize) -> io::Result<Self> {
        let mut file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        // Real zeros, not a hole: a full disk is then an error here, not a SIGBUS later.
        let missing = (length as u64).saturating_sub(file.seek(SeekFrom::End(0))?);
        io::copy(&mut io::repeat(0).take(missing), &mut file)?;
        // SAFETY: a new mapping at an address of the kernel's choice disturbs no existing memory.
        let start = unsafe {
            mmap(ptr::null_mut(), length, READ_AND_WRITE, MAP_SHARED, file.as_raw_fd(), 0)
        };
        if start as isize == -1 {
            return Err(io::Error::last_os_error());
        }
        Ok(Self { start: start.cast(), length })
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: the mapping lives as long as `self`, its file never shrinks, and the protocol
        // gives it to one side at a time.
        unsafe { slice::from_raw_parts_mut(self.start, self.length) }
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: this is the whole of a mapping that `shared` made, and no borrow of it is left.
        unsafe { munmap(self.start.cast(), self.length) };
    }
}

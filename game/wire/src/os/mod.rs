//! All that the protocol asks of the operating system: a local socket and shared memory.
#![allow(unsafe_code)]

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub use system::{Listener, Stream};

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;
use std::slice;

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
        // One large write gets large pages, which are quicker to read a picture from.
        file.write_all(&vec![0; missing as usize])?;
        Ok(Self { start: system::map(&file, length)?, length })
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
        unsafe { system::unmap(self.start, self.length) };
    }
}

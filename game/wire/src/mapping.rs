//! Files as memory that two processes share.

use memmap2::{MmapMut, MmapOptions};
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

/// Maps the start of a file, which is made or lengthened as needed.
#[allow(unsafe_code)]
pub fn shared(path: &Path, length: usize) -> io::Result<MmapMut> {
    let mut file =
        File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    // Real zeros, not a hole: a full disk is then an error here, not a SIGBUS later.
    let missing = (length as u64).saturating_sub(file.seek(SeekFrom::End(0))?);
    // One large write gets large pages, which are quicker to read a picture from.
    file.write_all(&vec![0; missing as usize])?;
    // SAFETY: the file never shrinks, and the protocol gives it to one side at a time.
    unsafe { MmapOptions::new().len(length).map_mut(&file) }
}

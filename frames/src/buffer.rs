//! Memory for one picture.

use memmap2::MmapMut;
use std::io;
use std::ops::{Deref, DerefMut};

const HUGE_PAGE_BYTES: usize = 2 << 20;

/// Bytes on huge pages, where the system has those. A pipe then pins two pages for a picture of
/// 1080p, and not 760.
#[derive(Debug)]
pub struct Buffer {
    pages: MmapMut,
    length: usize,
}

impl Buffer {
    /// Zeros, which take no memory until they are written.
    pub fn new(length: usize) -> io::Result<Self> {
        let is_large = length >= HUGE_PAGE_BYTES / 2;
        let room = if is_large { length.next_multiple_of(HUGE_PAGE_BYTES) } else { length };
        let pages = MmapMut::map_anon(room)?;
        #[cfg(target_os = "linux")]
        pages.advise(memmap2::Advice::HugePage).ok();
        Ok(Self { pages, length })
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.pages[..self.length]
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.pages[..self.length]
    }
}

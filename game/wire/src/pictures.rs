//! The shared memory by which pictures cross: a ring of files that both sides map.

use crate::{Folder, Layout, mapping};
use memmap2::MmapMut;
use std::io;

/// How many pictures may be on their way: one being drawn while the host works on another.
pub const PICTURE_SLOTS: usize = 2;

/// One side's view of the ring. Both sides take the slots in turn.
#[derive(Debug)]
pub struct PictureSlots {
    folder: Folder,
    slots: [Option<MmapMut>; PICTURE_SLOTS],
    next: usize,
}

impl PictureSlots {
    /// The ring in a folder. Nothing is mapped until it is used.
    pub fn new(folder: Folder) -> Self {
        Self { folder, slots: Default::default(), next: 0 }
    }

    /// The next slot, large enough for a picture. It is the game's until it reports the picture,
    /// and then the host's until that releases it.
    pub fn next(&mut self, layout: &Layout) -> io::Result<&mut [u8]> {
        let length = layout.bytes().ok_or_else(|| {
            let Layout { size, stride, .. } = layout;
            io::Error::other(format!("a picture of {size} in rows of {stride} bytes is not valid"))
        })?;
        let slot = &mut self.slots[self.next];
        let mapping = match slot.take() {
            Some(mapping) if mapping.len() >= length => mapping,
            _ => mapping::shared(&self.folder.picture(self.next), length)?,
        };
        self.next = (self.next + 1) % PICTURE_SLOTS;
        Ok(&mut slot.insert(mapping)[..length])
    }
}

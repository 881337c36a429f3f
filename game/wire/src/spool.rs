//! Shared memory for reports that a game has not sent yet, where the host finds them if it crashes.
//!
//! In live play the caches are cold, and one write to the socket costs as much as all else in a
//! frame. With a spool a game can write once in several frames, and still lose nothing.

use crate::{Folder, mapping};
use memmap2::MmapMut;
use std::sync::atomic::{Ordering, fence};

/// The byte at a place in the stream of reports lies at that place modulo this.
const RING_BYTES: usize = 64 << 10;

/// One side's view of the spool: a ring, and then the place in the stream where its reports end.
#[derive(Debug)]
pub struct Spool(MmapMut);

impl Spool {
    /// How long its file is.
    pub const BYTES: usize = RING_BYTES + size_of::<u64>();

    /// The folder's spool, if the host made one and it can be reached.
    pub fn open(folder: &Folder) -> Option<Self> {
        let path = Some(folder.spool()).filter(|path| path.is_file())?;
        mapping::shared(&path, Self::BYTES).ok().map(Self)
    }

    /// Keeps the reports that follow the `sent` bytes, or returns `false` if they do not fit.
    pub(crate) fn keep(&mut self, sent: u64, unsent: &[u8]) -> bool {
        if unsent.len() > RING_BYTES {
            return false;
        }
        let from = self.end().max(sent);
        let new = &unsent[(from - sent) as usize..];
        let (ring, end) = self.0.split_at_mut(RING_BYTES);
        let start = from as usize % RING_BYTES;
        let (before_the_seam, after) = new.split_at(new.len().min(RING_BYTES - start));
        ring[start..][..before_the_seam.len()].copy_from_slice(before_the_seam);
        ring[..after.len()].copy_from_slice(after);
        // A game may be killed between any two instructions.
        fence(Ordering::Release);
        end.copy_from_slice(&(sent + unsent.len() as u64).to_le_bytes());
        true
    }

    /// Once the socket has ended after `received` bytes, the ones that follow them.
    pub fn rest(&self, received: u64) -> impl Iterator<Item = u8> {
        let (places, ring) = (received..self.end(), &self.0);
        places.take(RING_BYTES).map(|place| ring[place as usize % RING_BYTES])
    }

    fn end(&self) -> u64 {
        self.0.last_chunk().copied().map_or(0, u64::from_le_bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::{env, fs, process};

    #[test]
    fn the_host_finds_what_was_kept_and_not_received_across_the_seam() {
        let folder = Folder(env::temp_dir().join(format!("retake-spool-{}", process::id())));
        fs::create_dir_all(&folder.0).unwrap();
        assert!(Spool::open(&folder).is_none());
        fs::write(folder.spool(), []).unwrap();
        let [mut game, host] = [(); 2].map(|()| Spool::open(&folder).unwrap());

        let sent = RING_BYTES as u64 * 3 - 3;
        assert!(game.keep(sent, &[1, 2]) && game.keep(sent, &[1, 2, 3, 4, 5]));
        assert!(!game.keep(sent, &[0; RING_BYTES + 1]));
        let rest = [0, 4, 9].map(|more| host.rest(sent + more).collect::<Vec<_>>());
        drop((game, host));
        fs::remove_dir_all(folder.0).unwrap();
        assert_eq!(rest, [&[1, 2, 3, 4, 5][..], &[5], &[]]);
    }
}

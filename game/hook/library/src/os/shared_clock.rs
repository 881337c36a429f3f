//! The virtual clock as the private X server has it, so that its events' times and a held key's
//! repeats are the same in every run.

use memmap2::MmapRaw;
use retake_wire::Folder;
use std::fs::File;
use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::Duration;

/// In the X server, the clock that it follows.
static FOLLOWED: OnceLock<SharedClock> = OnceLock::new();

/// Two words in a file that the game and the server both map: the time, and the server's process.
pub struct SharedClock(MmapRaw);

impl SharedClock {
    pub fn open(folder: &Folder) -> io::Result<Self> {
        let mut options = File::options();
        let file = options.read(true).write(true).create(true).open(folder.0.join("clock"))?;
        file.set_len(size_of::<[AtomicU64; 2]>() as u64)?;
        MmapRaw::map_raw(&file).map(Self)
    }

    fn words(&self) -> &[AtomicU64; 2] {
        // SAFETY: the mapping is that long, begins a page, and is only ever reached through this.
        unsafe { &*self.0.as_ptr().cast() }
    }

    pub fn set(&self, time: Duration) {
        self.words()[0].fetch_max(time.as_nanos() as u64, SeqCst);
    }

    pub fn server(&self) -> libc::pid_t {
        self.words()[1].load(SeqCst) as libc::pid_t
    }

    /// Makes this process the server, whose every clock shows this one.
    pub fn follow(self) {
        self.words()[1].store(std::process::id().into(), SeqCst);
        FOLLOWED.get_or_init(|| self);
    }
}

/// In the X server, the time.
pub fn followed() -> Option<Duration> {
    FOLLOWED.get().map(|clock| Duration::from_nanos(clock.words()[0].load(SeqCst)))
}

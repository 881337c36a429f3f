//! What some of the game's file descriptors are, so that `read` and `write` need not ask.

use std::ffi::c_int;
use std::fs::File;
use std::io;
use std::os::fd::FromRawFd;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

/// A descriptor with a higher number is [`Kind::Other`].
const FOLLOWED: usize = 4096;

static KINDS: [AtomicU8; FOLLOWED] = [const { AtomicU8::new(0) }; FOLLOWED];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Other,
    /// A pipe, an eventfd or one of a pair of sockets, by which threads wake each other.
    Wakeup,
    /// A timerfd, which is an eventfd that follows the virtual clock.
    Timer,
    /// A connection to the private X server.
    Display,
    /// A connection to the user's own X server, which answers in real time.
    Desktop,
    /// What stands for the random device.
    Random,
}

pub fn kind_of(file: c_int) -> Kind {
    let kind = KINDS.get(file as usize).map_or(0, |kind| kind.load(Relaxed));
    [Kind::Other, Kind::Wakeup, Kind::Timer, Kind::Display, Kind::Desktop, Kind::Random]
        [usize::from(kind)]
}

pub fn mark(file: c_int, kind: Kind) {
    KINDS.get(file as usize).inspect(|place| place.store(kind as u8, Relaxed));
}

/// An eventfd of the hook's own, which never blocks.
pub fn new_eventfd(count: u32, flags: c_int) -> io::Result<File> {
    // SAFETY: the descriptor is new, and nobody else's.
    unsafe {
        let file = libc::eventfd(count, flags | libc::EFD_CLOEXEC | libc::EFD_NONBLOCK);
        (file >= 0).then(|| File::from_raw_fd(file)).ok_or_else(io::Error::last_os_error)
    }
}

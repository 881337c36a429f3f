//! Asking Linux what a thread is doing.

use super::c_types::duration;
use retake_hook_core::backend::ThreadProbe;
use std::fs::File;
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::fs::FileExt;
use std::time::Duration;

/// Descriptors from here on are out of the way of the game's own.
const SPARE_DESCRIPTORS: libc::c_int = 800;

pub struct Probe {
    clock: libc::clockid_t,
    status: File,
    /// What the thread waits in, if a tool may be [watching its files](is_held_up).
    channel: Option<File>,
}

impl Probe {
    pub fn of_this_thread() -> Option<Self> {
        // SAFETY: this takes no pointer.
        let id = unsafe { libc::gettid() };
        // How Linux numbers the clock of one thread's running time.
        Self::open((!id << 3) | 6, "thread-self")
    }

    pub fn of_this_process() -> Option<Self> {
        Self::open(libc::CLOCK_PROCESS_CPUTIME_ID, "self")
    }

    /// For a process whose work is on its main thread.
    pub fn of_process(id: libc::pid_t) -> Option<Self> {
        Self::open((!id << 3) | 2, &id.to_string())
    }

    fn open(clock: libc::clockid_t, name: &str) -> Option<Self> {
        let channel = open_channel(name);
        Some(Self { clock, status: File::open(format!("/proc/{name}/stat")).ok()?, channel })
    }
}

impl ThreadProbe for Probe {
    fn is_blocked(&self) -> Option<bool> {
        if self.channel.as_ref().is_some_and(is_held_up) {
            return Some(false);
        }
        is_asleep(&self.status)
    }

    fn cpu_time(&self) -> Duration {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the time has a place to go.
        unsafe { libc::clock_gettime(self.clock, &raw mut time) };
        duration(&time)
    }
}

/// From a thread's `stat` file, or `None` once the thread has ended.
fn is_asleep(status: &File) -> Option<bool> {
    state(status).filter(|&state| state != b'Z').map(|state| state == b'S')
}

fn state(status: &File) -> Option<u8> {
    let mut line = [0; 64];
    let length = status.read_at(&mut line, 0).ok()?;
    let name_end = line[..length].iter().rposition(|&byte| byte == b')')?;
    line.get(name_end + 2).copied()
}

/// Whether a process is at work, or waiting for the disk.
pub fn is_running(process: libc::pid_t) -> bool {
    Probe::of_process(process).is_some_and(|Probe { status, channel, .. }| {
        channel.as_ref().is_some_and(is_held_up) || matches!(state(&status), Some(b'R' | b'D'))
    })
}

fn open_channel(name: &str) -> Option<File> {
    // SAFETY: neither call takes a pointer, and the copy is a new descriptor.
    unsafe {
        if libc::prctl(libc::PR_GET_SECCOMP) <= 0 {
            return None;
        }
        let file = File::open(format!("/proc/{name}/wchan")).ok()?;
        let copy = libc::fcntl(file.as_raw_fd(), libc::F_DUPFD_CLOEXEC, SPARE_DESCRIPTORS);
        Some(if copy < 0 { file } else { File::from_raw_fd(copy) })
    }
}

/// A tool that caches a replay has seccomp stop each call that names a file, for a moment. The
/// thread sleeps meanwhile, but its work is not done.
fn is_held_up(channel: &File) -> bool {
    let mut name = [0; 64];
    let length = channel.read_at(&mut name, 0).unwrap_or(0);
    name[..length].windows(7).any(|word| word == b"seccomp")
}

//! Asking Linux what a thread is doing.

use super::c_types::duration;
use retake_hook_core::backend::ThreadProbe;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::time::Duration;

pub struct Probe {
    id: libc::pid_t,
    status: File,
}

impl Probe {
    pub fn of_this_thread() -> Option<Self> {
        // SAFETY: this takes no pointer.
        let id = unsafe { libc::gettid() };
        Some(Self { id, status: File::open("/proc/thread-self/stat").ok()? })
    }
}

impl ThreadProbe for Probe {
    fn is_blocked(&self) -> Option<bool> {
        is_asleep(&self.status)
    }

    fn cpu_time(&self) -> Duration {
        // How Linux numbers the clock of one thread's running time.
        let clock = (!self.id << 3) | 6;
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the time has a place to go.
        unsafe { libc::clock_gettime(clock, &raw mut time) };
        duration(&time)
    }
}

/// From a thread's `stat` file, or `None` once the thread has ended.
pub fn is_asleep(status: &File) -> Option<bool> {
    let mut line = [0; 64];
    let length = status.read_at(&mut line, 0).ok()?;
    let name_end = line[..length].iter().rposition(|&byte| byte == b')')?;
    Some(*line.get(name_end + 2)? == b'S')
}

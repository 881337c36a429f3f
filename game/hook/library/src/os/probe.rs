//! Asking Linux what a thread is doing.

use super::c_types::duration;
use retake_hook_core::backend::ThreadProbe;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::time::Duration;

pub struct Probe {
    clock: libc::clockid_t,
    status: File,
}

impl Probe {
    pub fn of_this_thread() -> Option<Self> {
        // SAFETY: this takes no pointer.
        let id = unsafe { libc::gettid() };
        // How Linux numbers the clock of one thread's running time.
        Some(Self { clock: (!id << 3) | 6, status: File::open("/proc/thread-self/stat").ok()? })
    }

    pub fn of_this_process() -> Option<Self> {
        Some(Self {
            clock: libc::CLOCK_PROCESS_CPUTIME_ID,
            status: File::open("/proc/self/stat").ok()?,
        })
    }

    /// For a process whose work is on its main thread.
    pub fn of_process(id: libc::pid_t) -> Option<Self> {
        Some(Self { clock: (!id << 3) | 2, status: File::open(format!("/proc/{id}/stat")).ok()? })
    }
}

impl ThreadProbe for Probe {
    fn is_blocked(&self) -> Option<bool> {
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
    let status = File::open(format!("/proc/{process}/stat"));
    status.is_ok_and(|status| matches!(state(&status), Some(b'R' | b'D')))
}

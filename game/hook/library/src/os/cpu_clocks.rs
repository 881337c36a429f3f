//! The real CPU clocks that a profile is made with.

use super::c_types::duration;
use super::core;
use retake_hook_core::profile::{self, CpuClock};
use retake_hook_core::thread::as_system;

/// On the main thread of a new process.
pub fn start() {
    if core().settings.profile {
        as_system(|| profile::start(reader(libc::CLOCK_PROCESS_CPUTIME_ID)));
        add_thread();
    }
}

pub fn add_thread() {
    if core().settings.profile {
        let mut clock = 0;
        // SAFETY: the thread is alive, and the clock has a place to go.
        unsafe { libc::pthread_getcpuclockid(libc::pthread_self(), &raw mut clock) };
        as_system(|| profile::add_thread(reader(clock)));
    }
}

fn reader(clock: libc::clockid_t) -> CpuClock {
    Box::new(move || {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the time has a place to go.
        as_system(|| unsafe { libc::clock_gettime(clock, &raw mut time) });
        duration(&time)
    })
}

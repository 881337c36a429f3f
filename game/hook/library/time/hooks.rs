//! libc's clocks and sleeps.

use super::{deadline, epoch, idle, now, read, read_monotonic, sleep};
use crate::os::{Handle, Timespec, Timeval, give};
use crate::world;
use std::ffi::c_int;
use std::time::Duration;

/// `CLOCK_REALTIME`, its coarse form and `CLOCK_TAI`.
const WALL_CLOCKS: [c_int; 3] = [0, 5, 11];
const ABSOLUTE: c_int = 1;

fn read_wall() -> Duration {
    epoch().saturating_add(read())
}

interpose! {
    real;

    fn clock_gettime(clock: c_int, time: *mut Timespec) -> c_int {
        let shown = if WALL_CLOCKS.contains(&clock) { read_wall() } else { read_monotonic() };
        give(time, shown.into());
        0
    }

    fn gettimeofday(time: *mut Timeval, zone: *mut [c_int; 2]) -> c_int {
        let Timespec { seconds, nanos } = read_wall().into();
        give(time, Timeval { seconds, micros: nanos / 1000 });
        give(zone, [0, 0]);
        0
    }

    fn timespec_get(time: *mut Timespec, base: c_int) -> c_int {
        give(time, read_wall().into());
        base
    }

    fn [ours] time(time: *mut i64) -> i64 {
        // A library may seed itself with this before the hook's constructor has run.
        let early = !world::is_active();
        world::start();
        if !(ours || early && world::is_active()) {
            return real();
        }
        let seconds = read_wall().as_secs() as i64;
        give(time, seconds);
        seconds
    }

    fn clock() -> i64 {
        read().as_micros() as i64
    }

    fn nanosleep(length: *const Timespec, left: Handle) -> c_int {
        sleep((*length).into());
        0
    }

    fn clock_nanosleep(clock: c_int, flags: c_int, time: *const Timespec, left: Handle) -> c_int {
        let time = (*time).into();
        sleep(if flags & ABSOLUTE == 0 { time } else { deadline(time).saturating_sub(now()) });
        0
    }

    fn usleep(micros: u32) -> c_int {
        sleep(Duration::from_micros(micros.into()));
        0
    }

    fn sleep(seconds: u32) -> u32 {
        crate::time::sleep(Duration::from_secs(seconds.into()));
        0
    }

    fn select(
        files: c_int, read: Handle, write: Handle, failed: Handle, limit: *mut Timeval
    ) -> c_int {
        let Some(&Timeval { seconds, micros }) = limit.as_ref().filter(|_| files == 0) else {
            return real();
        };
        sleep(Duration::from_micros((seconds * 1_000_000 + micros).max(0) as u64));
        0
    }

    fn poll(files: Handle, count: usize, millis: c_int) -> c_int {
        if count > 0 || millis < 0 {
            return real();
        }
        sleep(Duration::from_millis(millis as u64));
        0
    }

    fn sched_yield() -> c_int {
        idle();
        real()
    }
}

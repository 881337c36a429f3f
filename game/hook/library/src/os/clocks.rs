//! libc's clocks and sleeps.

use super::c_types::{duration, timespec, timeval};
use super::modules::Owner;
use super::stack::leaving_no_trace;
use super::{Out, active, core, fail, has_private_devices, is_game, shared_clock, signals, start};
use libc::{CLOCK_REALTIME, CLOCK_REALTIME_COARSE, CLOCK_TAI, clockid_t, time_t, timeval};
use std::ffi::{c_int, c_uint};
use std::time::Duration;

const WALL_CLOCKS: [clockid_t; 3] = [CLOCK_REALTIME, CLOCK_REALTIME_COARSE, CLOCK_TAI];

pub fn read(id: clockid_t) -> libc::timespec {
    let clock = core().read_clock();
    timespec(if WALL_CLOCKS.contains(&id) { clock.wall() } else { clock.monotonic() })
}

/// Sleeps for a time or, if the flags say so, until a clock shows it.
pub fn sleep_on_clock(flags: c_int, time: &libc::timespec) {
    core().sleep(length_of(flags, time));
}

fn length_of(flags: c_int, time: &libc::timespec) -> Duration {
    let (clock, time) = (&core().clock, duration(time));
    let is_length = flags & libc::TIMER_ABSTIME == 0;
    if is_length { time } else { clock.when_showing(time).saturating_sub(clock.now()) }
}

/// Gives the time that was left, if a signal cut the sleep short.
fn nap(length: Duration) -> Option<Duration> {
    leaving_no_trace(
        #[inline(never)]
        || signals::sleep(length),
    )
}

with_caller! {
    real, caller;

    fn clock_gettime(id: clockid_t, time: Out<libc::timespec>) -> c_int {
        // libasound stamps a device's status with it.
        let ours = is_game(caller) || has_private_devices() && caller.owner() == Owner::Client;
        let shown = if ours { Some(read(id)) } else { shared_clock::followed().map(timespec) };
        shown.map(|shown| time.set(shown)).map_or_else(real, |()| 0)
    }
}

interpose! {
    real;

    fn gettimeofday(time: Out<timeval>, zone: Out<[c_int; 2]>) -> c_int {
        time.set(timeval(core().read_clock().wall()));
        zone.set([0, 0]);
        0
    }

    fn timespec_get(time: Out<libc::timespec>, base: c_int) -> c_int {
        time.set(timespec(core().read_clock().wall()));
        base
    }

    fn [ours] time(time: Out<time_t>) -> time_t {
        // A library may seed itself with this before the hook's constructor has run.
        let early = active().is_none();
        start();
        let Some(core) = active().filter(|_| ours || early) else { return real() };
        let seconds = core.read_clock().wall().as_secs() as time_t;
        time.set(seconds);
        seconds
    }

    fn clock() -> libc::clock_t {
        core().read_clock().now().as_micros() as libc::clock_t
    }

    fn nanosleep(length: &libc::timespec, left: Out<libc::timespec>) -> c_int {
        nap(duration(length)).map(|rest| left.set(timespec(rest))).map_or(0, |()| fail(libc::EINTR))
    }

    fn clock_nanosleep(
        id: clockid_t, flags: c_int, time: &libc::timespec, left: Out<libc::timespec>
    ) -> c_int {
        let left = if flags & libc::TIMER_ABSTIME == 0 { left } else { Out::NULL };
        nap(length_of(flags, time)).map(|rest| left.set(timespec(rest))).map_or(0, |()| libc::EINTR)
    }

    fn usleep(micros: libc::useconds_t) -> c_int {
        nap(Duration::from_micros(micros.into())).map_or(0, |_| fail(libc::EINTR))
    }

    fn sleep(seconds: c_uint) -> c_uint {
        nap(Duration::from_secs(seconds.into())).map_or(0, |rest| rest.as_secs() as c_uint)
    }

    fn sched_yield() -> c_int {
        core().idle();
        real()
    }
}

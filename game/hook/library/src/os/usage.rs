//! The clocks that hide in other answers: how long the process and the machine have run, and how
//! busy they are.

use super::c_types::{timespec, timeval};
use super::{Out, core};
use libc::clock_t;
use std::ffi::c_int;
use std::time::Duration;

fn is_pinned() -> bool {
    core().rules.pinned_world
}

/// Linux counts a hundred to the second.
fn ticks(time: Duration) -> clock_t {
    (time.as_millis() / 10) as clock_t
}

/// What `ftime` fills in.
#[repr(C)]
pub struct Millis {
    seconds: i64,
    millis: u16,
    zone: [i16; 2],
}

interpose! {
    real;

    fn times(out: Out<libc::tms>) -> clock_t {
        if !is_pinned() {
            return real();
        }
        let clock = core().read_clock();
        out.set(libc::tms { tms_utime: ticks(clock.now()), tms_stime: 0, tms_cutime: 0, tms_cstime: 0 });
        ticks(clock.monotonic())
    }

    fn getrusage(whose: c_int, out: Out<libc::rusage>) -> c_int {
        if !is_pinned() {
            return real();
        }
        let now = if whose == libc::RUSAGE_CHILDREN { Duration::ZERO } else { core().read_clock().now() };
        // SAFETY: all zeros is a usage.
        out.set(libc::rusage { ru_utime: timeval(now), ..unsafe { std::mem::zeroed() } });
        0
    }

    fn ftime(out: Out<Millis>) -> c_int {
        if !is_pinned() {
            return real();
        }
        let now = core().read_clock().wall();
        out.set(Millis { seconds: now.as_secs() as i64, millis: now.subsec_millis() as u16, zone: [0; 2] });
        0
    }

    fn clock_getres(id: libc::clockid_t, out: Out<libc::timespec>) -> c_int {
        if !is_pinned() {
            return real();
        }
        out.set(timespec(Duration::from_nanos(1)));
        0
    }

    fn sysinfo(out: Out<libc::sysinfo>) -> c_int {
        let result = real();
        // SAFETY: on success the call has filled it in.
        if let Some(Some(mut machine)) = (result == 0 && is_pinned()).then(|| unsafe { out.get() }) {
            machine.uptime = core().read_clock().monotonic().as_secs() as i64;
            (machine.loads, machine.procs) = ([0; 3], 1);
            (machine.freeram, machine.freeswap) = (machine.totalram / 2, machine.totalswap);
            (machine.sharedram, machine.bufferram) = (0, 0);
            out.set(machine);
        }
        result
    }

    fn getloadavg(out: *mut f64, count: c_int) -> c_int {
        let count = real();
        if is_pinned() {
            // SAFETY: the call has written so many.
            unsafe { out.write_bytes(0, count.max(0) as usize) };
        }
        count
    }
}

//! timerfd. The game gets an eventfd, which reads and polls alike, and the virtual clock adds to it.

use super::c_types::{duration, timespec};
use super::descriptors::{Kind, kind_of, mark};
use super::{Out, core};
use libc::{clockid_t, itimerspec};
use retake_hook_core::Lock;
use std::collections::BTreeMap;
use std::ffi::c_int;
use std::time::Duration;

static RUNNING: Lock<BTreeMap<c_int, Running>> = Lock::new(BTreeMap::new());

#[derive(Clone, Copy)]
struct Running {
    timer: u32,
    due: Duration,
    interval: Duration,
}

pub fn create(flags: c_int) -> c_int {
    // SAFETY: this takes no pointer, and its flags have the values of timerfd's.
    let file = unsafe { libc::eventfd(0, flags) };
    mark(file, Kind::Timer);
    file
}

pub fn forget(file: c_int) {
    RUNNING.lock().remove(&file).inspect(|running| _ = core().timers.remove(running.timer));
}

pub fn get(file: c_int) -> itimerspec {
    let running = RUNNING.lock().get(&file).copied();
    let left = |it: Running| (it.due.saturating_sub(core().clock.now()), it.interval);
    let (left, interval) = running.map(left).unwrap_or_default();
    itimerspec { it_value: timespec(left), it_interval: timespec(interval) }
}

pub fn set(file: c_int, flags: c_int, setting: &itimerspec, old: Out<itimerspec>) -> c_int {
    let (clock, first) = (&core().clock, duration(&setting.it_value));
    let interval = duration(&setting.it_interval);
    old.set(get(file));
    forget(file);
    let mut expired = libc::pollfd { fd: file, events: libc::POLLIN, revents: 0 };
    // SAFETY: each is given room for its one result.
    unsafe {
        if libc::poll(&raw mut expired, 1, 0) > 0 {
            libc::eventfd_read(file, &mut 0);
        }
    }
    if !first.is_zero() {
        let is_length = flags & libc::TFD_TIMER_ABSTIME == 0;
        let due = if is_length { clock.after(first) } else { clock.when_showing(first) };
        let timer = core().timers.add(clock, due.saturating_sub(clock.now()), move |_, _| {
            RUNNING.lock().entry(file).and_modify(|running| running.due = clock.after(interval));
            // SAFETY: this takes no pointer.
            unsafe { libc::eventfd_write(file, 1) };
            interval
        });
        RUNNING.lock().insert(file, Running { timer, due, interval });
    }
    0
}

interpose! {
    real;

    fn timerfd_create(clock: clockid_t, flags: c_int) -> c_int {
        if core().rules.every_wait { create(flags) } else { real() }
    }

    fn [ours] timerfd_settime(
        file: c_int, flags: c_int, setting: &itimerspec, old: Out<itimerspec>
    ) -> c_int {
        let is_virtual = kind_of(file) == Kind::Timer && (ours || super::active().is_some());
        if is_virtual { set(file, flags, setting, old) } else { real() }
    }

    fn timerfd_gettime(file: c_int, out: Out<itimerspec>) -> c_int {
        if kind_of(file) != Kind::Timer {
            return real();
        }
        out.set(get(file));
        0
    }
}

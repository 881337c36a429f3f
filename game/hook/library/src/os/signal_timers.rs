//! `alarm`, `setitimer` and `timer_create`, whose signals come by the virtual clock.

use super::c_types::{duration, timespec, timeval};
use super::{Out, core, fail, is_game_process, signals};
use libc::{SIGEV_SIGNAL, SIGEV_THREAD, SIGEV_THREAD_ID, itimerspec, itimerval, timeval};
use retake_hook_core::Lock;
use std::collections::BTreeMap;
use std::ffi::{c_int, c_uint};
use std::time::Duration;

/// Those of `setitimer` have its numbers, and the rest have later ones.
static TIMERS: Lock<BTreeMap<usize, Timer>> = Lock::new(BTreeMap::new());
/// The signal of each timer of `setitimer`.
const INTERVAL_SIGNALS: [c_int; 3] = [libc::SIGALRM, libc::SIGVTALRM, libc::SIGPROF];
/// Above the numbers that Linux gives.
const FIRST_ID: usize = 1 << 30;

/// The start of a `sigevent`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SignalEvent {
    value: usize,
    signal: c_int,
    kind: c_int,
    /// A thread's number, or a function.
    target: usize,
}

#[derive(Clone, Copy)]
struct Timer {
    event: SignalEvent,
    /// The core's number for it, and when it is due.
    running: Option<(u32, Duration)>,
    interval: Duration,
}

/// A launcher's time-out must run out while the launcher waits for its child.
fn are_virtual() -> bool {
    core().rules.every_wait && is_game_process()
}

pub fn any_is_running() -> bool {
    TIMERS.lock().values().any(|timer| timer.running.is_some())
}

fn by_signal(signal: c_int, value: usize) -> SignalEvent {
    SignalEvent { value, signal, kind: SIGEV_SIGNAL, target: 0 }
}

fn fire(SignalEvent { value, signal, kind, target }: SignalEvent) {
    match kind {
        SIGEV_SIGNAL => signals::send(signal, value, None),
        SIGEV_THREAD_ID => signals::send(signal, value, Some(target as libc::pid_t)),
        // SAFETY: with this kind, the game gave a function of the value.
        SIGEV_THREAD => unsafe {
            std::mem::transmute::<usize, extern "C" fn(usize)>(target)(value)
        },
        _ => {}
    }
}

/// The time that is left, and the interval.
fn get(id: usize) -> Option<[Duration; 2]> {
    let timer = *TIMERS.lock().get(&id)?;
    let left = |(_, due): (u32, Duration)| due.saturating_sub(core().clock.now());
    Some([timer.running.map(left).unwrap_or_default(), timer.interval])
}

/// With no first time, it stops. Gives what [`get`] gave before.
fn set(id: usize, first: Option<Duration>, interval: Duration) -> Option<[Duration; 2]> {
    let (core, old, mut timers) = (core(), get(id)?, TIMERS.lock());
    let timer = timers.get_mut(&id)?;
    timer.running.inspect(|running| _ = core.timers.remove(running.0));
    let event = timer.event;
    let tick = move |number, _| {
        let next = (!interval.is_zero()).then(|| (number, core.clock.after(interval)));
        TIMERS.lock().entry(id).and_modify(|timer| timer.running = next);
        fire(event);
        interval
    };
    timer.interval = interval;
    timer.running =
        first.map(|first| (core.timers.add(&core.clock, first, tick), core.clock.after(first)));
    Some(old)
}

fn set_interval_timer(which: c_int, [first, interval]: [Duration; 2]) -> Option<[Duration; 2]> {
    let event = by_signal(*INTERVAL_SIGNALS.get(which as usize)?, 0);
    TIMERS.lock().entry(which as usize).or_insert(Timer { event, running: None, interval });
    set(which as usize, Some(first).filter(|it| !it.is_zero()), interval)
}

fn in_micros([left, interval]: [Duration; 2]) -> itimerval {
    itimerval { it_value: timeval(left), it_interval: timeval(interval) }
}

fn in_nanos([left, interval]: [Duration; 2]) -> itimerspec {
    itimerspec { it_value: timespec(left), it_interval: timespec(interval) }
}

interpose! {
    real;

    fn alarm(seconds: c_uint) -> c_uint {
        if !are_virtual() {
            return real();
        }
        let old = set_interval_timer(libc::ITIMER_REAL, [Duration::from_secs(seconds.into()), Duration::ZERO]);
        old.unwrap_or_default()[0].as_secs_f64().ceil() as c_uint
    }

    fn ualarm(first: c_uint, interval: c_uint) -> c_uint {
        if !are_virtual() {
            return real();
        }
        let times = [first, interval].map(|micros| Duration::from_micros(micros.into()));
        set_interval_timer(libc::ITIMER_REAL, times).unwrap_or_default()[0].as_micros() as c_uint
    }

    fn setitimer(which: c_int, setting: Option<&itimerval>, old: Out<itimerval>) -> c_int {
        if !are_virtual() {
            return real();
        }
        let exact = |it: timeval| duration(&libc::timespec { tv_sec: it.tv_sec, tv_nsec: it.tv_usec.saturating_mul(1000) });
        let times = setting.map(|it| [it.it_value, it.it_interval].map(exact)).unwrap_or_default();
        set_interval_timer(which, times).map(|it| old.set(in_micros(it))).map_or_else(real, |()| 0)
    }

    fn getitimer(which: c_int, out: Out<itimerval>) -> c_int {
        get(which as usize).map(|it| out.set(in_micros(it))).map_or_else(real, |()| 0)
    }

    fn timer_create(clock: libc::clockid_t, event: Option<&SignalEvent>, out: Out<usize>) -> c_int {
        if !are_virtual() {
            return real();
        }
        let mut timers = TIMERS.lock();
        let id = timers.last_key_value().map_or(0, |last| last.0 + 1).max(FIRST_ID);
        let event = event.copied().unwrap_or(by_signal(libc::SIGALRM, id));
        if event.kind == SIGEV_THREAD && event.target == 0 {
            return fail(libc::EINVAL);
        }
        timers.insert(id, Timer { event, running: None, interval: Duration::ZERO });
        out.set(id);
        0
    }

    fn timer_settime(id: usize, flags: c_int, setting: &itimerspec, old: Out<itimerspec>) -> c_int {
        let (clock, first) = (&core().clock, Some(duration(&setting.it_value)).filter(|it| !it.is_zero()));
        let from_now = |time| clock.when_showing(time).saturating_sub(clock.now());
        let first = if flags & libc::TIMER_ABSTIME == 0 { first } else { first.map(from_now) };
        let before = (id >= FIRST_ID).then(|| set(id, first, duration(&setting.it_interval)));
        before.flatten().map(|it| old.set(in_nanos(it))).map_or_else(real, |()| 0)
    }

    fn timer_gettime(id: usize, out: Out<itimerspec>) -> c_int {
        get(id).filter(|_| id >= FIRST_ID).map(|it| out.set(in_nanos(it))).map_or_else(real, |()| 0)
    }

    // No tick is ever missed.
    fn timer_getoverrun(id: usize) -> c_int {
        get(id).filter(|_| id >= FIRST_ID).map_or_else(real, |_| 0)
    }

    fn timer_delete(id: usize) -> c_int {
        let is_ours = id >= FIRST_ID && set(id, None, Duration::ZERO).is_some();
        is_ours.then(|| TIMERS.lock().remove(&id)).map_or_else(real, |_| 0)
    }
}

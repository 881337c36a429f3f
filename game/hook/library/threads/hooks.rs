//! libc's threads, and its ways to wait for them. A wait is virtual if it has a deadline, or if it
//! is the main thread's, since whoever it waits for may need time to pass.

use super::{STARTING, any_workers, enlist, settle};
use crate::os::{EAGAIN, ETIMEDOUT, Handle, Timespec, fail, next};
use crate::time::{self, Waiter, wake};
use crate::{entropy, session, world};
use std::cell::Cell;
use std::ffi::c_int;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::Duration;

type Routine = unsafe extern "C" fn(Handle) -> Handle;

const SYS_FUTEX: i64 = 202;
const SYS_GETRANDOM: i64 = 318;

thread_local! {
    /// Whether this thread has signalled a condition and may still hold its mutex.
    static SIGNALLED: Cell<bool> = const { Cell::new(false) };
}

unsafe extern "C" fn run_worker(start: Handle) -> Handle {
    // SAFETY: `pthread_create` below made the box, and its routine takes that argument.
    unsafe {
        let (routine, argument) = *Box::from_raw(start.cast::<(Routine, Handle)>());
        enlist();
        routine(argument)
    }
}

fn moves_clock() -> bool {
    world::on_main_thread() && (session::next_boundary().is_some() || any_workers())
}

fn deadline(time: Timespec) -> Option<Duration> {
    Some(time::deadline(time.into()))
}

fn wait_for_condition(condition: Handle, mutex: Handle, deadline: Option<Duration>) -> c_int {
    let waiter = Waiter::enter(condition, deadline);
    call!(next, pthread_mutex_unlock(mutex) -> c_int);
    let woken = waiter.wait(|| false);
    call!(next, pthread_mutex_lock(mutex) -> c_int);
    if woken { 0 } else { ETIMEDOUT }
}

fn wait_for_semaphore(semaphore: Handle, deadline: Option<Duration>) -> c_int {
    let mut taken = false;
    while !taken {
        let woken = Waiter::enter(semaphore, deadline).wait(|| {
            taken = call!(next, sem_trywait(semaphore) -> c_int) == 0;
            taken
        });
        if !woken {
            return fail(ETIMEDOUT);
        }
    }
    0
}

fn signalled(ours: bool, condition: Handle, count: usize) {
    wake(condition, count);
    if ours {
        SIGNALLED.set(true);
        settle();
    }
}

/// Rust's and C++'s own locks and waits, which go to the kernel directly.
fn futex(
    word: &AtomicU32,
    operation: usize,
    value: u32,
    limit: Option<Timespec>,
    real: impl Fn() -> i64,
) -> i64 {
    const WAIT: usize = 0;
    const WAKE: usize = 1;
    const WAIT_UNTIL: usize = 9;
    let key = word.as_ptr().cast();
    let deadline = match (operation, limit) {
        (WAKE, _) => {
            let woken = real() + wake(key, value as usize) as i64;
            settle();
            return woken;
        }
        (WAIT, Some(length)) => Some(time::now().saturating_add(length.into())),
        (WAIT_UNTIL, Some(time)) => deadline(time),
        (WAIT | WAIT_UNTIL, None) if moves_clock() => None,
        _ => return real(),
    };
    if word.load(SeqCst) != value {
        return fail(EAGAIN).into();
    }
    let woken = Waiter::enter(key, deadline).wait(|| word.load(SeqCst) != value);
    if woken { 0 } else { fail(ETIMEDOUT).into() }
}

interpose! {
    real;

    fn pthread_create(
        thread: Handle, attributes: Handle, routine: Routine, argument: Handle
    ) -> c_int {
        let start = Box::into_raw(Box::new((routine, argument)));
        STARTING.fetch_add(1, SeqCst);
        let run: Routine = run_worker;
        let error = call!(next, pthread_create(thread, attributes, run, start) -> c_int);
        if error != 0 {
            STARTING.fetch_sub(1, SeqCst);
            drop(Box::from_raw(start));
        }
        settle();
        error
    }

    fn pthread_join(thread: usize, result: Handle) -> c_int {
        const BUSY: c_int = 16;
        if !world::on_main_thread() || !any_workers() {
            return real();
        }
        let mut error = BUSY;
        Waiter::enter(std::ptr::null_mut(), None).wait(|| {
            error = call!(next, pthread_tryjoin_np(thread, result) -> c_int);
            error != BUSY || !any_workers()
        });
        if error == BUSY { real() } else { error }
    }

    fn pthread_cond_wait(condition: Handle, mutex: Handle) -> c_int {
        if moves_clock() { wait_for_condition(condition, mutex, None) } else { real() }
    }

    fn pthread_cond_timedwait(condition: Handle, mutex: Handle, time: *const Timespec) -> c_int {
        wait_for_condition(condition, mutex, deadline(*time))
    }

    fn pthread_cond_clockwait(
        condition: Handle, mutex: Handle, clock: c_int, time: *const Timespec
    ) -> c_int {
        wait_for_condition(condition, mutex, deadline(*time))
    }

    fn [ours] pthread_cond_signal(condition: Handle) -> c_int {
        let error = real();
        signalled(ours, condition, 1);
        error
    }

    fn [ours] pthread_cond_broadcast(condition: Handle) -> c_int {
        let error = real();
        signalled(ours, condition, usize::MAX);
        error
    }

    fn sem_wait(semaphore: Handle) -> c_int {
        if moves_clock() { wait_for_semaphore(semaphore, None) } else { real() }
    }

    fn sem_timedwait(semaphore: Handle, time: *const Timespec) -> c_int {
        wait_for_semaphore(semaphore, deadline(*time))
    }

    fn sem_clockwait(semaphore: Handle, clock: c_int, time: *const Timespec) -> c_int {
        wait_for_semaphore(semaphore, deadline(*time))
    }

    fn [ours] sem_post(semaphore: Handle) -> c_int {
        let result = real();
        wake(semaphore, 1);
        if ours {
            settle();
        }
        result
    }

    fn syscall(
        number: i64, a: Handle, b: usize, c: usize, d: *const Timespec, e: usize, f: usize
    ) -> i64 {
        const OPERATION: usize = 0x7f;
        match number {
            SYS_GETRANDOM => entropy::fill(a.cast(), b) as i64,
            SYS_FUTEX => {
                // Only the waits, 0 and 9, have a time as their fourth argument.
                let limit = matches!(b & OPERATION, 0 | 9).then(|| d.as_ref().copied()).flatten();
                futex(AtomicU32::from_ptr(a.cast()), b & OPERATION, c as u32, limit, real)
            }
            _ => real(),
        }
    }
}

stand_ins! {
    #[unsafe(no_mangle)] real = next;

    fn pthread_mutex_unlock(mutex: Handle) -> c_int {
        let error = real();
        if SIGNALLED.replace(false) {
            settle();
        }
        error
    }
}

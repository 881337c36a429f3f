//! C11's `threads.h`. Inside libc it would reach POSIX's threads out of the hook's sight.

use super::{Out, as_game, core};
use libc::{pthread_cond_t, pthread_mutex_t, pthread_t, timespec};
use std::ffi::{c_int, c_void};
use std::ptr;

/// It gives an `int`, in the register in which POSIX's gives a pointer.
type Routine = extern "C" fn(*mut c_void) -> *mut c_void;

/// Makes POSIX's call as the game's, and answers as C11 does.
fn forward(posix: impl FnOnce() -> c_int, real: impl FnOnce() -> c_int) -> c_int {
    if !core().rules.every_wait {
        return real();
    }
    match as_game(posix) {
        0 => 0,
        libc::EBUSY => 1,
        libc::ENOMEM => 3,
        libc::ETIMEDOUT => 4,
        _ => 2,
    }
}

interpose! {
    real;

    fn thrd_create(thread: *mut pthread_t, routine: Routine, argument: *mut c_void) -> c_int {
        // SAFETY: here and below, these are the call's own arguments, whose types glibc shares.
        forward(|| unsafe { libc::pthread_create(thread, ptr::null(), routine, argument) }, real)
    }

    fn thrd_join(thread: pthread_t, out: Out<c_int>) -> c_int {
        let join = || {
            let mut result = ptr::null_mut();
            // SAFETY: as above.
            let error = unsafe { libc::pthread_join(thread, &raw mut result) };
            out.set(result.addr() as c_int);
            error
        };
        forward(join, real)
    }

    fn thrd_sleep(length: *const timespec, left: *mut timespec) -> c_int {
        // SAFETY: as above.
        if core().rules.every_wait { as_game(|| unsafe { libc::nanosleep(length, left) }) } else { real() }
    }

    fn thrd_yield() -> () {
        // SAFETY: this takes no pointer.
        if core().rules.every_wait { as_game(|| _ = unsafe { libc::sched_yield() }) } else { real() }
    }

    fn cnd_signal(condition: *mut pthread_cond_t) -> c_int {
        // SAFETY: as above.
        forward(|| unsafe { libc::pthread_cond_signal(condition) }, real)
    }

    fn cnd_broadcast(condition: *mut pthread_cond_t) -> c_int {
        // SAFETY: as above.
        forward(|| unsafe { libc::pthread_cond_broadcast(condition) }, real)
    }

    fn cnd_wait(condition: *mut pthread_cond_t, mutex: *mut pthread_mutex_t) -> c_int {
        // SAFETY: as above.
        forward(|| unsafe { libc::pthread_cond_wait(condition, mutex) }, real)
    }

    fn cnd_timedwait(condition: *mut pthread_cond_t, mutex: *mut pthread_mutex_t, until: *const timespec) -> c_int {
        // SAFETY: as above.
        forward(|| unsafe { libc::pthread_cond_timedwait(condition, mutex, until) }, real)
    }

    fn mtx_timedlock(mutex: *mut pthread_mutex_t, until: *const timespec) -> c_int {
        // SAFETY: as above.
        forward(|| unsafe { libc::pthread_mutex_timedlock(mutex, until) }, real)
    }

    fn mtx_unlock(mutex: *mut pthread_mutex_t) -> c_int {
        // SAFETY: as above.
        forward(|| unsafe { libc::pthread_mutex_unlock(mutex) }, real)
    }
}

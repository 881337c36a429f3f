//! Locks and joins with a deadline, which the game has read from the virtual clock.

use super::c_types::duration;
use super::core;
use libc::{EBUSY, ETIMEDOUT, clockid_t, pthread_mutex_t, pthread_rwlock_t, pthread_t, timespec};
use std::ffi::{c_int, c_void};
use std::time::Duration;

/// Nothing signals that a lock is free, so a worker looks again this often.
const STEP: Duration = Duration::from_millis(1);

fn keep_trying(
    until: &timespec,
    attempt: impl Fn() -> c_int,
    real: impl FnOnce() -> c_int,
) -> c_int {
    let core = core();
    if !core.rules.every_wait {
        return real();
    }
    let (deadline, mut error) = (core.clock.when_showing(duration(until)), attempt());
    while error == EBUSY {
        let before = core.clock.now();
        core.waiter(None, Some(core.clock.after(STEP).min(deadline))).wait(|| {
            error = attempt();
            error != EBUSY
        });
        // In a callback the clock stands still.
        if error == EBUSY && (core.clock.now() >= deadline || core.clock.now() == before) {
            return ETIMEDOUT;
        }
    }
    error
}

/// Exports each pair of calls, of which the second names a clock, from the call that only tries.
macro_rules! timed {
    ($($timed:ident, $clocked:ident = $attempt:ident($($argument:ident: $type:ty),*);)*) => {
        interpose! {
            real;
            $(
                fn $timed($($argument: $type,)* until: &timespec) -> c_int {
                    // SAFETY: these are the call's own arguments.
                    keep_trying(until, || unsafe { libc::$attempt($($argument),*) }, real)
                }

                fn $clocked($($argument: $type,)* clock: clockid_t, until: &timespec) -> c_int {
                    // SAFETY: these are the call's own arguments.
                    keep_trying(until, || unsafe { libc::$attempt($($argument),*) }, real)
                }
            )*
        }
    };
}

timed! {
    pthread_mutex_timedlock, pthread_mutex_clocklock = pthread_mutex_trylock(mutex: *mut pthread_mutex_t);
    pthread_rwlock_timedrdlock, pthread_rwlock_clockrdlock = pthread_rwlock_tryrdlock(lock: *mut pthread_rwlock_t);
    pthread_rwlock_timedwrlock, pthread_rwlock_clockwrlock = pthread_rwlock_trywrlock(lock: *mut pthread_rwlock_t);
    pthread_timedjoin_np, pthread_clockjoin_np = pthread_tryjoin_np(thread: pthread_t, result: *mut *mut c_void);
}

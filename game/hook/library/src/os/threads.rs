//! libc's threads, and its ways to wait for them. A wait is virtual if it has a deadline, or if it
//! is the main thread's, since whoever it waits for may need time to pass.

use super::c_types::duration;
use super::modules::Owner;
use super::probe::Probe;
use super::{Caller, Opaque, active, core, fail, heap, next, system_calls};
use libc::{EAGAIN, EBUSY, ETIMEDOUT, FUTEX_WAIT, FUTEX_WAIT_BITSET, FUTEX_WAKE};
use libc::{clockid_t, pthread_t, timespec};
use retake_hook_core::heap::ArenaId;
use retake_hook_core::thread::{self, Role};
use retake_hook_core::{Key, Lock};
use std::cell::Cell;
use std::ffi::{c_int, c_long};
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::time::Duration;

type Routine = unsafe extern "C" fn(Opaque) -> Opaque;

/// What a new thread is to do.
pub struct Start {
    routine: Routine,
    argument: Opaque,
    arena: Option<ArenaId>,
}

/// A `pthread_mutex_t` that the caller has locked, and a `sem_t`. Only a caller can give one.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Mutex(Opaque);
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Semaphore(Opaque);

impl Mutex {
    fn key(self) -> Key {
        Key(self.0.address())
    }

    /// Whether a thread may be asleep on it, which glibc marks with 2 in its first word.
    fn is_awaited(self) -> bool {
        // SAFETY: it is a mutex, whose first word is only ever changed atomically.
        unsafe { AtomicU32::from_ptr(self.0.address() as *mut u32) }.load(SeqCst) == 2
    }
}

mod c {
    use super::{Mutex, Opaque, Semaphore, Start, c_int, next, pthread_t};

    functions! {
        next;
        unsafe fn pthread_create(
            thread: Opaque, attributes: Opaque, routine: unsafe extern "C" fn(*mut Start) -> Opaque,
            argument: *mut Start,
        ) -> c_int;
        unsafe fn pthread_tryjoin_np(thread: pthread_t, result: Opaque) -> c_int;
        safe fn pthread_mutex_lock(mutex: Mutex) -> c_int;
        safe fn pthread_mutex_unlock(mutex: Mutex) -> c_int;
        unsafe fn pthread_cond_signal(condition: Opaque) -> c_int;
        unsafe fn syscall(number: std::ffi::c_long, word: *mut u32, operation: c_int, count: c_int) -> std::ffi::c_long;
        safe fn sem_trywait(semaphore: Semaphore) -> c_int;
    }
}

thread_local! {
    /// Whether this thread has signalled a condition and may still hold its mutex.
    static SIGNALLED: Cell<bool> = const { Cell::new(false) };
}

/// Holds a new thread back until its creator is waiting for it.
static CREATING: Lock<()> = Lock::new(());

unsafe extern "C" fn run_worker(start: *mut Start) -> Opaque {
    // SAFETY: `pthread_create` below made the box.
    let Start { routine, argument, arena } = *unsafe { Box::from_raw(start) };
    drop(CREATING.lock());
    heap::move_into(arena);
    system_calls::trap_this_thread();
    core().workers.enlist(Probe::of_this_thread().map(|probe| Box::new(probe) as _));
    super::cpu_clocks::add_thread();
    // SAFETY: the game gave the routine with its argument.
    unsafe { routine(argument) }
}

/// Makes a call that may sleep, and that is not the game's own.
pub fn maybe_in_driver<T>(caller: Caller, real: impl FnOnce() -> T) -> T {
    let core = active().filter(|core| core.rules.every_wait && thread::role() == Role::Worker);
    match core.filter(|_| caller.owner() == Owner::Driver) {
        Some(core) => core.workers.in_driver(real),
        None => real(),
    }
}

fn deadline(time: &timespec) -> Option<Duration> {
    Some(core().clock.when_showing(duration(time)))
}

fn wait_for_condition(condition: Opaque, mutex: Mutex, deadline: Option<Duration>) -> c_int {
    let waiter = core().waiter(Some(Key(condition.address())), deadline);
    core().workers.note_signal(mutex.key());
    c::pthread_mutex_unlock(mutex);
    let signalled = waiter.wait(|| false);
    c::pthread_mutex_lock(mutex);
    if signalled { 0 } else { ETIMEDOUT }
}

fn wait_for_semaphore(semaphore: Semaphore, deadline: Option<Duration>) -> c_int {
    let mut taken = false;
    while !taken {
        let signalled = core().waiter(Some(Key(semaphore.0.address())), deadline).wait(|| {
            taken = c::sem_trywait(semaphore) == 0;
            taken
        });
        if !signalled {
            return fail(ETIMEDOUT);
        }
    }
    0
}

/// Gives a signal, and passes it on to those that wait in virtual time, whoever gave it.
fn signal(ours: bool, what: Opaque, count: usize, real: impl FnOnce() -> c_int) -> c_int {
    let _waking = ours.then(|| core().begin_waking());
    let result = real();
    if let Some(core) = active() {
        core.workers.note_signal(Key(what.address()));
        core.waits.wake(Key(what.address()), count);
    }
    result
}

/// Rust's and C++'s own locks and waits, which go to the kernel directly.
pub fn futex(
    word: &AtomicU32,
    operation: c_int,
    value: u32,
    limit: Option<&timespec>,
    real: impl FnOnce() -> c_long,
) -> c_long {
    let (core, key) = (core(), Key(word.as_ptr().addr()));
    let deadline = match (operation & libc::FUTEX_CMD_MASK, limit) {
        (FUTEX_WAKE, _) => {
            // SAFETY: this is the caller's call, for one thread.
            let wake_one = || unsafe { c::syscall(libc::SYS_futex, word.as_ptr(), operation, 1) };
            let first = core.wake_in_turn(key, value as usize, || wake_one().max(0) as usize);
            let _waking = core.begin_waking();
            core.workers.note_signal(key);
            return real() + (first + core.waits.wake(key, value as usize)) as c_long;
        }
        (FUTEX_WAIT, Some(length)) => Some(core.clock.after(duration(length))),
        (FUTEX_WAIT_BITSET, Some(time)) => deadline(time),
        (FUTEX_WAIT | FUTEX_WAIT_BITSET, None) if core.must_move_clock() => None,
        (FUTEX_WAIT | FUTEX_WAIT_BITSET, None) => return core.workers.sleep_on([key; 2], real),
        _ => {
            let result = real();
            core.workers.note_signal(key);
            return result;
        }
    };
    if word.load(SeqCst) != value {
        return fail(EAGAIN).into();
    }
    let woken = core.waiter(Some(key), deadline).wait(|| word.load(SeqCst) != value);
    if woken { 0 } else { fail(ETIMEDOUT).into() }
}

interpose! {
    real;

    fn pthread_create(
        thread: Opaque, attributes: Opaque, routine: Routine, argument: Opaque
    ) -> c_int {
        let arena = heap::arena_for_new_thread();
        let start = Box::into_raw(Box::new(Start { routine, argument, arena }));
        let creating = CREATING.lock();
        core().workers.expect();
        // SAFETY: these are the caller's arguments, but for a routine that calls the caller's.
        let error = unsafe { c::pthread_create(thread, attributes, run_worker, start) };
        if error != 0 {
            core().workers.cancel_expected();
            // SAFETY: no thread has taken the box.
            drop(unsafe { Box::from_raw(start) });
        }
        let _waking = core().join_settling();
        drop(creating);
        error
    }

    fn pthread_join(thread: pthread_t, result: Opaque) -> c_int {
        let mut error = EBUSY;
        if thread::is_main() && core().workers.any() {
            core().waiter(None, None).wait(|| {
                // SAFETY: these are the caller's arguments, and the thread has not been joined.
                error = unsafe { c::pthread_tryjoin_np(thread, result) };
                error != EBUSY || !core().workers.any()
            });
        }
        if error == EBUSY { real() } else { error }
    }

    fn pthread_cond_clockwait(
        condition: Opaque, mutex: Mutex, clock: clockid_t, time: &timespec
    ) -> c_int {
        wait_for_condition(condition, mutex, deadline(time))
    }

    fn [ours] pthread_cond_signal(condition: Opaque) -> c_int {
        let error = signal(ours, condition, 1, real);
        SIGNALLED.set(ours || SIGNALLED.get());
        error
    }

    fn [ours] pthread_cond_broadcast(condition: Opaque) -> c_int {
        if ours {
            // SAFETY: it is the caller's condition.
            let wake_one = || usize::from(unsafe { c::pthread_cond_signal(condition) } == 0);
            core().wake_in_turn(Key(condition.address()), usize::MAX, wake_one);
        }
        let error = signal(ours, condition, usize::MAX, real);
        SIGNALLED.set(ours || SIGNALLED.get());
        error
    }

    fn sem_wait(semaphore: Semaphore) -> c_int {
        if core().must_move_clock() {
            return wait_for_semaphore(semaphore, None);
        }
        core().workers.sleep_on([Key(semaphore.0.address()); 2], real)
    }

    fn sem_timedwait(semaphore: Semaphore, time: &timespec) -> c_int {
        wait_for_semaphore(semaphore, deadline(time))
    }

    fn sem_clockwait(semaphore: Semaphore, clock: clockid_t, time: &timespec) -> c_int {
        wait_for_semaphore(semaphore, deadline(time))
    }

    fn [ours] sem_post(semaphore: Semaphore) -> c_int {
        signal(ours, semaphore.0, 1, real)
    }
}

with_caller! {
    real, caller;

    fn pthread_cond_wait(condition: Opaque, mutex: Mutex) -> c_int {
        if !super::is_game(caller) {
            return maybe_in_driver(caller, real);
        }
        if core().must_move_clock() {
            return wait_for_condition(condition, mutex, None);
        }
        let keys = [Key(condition.address()), mutex.key()];
        core().sleep_on_condition(keys, || mutex.is_awaited(), real)
    }

    fn pthread_cond_timedwait(condition: Opaque, mutex: Mutex, time: &timespec) -> c_int {
        if super::is_game(caller) {
            return wait_for_condition(condition, mutex, deadline(time));
        }
        maybe_in_driver(caller, real)
    }

    fn pthread_mutex_unlock(mutex: Mutex) -> c_int {
        let core_if_awaited = active().filter(|_| mutex.is_awaited());
        let wakes_another = core_if_awaited.is_some_and(|core| core.rules.every_wait)
            && super::may_be_game()
            && caller.owner() != Owner::Driver;
        let _waking = (SIGNALLED.replace(false) || wakes_another).then(|| core().begin_waking());
        let error = real();
        core_if_awaited.inspect(|core| core.workers.note_signal(mutex.key()));
        error
    }
}

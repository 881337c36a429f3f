//! Sending a timer's signal, and the waits that a signal ends.

use super::c_types::duration;
use super::descriptors::{Kind, mark};
use super::file_waits::NOW;
use super::signal_timers::any_is_running;
use super::{Opaque, Out, core, fail, file_waits, next};
use libc::{EINTR, SIG_SETMASK, sigset_t, timespec};
use retake_hook_core::thread;
use std::ffi::c_int;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::Duration;
use std::{io, mem, ptr};

/// How many signals of timers the main thread has handled.
static HANDLED: AtomicU64 = AtomicU64::new(0);

mod c {
    use super::{Opaque, c_int, next, sigset_t, timespec};

    functions! {
        next;
        unsafe fn sigtimedwait(set: &sigset_t, info: Opaque, limit: Option<&timespec>) -> c_int;
    }
}

/// From the main thread, to one thread or to any. Linux prefers the main one, whose handler then runs
/// before this returns.
pub fn send(signal: c_int, value: usize, thread: Option<libc::pid_t>) {
    let mut info = [0; size_of::<libc::siginfo_t>() / size_of::<c_int>()];
    (info[0], info[2]) = (signal, libc::SI_TIMER);
    (info[6], info[7]) = (value as c_int, (value >> 32) as c_int);
    // SAFETY: all zeros is a set and an action, and the words are laid out as a timer's `siginfo_t`.
    unsafe {
        let (process, mut blocked, mut action) =
            (libc::getpid(), mem::zeroed(), mem::zeroed::<libc::sigaction>());
        libc::pthread_sigmask(libc::SIG_BLOCK, ptr::null(), &raw mut blocked);
        libc::sigaction(signal, ptr::null(), &raw mut action);
        let is_handled = thread.is_none_or(|it| it == process)
            && libc::sigismember(&raw const blocked, signal) == 0
            && action.sa_sigaction != libc::SIG_IGN;
        HANDLED.fetch_add(is_handled.into(), SeqCst);
        // A thread of SDL's that has not yet run has not yet blocked it, and would take it.
        match thread.or((!core().workers.any()).then_some(process)) {
            Some(thread) => {
                libc::syscall(libc::SYS_rt_tgsigqueueinfo, process, thread, signal, &info)
            }
            None => libc::syscall(libc::SYS_rt_sigqueueinfo, process, signal, &info),
        };
    }
}

/// Gives a test of whether the calling thread has handled a timer's signal since now.
pub fn interruption() -> impl Fn() -> bool {
    let before = HANDLED.load(SeqCst);
    move || HANDLED.load(SeqCst) != before && thread::is_main()
}

fn may_be_interrupted() -> bool {
    thread::is_main() && any_is_running()
}

/// Sleeps, and gives the time that was left if a signal cut that short.
pub fn sleep(length: Duration) -> Option<Duration> {
    let core = core();
    if length.is_zero() || !may_be_interrupted() {
        core.sleep(length);
        return None;
    }
    let end = core.clock.after(length);
    core.note_progress();
    core.waiter(None, Some(end)).wait(interruption());
    let left = end.saturating_sub(core.clock.now());
    core.pictures.note_sleep(length.saturating_sub(left));
    Some(left).filter(|left| !left.is_zero())
}

fn pause_for_timer() -> c_int {
    sleep(Duration::MAX / 2);
    fail(EINTR)
}

/// The signals that a wait keeps blocked, a bit for each. It is the first word of libc's set.
pub type Mask = u64;

/// Waits with these signals blocked in place of the thread's own, as `ppoll` and its kin do.
pub fn with_mask(mask: Option<&Mask>, wait: impl FnOnce() -> c_int) -> c_int {
    let Some(&mask) = mask else { return wait() };
    // SAFETY: all zeros is a set, and each call has its room.
    unsafe {
        let [mut wanted, mut before] = [mem::zeroed::<sigset_t>(); 2];
        (&raw mut wanted).cast::<Mask>().write(mask);
        // Inline system calls need this one.
        libc::sigdelset(&raw mut wanted, libc::SIGSYS);
        // A signal that is pending already ends the wait, if the game has a handler for it.
        if libc::ppoll(ptr::null_mut(), 0, &NOW, &raw const wanted) < 0 {
            return -1;
        }
        libc::pthread_sigmask(SIG_SETMASK, &raw const wanted, &raw mut before);
        let result = wait();
        libc::pthread_sigmask(SIG_SETMASK, &raw const before, ptr::null_mut());
        result
    }
}

/// Takes one of a set of signals, as `sigtimedwait` does. A file that stands for them waits as any
/// other does.
///
/// # Safety
/// `info` is null, or has room for a `siginfo_t`.
unsafe fn take(set: &sigset_t, info: Opaque, limit: Option<&timespec>) -> c_int {
    // SAFETY: the caller's promise, the descriptor is new and nobody else's, and the list has one.
    unsafe {
        let is_virtual = core().rules.every_wait && (limit.is_some() || may_be_interrupted());
        let file = if is_virtual { libc::signalfd(-1, set, libc::SFD_CLOEXEC) } else { -1 };
        if file < 0 {
            return c::sigtimedwait(set, info, limit);
        }
        let file = OwnedFd::from_raw_fd(file);
        let mut ready = libc::pollfd { fd: file.as_raw_fd(), events: libc::POLLIN, revents: 0 };
        if file_waits::poll_files(&raw mut ready, 1, limit.map(duration), || 0) < 0 {
            return -1;
        }
        c::sigtimedwait(set, info, Some(&NOW))
    }
}

interpose! {
    real;

    fn pause() -> c_int {
        if may_be_interrupted() { pause_for_timer() } else { real() }
    }

    fn sigsuspend(mask: Option<&Mask>) -> c_int {
        if may_be_interrupted() { with_mask(mask, pause_for_timer) } else { real() }
    }

    fn sigtimedwait(set: &sigset_t, info: Opaque, limit: Option<&timespec>) -> c_int {
        // SAFETY: these are the call's own arguments.
        unsafe { take(set, info, limit) }
    }

    fn sigwaitinfo(set: &sigset_t, info: Opaque) -> c_int {
        // SAFETY: these are the call's own arguments.
        unsafe { take(set, info, None) }
    }

    fn sigwait(set: &sigset_t, out: Out<c_int>) -> c_int {
        loop {
            // SAFETY: null asks for no details.
            let signal = unsafe { take(set, Opaque::NULL, None) };
            match io::Error::last_os_error().raw_os_error() {
                _ if signal >= 0 => break out.set(signal),
                Some(EINTR | libc::EAGAIN) => {}
                error => return error.unwrap_or(libc::EINVAL),
            }
        }
        0
    }

    fn signalfd(file: c_int, set: Opaque, flags: c_int) -> c_int {
        let file = real();
        if core().rules.every_wait {
            mark(file, Kind::Wakeup);
        }
        file
    }
}

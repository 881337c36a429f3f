//! `poll`, `select`, `epoll` and the reads and writes that go with them, in virtual time.

use super::c_types::{duration, timespec, timeval};
use super::descriptors::{Kind, kind_of, mark, new_eventfd};
use super::modules::Owner;
use super::signals::{Mask, interruption, with_mask};
use super::{Caller, Opaque, Out, core, debugger, entropy, kernel_timers, may_be_game};
use libc::{POLLIN, fd_set, nfds_t, pollfd, timeval};
use retake_hook_core::thread;
use std::ffi::{c_int, c_uint};
use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::AsRawFd;
use std::ptr;
use std::sync::Arc;
use std::time::Duration;

pub const NOW: libc::timespec = libc::timespec { tv_sec: 0, tv_nsec: 0 };

mod c {
    use super::{Opaque, c_int, fd_set, nfds_t, pollfd};

    functions! {
        crate::os::next;
        unsafe fn ppoll(
            files: *mut pollfd, count: nfds_t, limit: Option<&libc::timespec>, mask: Opaque,
        ) -> c_int;
        unsafe fn pselect(
            count: c_int, read: *mut fd_set, write: *mut fd_set, failed: *mut fd_set,
            limit: &libc::timespec, mask: Opaque,
        ) -> c_int;
        unsafe fn epoll_wait(epoll: c_int, events: Opaque, room: c_int, millis: c_int) -> c_int;
    }
}

thread_local! {
    /// What wakes this worker from a wait for files when its virtual time is up.
    static ALARM: Option<Arc<File>> = new_eventfd(0, 0).ok().map(Arc::new);
}

/// Whether a call is the game's, or that of a library that waits for input or sound on its behalf.
fn is_games_wait(caller: Caller) -> bool {
    super::is_game(caller) || may_be_game() && caller.owner() == Owner::Client
}

fn follows(caller: Caller) -> bool {
    is_games_wait(caller) && core().rules.every_wait
}

fn for_reading(fd: c_int) -> pollfd {
    pollfd { fd, events: POLLIN, revents: 0 }
}

fn really_poll(files: &mut [pollfd], limit: Option<&libc::timespec>) -> c_int {
    // SAFETY: that is the list and its length.
    unsafe { c::ppoll(files.as_mut_ptr(), files.len() as nfds_t, limit, Opaque::NULL) }
}

/// Waits until `look`, which never blocks, gives something other than zero. `files` are what it
/// looks at.
fn wait(
    files: &[pollfd],
    limit: Option<Duration>,
    look: impl FnMut() -> c_int,
    real: impl FnOnce() -> c_int,
) -> c_int {
    super::gamepads::list::around_wait(files, || wait_for_any(files, limit, look, real))
}

fn wait_for_any(
    files: &[pollfd],
    limit: Option<Duration>,
    mut look: impl FnMut() -> c_int,
    real: impl FnOnce() -> c_int,
) -> c_int {
    let core = core();
    let awaits_desktop = matches!(files, [only] if kind_of(only.fd) == Kind::Desktop);
    if limit.is_none() && (awaits_desktop || !core.must_move_clock()) {
        return real();
    }
    if limit != Some(Duration::ZERO) && debugger::is_prompt(files) {
        return debugger::prompt(real);
    }
    if limit == Some(Duration::ZERO) {
        let found = look();
        if found == 0 {
            core.idle();
        }
        return found;
    }
    let (started, mut found) = (core.clock.now(), look());
    if core.note_file_wait(found > 0) {
        found = look();
    }
    if found != 0 {
        return found;
    }
    let deadline = limit.map(|limit| core.clock.after(limit));
    let is_interrupted = interruption();
    let done = || {
        found = if is_interrupted() { super::fail(libc::EINTR) } else { look() };
        found != 0
    };
    if thread::is_main() {
        core.waiter(None, deadline).wait(done);
        core.pictures.note_sleep(core.clock.now() - started);
    } else if let Some(alarm) = thread::as_system(|| ALARM.with(Clone::clone)) {
        let mut files = [files, &[for_reading(alarm.as_raw_fd())]].concat();
        let ringer = alarm.clone();
        let ring = move || _ = ringer.as_ref().write(&1u64.to_ne_bytes());
        core.wait_in_kernel(deadline, ring, done, |patience| {
            really_poll(&mut files, Some(&timespec(patience)));
            alarm.as_ref().read_exact(&mut [0; 8]).ok();
        });
    }
    found
}

pub fn millis(limit: c_int) -> Option<Duration> {
    u64::try_from(limit).ok().map(Duration::from_millis)
}

/// # Safety
/// `start` has that many files.
pub unsafe fn poll_files(
    start: *mut pollfd,
    count: nfds_t,
    limit: Option<Duration>,
    real: impl FnOnce() -> c_int,
) -> c_int {
    // SAFETY: the caller's promise.
    unsafe {
        let files = super::items(start, count).to_vec();
        wait(&files, limit, || c::ppoll(start, count, Some(&NOW), Opaque::NULL), real)
    }
}

/// # Safety
/// `events` has that much room.
pub unsafe fn poll_epoll(
    epoll: c_int,
    events: Opaque,
    room: c_int,
    limit: Option<Duration>,
    real: impl FnOnce() -> c_int,
) -> c_int {
    // SAFETY: the caller's promise.
    wait(&[for_reading(epoll)], limit, || unsafe { c::epoll_wait(epoll, events, room, 0) }, real)
}

/// # Safety
/// Each set is null, or has `count` bits in whole words.
pub unsafe fn select_files(
    count: c_int,
    sets: [*mut fd_set; 3],
    limit: Option<Duration>,
    real: impl FnOnce() -> c_int,
) -> c_int {
    let words = (count.max(0) as usize).div_ceil(64);
    // SAFETY: the caller's promise.
    let asked = sets.map(|set| unsafe { super::items(set.cast::<u64>(), words) }.to_vec());
    let files =
        asked.iter().zip([POLLIN, libc::POLLOUT, libc::POLLPRI]).flat_map(|(set, events)| {
            let is_in =
                |&fd: &c_int| set.get(fd as usize / 64).is_some_and(|it| it >> (fd % 64) & 1 != 0);
            (0..count).filter(is_in).map(move |fd| pollfd { fd, events, revents: 0 })
        });
    // SAFETY: the caller's promise. A look that finds nothing empties the sets.
    let look = || unsafe {
        for (set, asked) in sets.iter().zip(&asked) {
            ptr::copy_nonoverlapping(asked.as_ptr(), set.cast(), asked.len());
        }
        c::pselect(count, sets[0], sets[1], sets[2], &NOW, Opaque::NULL)
    };
    wait(&files.collect::<Vec<_>>(), limit, look, real)
}

/// Before a read that would block the main thread on a timer or on another thread, lets time pass.
pub fn before_read(file: c_int) {
    // SAFETY: this takes no pointer.
    let blocks = || unsafe { libc::fcntl(file, libc::F_GETFL) } & libc::O_NONBLOCK == 0;
    if matches!(kind_of(file), Kind::Wakeup | Kind::Timer) && core().must_move_clock() && blocks() {
        let look = || really_poll(&mut [for_reading(file)], Some(&NOW));
        wait(&[for_reading(file)], None, look, || 0);
    }
}

/// Lets whoever a write has woken do its work. The write's `errno` is kept.
pub fn after_write(file: c_int) {
    super::keeping_errno(|| match kind_of(file) {
        Kind::Wakeup => core().settle(),
        Kind::Display => core().sync_display(),
        Kind::Other | Kind::Timer | Kind::Desktop | Kind::Random => {}
    });
}

pub fn before_close(file: c_int) {
    if kind_of(file) == Kind::Timer {
        kernel_timers::forget(file);
    }
    mark(file, Kind::Other);
}

fn written<T>(caller: Caller, file: c_int, result: T) -> T {
    if kind_of(file) != Kind::Other && is_games_wait(caller) {
        after_write(file);
    }
    result
}

/// Marks the descriptors that a call has made.
fn made_wakeups(caller: Caller, files: Out<[c_int; 2]>, result: c_int) -> c_int {
    if result == 0 && follows(caller) {
        // SAFETY: the call has filled them in.
        unsafe { files.get() }.into_iter().flatten().for_each(|file| mark(file, Kind::Wakeup));
    }
    result
}

/// A wait for no file at all is a sleep. Behaviour 1 follows no other wait for files.
fn sleep_if(is_sleep: bool, limit: Option<Duration>) -> Option<c_int> {
    limit.filter(|_| is_sleep).map(|length| core().sleep(length)).map(|()| 0)
}

with_caller! {
    real, caller;

    fn poll(files: *mut pollfd, count: nfds_t, limit: c_int) -> c_int {
        if let Some(slept) = sleep_if(count == 0 && super::is_game(caller), millis(limit)) {
            return slept;
        }
        // SAFETY: these are the call's own arguments.
        if follows(caller) { unsafe { poll_files(files, count, millis(limit), real) } } else { real() }
    }

    fn __poll_chk(files: *mut pollfd, count: nfds_t, limit: c_int, room: usize) -> c_int {
        // SAFETY: these are the call's own arguments.
        if follows(caller) { unsafe { poll_files(files, count, millis(limit), real) } } else { real() }
    }

    fn ppoll | __ppoll_chk(
        files: *mut pollfd, count: nfds_t, limit: Option<&libc::timespec>, mask: Option<&Mask>,
        room: usize
    ) -> c_int {
        if !follows(caller) {
            return real();
        }
        // SAFETY: these are the call's own arguments.
        with_mask(mask, || unsafe { poll_files(files, count, limit.map(duration), real) })
    }

    fn select(
        count: c_int, read: *mut fd_set, write: *mut fd_set, failed: *mut fd_set, left: Out<timeval>
    ) -> c_int {
        // SAFETY: the caller fills the limit in.
        let limit = unsafe { left.get() }.map(|it| it.tv_sec.saturating_mul(1_000_000) + it.tv_usec);
        let limit = limit.map(|micros| Duration::from_micros(micros.max(0) as u64));
        if !follows(caller) {
            return sleep_if(count == 0 && super::is_game(caller), limit).unwrap_or_else(real);
        }
        let end = core().clock.after(limit.unwrap_or_default());
        // SAFETY: these are the call's own arguments.
        let found = unsafe { select_files(count, [read, write, failed], limit, real) };
        left.set(timeval(end.saturating_sub(core().clock.now())));
        found
    }

    fn pselect(
        count: c_int, read: *mut fd_set, write: *mut fd_set, failed: *mut fd_set,
        limit: Option<&libc::timespec>, mask: Option<&Mask>
    ) -> c_int {
        if !follows(caller) {
            return real();
        }
        // SAFETY: these are the call's own arguments.
        with_mask(mask, || unsafe { select_files(count, [read, write, failed], limit.map(duration), real) })
    }

    fn epoll_wait(epoll: c_int, events: Opaque, room: c_int, limit: c_int) -> c_int {
        let limit = millis(limit);
        // SAFETY: these are the call's own arguments.
        if follows(caller) { unsafe { poll_epoll(epoll, events, room, limit, real) } } else { real() }
    }

    fn epoll_pwait(epoll: c_int, events: Opaque, room: c_int, limit: c_int, mask: Option<&Mask>) -> c_int {
        if !follows(caller) {
            return real();
        }
        // SAFETY: these are the call's own arguments.
        with_mask(mask, || unsafe { poll_epoll(epoll, events, room, millis(limit), real) })
    }

    fn epoll_pwait2(
        epoll: c_int, events: Opaque, room: c_int, limit: Option<&libc::timespec>, mask: Option<&Mask>
    ) -> c_int {
        if !follows(caller) {
            return real();
        }
        // SAFETY: these are the call's own arguments.
        with_mask(mask, || unsafe { poll_epoll(epoll, events, room, limit.map(duration), real) })
    }

    fn eventfd(count: c_uint, flags: c_int) -> c_int {
        let file = real();
        if follows(caller) {
            mark(file, Kind::Wakeup);
        }
        file
    }

    fn pipe(files: Out<[c_int; 2]>) -> c_int {
        made_wakeups(caller, files, real())
    }

    fn pipe2(files: Out<[c_int; 2]>, flags: c_int) -> c_int {
        made_wakeups(caller, files, real())
    }

    fn socketpair(family: c_int, kind: c_int, protocol: c_int, files: Out<[c_int; 2]>) -> c_int {
        made_wakeups(caller, files, real())
    }

    fn read(file: c_int, out: *mut u8, room: usize) -> isize {
        if kind_of(file) == Kind::Other || !super::is_game(caller) {
            return super::gamepads::after_read(file, real());
        }
        before_read(file);
        // SAFETY: these are the call's own arguments.
        super::gamepads::after_read(file, unsafe { entropy::after_read(file, out, room, real()) })
    }

    fn write(file: c_int, bytes: Opaque, length: usize) -> isize {
        written(caller, file, real())
    }

    fn eventfd_write(file: c_int, count: u64) -> c_int {
        written(caller, file, real())
    }

    fn writev(file: c_int, parts: Opaque, count: c_int) -> isize {
        written(caller, file, real())
    }

    fn send(file: c_int, bytes: Opaque, length: usize, flags: c_int) -> isize {
        written(caller, file, real())
    }

    fn sendmsg(file: c_int, message: Opaque, flags: c_int) -> isize {
        written(caller, file, real())
    }

    fn close(file: c_int) -> c_int {
        if kind_of(file) != Kind::Other && super::active().is_some() {
            before_close(file);
        }
        real()
    }
}

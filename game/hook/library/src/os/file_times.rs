//! The times of files. One that the game has written has the virtual clock's, and any other has a
//! fixed one.

use super::c_types::duration;
use super::private_files::quietly;
use super::{Caller, Text, core, identity, is_game, may_be_game, next, paths};
use libc::{AT_EMPTY_PATH, AT_FDCWD, UTIME_NOW, UTIME_OMIT, timespec, timeval};
use retake_events::HookRules;
use retake_hook_core::Lock;
use retake_hook_core::overlay::Use;
use std::collections::BTreeMap;
use std::ffi::c_int;
use std::time::Duration;

/// By device and inode, since 1970.
static WRITTEN: Lock<BTreeMap<(u64, u64), Duration>> = Lock::new(BTreeMap::new());

mod c {
    use super::{Text, c_int, next, timespec};

    functions! {
        next;
        safe fn utimensat(folder: c_int, path: Text, times: Option<&[timespec; 2]>, flags: c_int) -> c_int;
    }
}

/// Other libraries of the system, such as fontconfig, check their caches by true times.
pub fn are_pinned(caller: Caller) -> bool {
    (is_game(caller) || may_be_game() && caller.is_named(&["libSDL"])) && identity::pins_numbers()
}

/// The time that the game is told a file has, unless that is its true one.
pub fn shown(path: Text, file: (u64, u64)) -> Option<Duration> {
    // Python compiles a module again unless its time is the one in its cache.
    let is_source = path.bytes().ends_with(b".py");
    let fixed = Duration::from_secs(HookRules::default().epoch_seconds);
    WRITTEN.lock().get(&file).copied().or((!is_source).then_some(fixed))
}

fn stamp(caller: Caller, folder: c_int, path: Text, time: Option<Duration>) {
    let Some(path) = path.get().filter(|_| are_pinned(caller)) else { return };
    // SAFETY: all zeros is a status, the path is a C string, and the answer has a place to go.
    quietly(|| unsafe {
        let mut status: libc::stat = std::mem::zeroed();
        if libc::fstatat(folder, path.as_ptr(), &raw mut status, AT_EMPTY_PATH) == 0 {
            let time = time.unwrap_or(core().clock.wall());
            WRITTEN.lock().insert((status.st_dev, status.st_ino), time);
        }
    });
}

/// Notes that the game writes a file, which with an empty path is the open one.
pub fn note_write(caller: Caller, folder: c_int, path: Text) {
    stamp(caller, folder, path, None);
}

fn note_setting(caller: Caller, folder: c_int, path: Text, times: Option<&[timespec; 2]>) {
    let written = times.map(|times| times[1]).filter(|time| time.tv_nsec != UTIME_NOW);
    if written.is_none_or(|time| time.tv_nsec != UTIME_OMIT) {
        stamp(caller, folder, path, written.as_ref().map(duration));
    }
}

fn set(
    caller: Caller,
    folder: c_int,
    path: Text,
    times: Option<&[timespec; 2]>,
    flags: c_int,
) -> c_int {
    let set = |path: Text| {
        let result = c::utimensat(folder, path, times, flags);
        if result == 0 {
            note_setting(caller, folder, path, times);
        }
        result
    };
    paths::with(caller, (folder, path, Use::Change), || set(path), set)
}

with_caller! {
    real, caller;

    fn utime(path: Text, seconds: Option<&[i64; 2]>) -> c_int {
        let times = seconds.map(|both| both.map(|tv_sec| timespec { tv_sec, tv_nsec: 0 }));
        set(caller, AT_FDCWD, path, times.as_ref(), 0)
    }

    fn utimes(path: Text, times: Option<&[timeval; 2]>) -> c_int {
        let exact = |it: timeval| timespec { tv_sec: it.tv_sec, tv_nsec: it.tv_usec.saturating_mul(1000) };
        set(caller, AT_FDCWD, path, times.map(|both| both.map(exact)).as_ref(), 0)
    }

    fn utimensat(folder: c_int, path: Text, times: Option<&[timespec; 2]>, flags: c_int) -> c_int {
        set(caller, folder, path, times, flags)
    }

    fn futimens(file: c_int, times: Option<&[timespec; 2]>) -> c_int {
        note_setting(caller, file, c"".into(), times);
        real()
    }
}

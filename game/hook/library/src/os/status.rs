//! `stat` and its kin, to which a file that stands for a gamepad is a device, and every file has a
//! pinned time and owner.

use super::{Caller, Out, Text, file_times, gamepads, identity, is_game, next, paths};
use libc::{AT_EMPTY_PATH, AT_FDCWD, AT_SYMLINK_NOFOLLOW};
use std::ffi::{c_int, c_long, c_uint};
use std::fs::File;
use std::os::fd::AsRawFd;

type Status<'a> = Out<'a, libc::stat>;

const DEVICE_MODE: u32 = libc::S_IFCHR | 0o660;

mod c {
    use super::{Out, Status, Text, c_int, c_long, c_uint, next};

    functions! {
        next;
        unsafe fn syscall(number: c_long, folder: c_int, path: Text, out: Status, flags: c_int) -> c_long;
        safe fn statx(folder: c_int, path: Text, flags: c_int, wanted: c_uint, out: Out<libc::statx>) -> c_int;
    }
}

/// Each glibc lets only some of these functions be looked up, so this goes to Linux itself.
fn ask(folder: c_int, path: Text, out: Status, flags: c_int) -> c_int {
    // SAFETY: those are that call's arguments.
    unsafe { c::syscall(libc::SYS_newfstatat, folder, path, out, flags) as c_int }
}

/// What Linux says of one of the hook's own files.
pub fn of_own(file: &File) -> Option<libc::stat> {
    // SAFETY: all zeros is a status.
    let mut status: libc::stat = unsafe { std::mem::zeroed() };
    (ask(file.as_raw_fd(), c"".into(), (&mut status).into(), AT_EMPTY_PATH) == 0).then_some(status)
}

pub fn describe(caller: Caller, folder: c_int, path: Text, out: Status, flags: c_int) -> c_int {
    let ask = |path: Text| ask(folder, path, out, flags);
    let result = paths::with(caller, (folder, path, paths::look(flags)), || ask(path), ask);
    // SAFETY: on success the call has filled it in.
    if let Some(Some(mut status)) = (result == 0).then(|| unsafe { out.get() }) {
        let file = (status.st_dev, status.st_ino);
        if let Some(number) =
            is_game(caller).then(|| gamepads::device_number(file.0, file.1)).flatten()
        {
            (status.st_mode, status.st_rdev) = (DEVICE_MODE, number);
        }
        if file_times::are_pinned(caller) {
            status.st_uid = identity::shown_user(status.st_uid);
            if let Some(time) = file_times::shown(path, file) {
                [status.st_atime, status.st_mtime, status.st_ctime] = [time.as_secs() as i64; 3];
                [status.st_atime_nsec, status.st_mtime_nsec, status.st_ctime_nsec] =
                    [time.subsec_nanos().into(); 3];
            }
        }
        out.set(status);
    }
    result
}

pub fn describe_in_full(
    caller: Caller,
    (folder, path, flags, wanted): (c_int, Text, c_int, c_uint),
    out: Out<libc::statx>,
) -> c_int {
    let ask = |path: Text| c::statx(folder, path, flags, wanted, out);
    let result = paths::with(caller, (folder, path, paths::look(flags)), || ask(path), ask);
    // SAFETY: on success the call has filled it in.
    if let Some(Some(mut status)) = (result == 0).then(|| unsafe { out.get() }) {
        let file = (libc::makedev(status.stx_dev_major, status.stx_dev_minor), status.stx_ino);
        if let Some(number) =
            is_game(caller).then(|| gamepads::device_number(file.0, file.1)).flatten()
        {
            status.stx_mode = DEVICE_MODE as u16;
            (status.stx_rdev_major, status.stx_rdev_minor) =
                (libc::major(number), libc::minor(number));
        }
        if file_times::are_pinned(caller) {
            status.stx_uid = identity::shown_user(status.stx_uid);
            if let Some(time) = file_times::shown(path, file) {
                let mut stamp = status.stx_mtime;
                (stamp.tv_sec, stamp.tv_nsec) = (time.as_secs() as i64, time.subsec_nanos());
                [status.stx_atime, status.stx_btime, status.stx_ctime, status.stx_mtime] =
                    [stamp; 4];
            }
        }
        out.set(status);
    }
    result
}

pub fn describe_open(caller: Caller, file: c_int, out: Status) -> c_int {
    // With an empty path, a negative number could mean the current folder.
    describe(caller, file.max(-1), c"".into(), out, AT_EMPTY_PATH)
}

with_caller! {
    real, caller;

    fn stat | stat64(path: Text, out: Status) -> c_int {
        describe(caller, AT_FDCWD, path, out, 0)
    }

    fn lstat | lstat64(path: Text, out: Status) -> c_int {
        describe(caller, AT_FDCWD, path, out, AT_SYMLINK_NOFOLLOW)
    }

    fn fstat | fstat64(file: c_int, out: Status) -> c_int {
        describe_open(caller, file, out)
    }

    fn fstatat | fstatat64(folder: c_int, path: Text, out: Status, flags: c_int) -> c_int {
        describe(caller, folder, path, out, flags)
    }

    // What a game calls if it was built before glibc 2.33.
    fn __xstat | __xstat64(version: c_int, path: Text, out: Status) -> c_int {
        describe(caller, AT_FDCWD, path, out, 0)
    }

    fn __lxstat | __lxstat64(version: c_int, path: Text, out: Status) -> c_int {
        describe(caller, AT_FDCWD, path, out, AT_SYMLINK_NOFOLLOW)
    }

    fn __fxstat | __fxstat64(version: c_int, file: c_int, out: Status) -> c_int {
        describe_open(caller, file, out)
    }

    fn __fxstatat | __fxstatat64(version: c_int, folder: c_int, path: Text, out: Status, flags: c_int) -> c_int {
        describe(caller, folder, path, out, flags)
    }

    fn statx(folder: c_int, path: Text, flags: c_int, wanted: c_uint, out: Out<libc::statx>) -> c_int {
        describe_in_full(caller, (folder, path, flags, wanted), out)
    }
}

//! `stat` and its kin, to which a file that stands for a gamepad is a device.

use super::{Caller, Out, Text, gamepads, is_game, next, paths};
use libc::{AT_EMPTY_PATH, AT_FDCWD, AT_SYMLINK_NOFOLLOW};
use std::ffi::{c_int, c_long, c_uint};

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

fn describe(caller: Caller, folder: c_int, path: Text, out: Status, flags: c_int) -> c_int {
    let ask = |path: Text| ask(folder, path, out, flags);
    let result = paths::with(caller, path, || ask(path), ask);
    if result == 0 && is_game(caller) {
        // SAFETY: the call has filled it in.
        if let Some(mut status) = unsafe { out.get() }
            && let Some(number) = gamepads::device_number(status.st_dev, status.st_ino)
        {
            (status.st_mode, status.st_rdev) = (DEVICE_MODE, number);
            out.set(status);
        }
    }
    result
}

fn describe_open(caller: Caller, file: c_int, out: Status) -> c_int {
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
        let result = paths::with(caller, path, real, |to| c::statx(folder, to, flags, wanted, out));
        if result == 0 && is_game(caller) {
            // SAFETY: the call has filled it in.
            if let Some(mut status) = unsafe { out.get() }
                && let device = libc::makedev(status.stx_dev_major, status.stx_dev_minor)
                && let Some(number) = gamepads::device_number(device, status.stx_ino)
            {
                status.stx_mode = DEVICE_MODE as u16;
                (status.stx_rdev_major, status.stx_rdev_minor) = (libc::major(number), libc::minor(number));
                out.set(status);
            }
        }
        result
    }
}

//! The paths that mean another file to a game than to the machine, and the calls that take one.
//! Those that open a file are in `files`, and those that describe one in `status`.

use super::{Caller, Opaque, Text, entropy, gamepads, has_private_devices, is_game, next};
use std::ffi::{CString, c_char, c_int};
use std::os::unix::ffi::OsStrExt;

/// How the paths begin of the machine's sound cards, and of its pads by other ways than `/dev/input`.
#[rustfmt::skip]
const HIDDEN: &[&str] = &[
    "/dev/snd", "/dev/aload", "/dev/dsp", "/dev/audio", "/dev/mixer", "/dev/sequencer", "/dev/js",
    "/dev/hidraw", "/dev/bus/usb", "/sys/class/hidraw", "/proc/bus/input",
];
/// No file can have this path.
const NOWHERE: &[u8] = b"/proc/none";

mod c {
    use super::{Opaque, Text, c_char, c_int, next};

    functions! {
        next;
        safe fn faccessat(folder: c_int, path: Text, mode: c_int, flags: c_int) -> c_int;
        safe fn opendir(path: Text) -> Opaque;
        safe fn inotify_add_watch(watcher: c_int, path: Text, changes: u32) -> c_int;
        unsafe fn readlinkat(folder: c_int, path: Text, out: Opaque, room: usize) -> isize;
        unsafe fn realpath(path: Text, out: *mut c_char) -> *mut c_char;
        unsafe fn scandir(path: Text, out: Opaque, filter: Opaque, order: Opaque) -> c_int;
        unsafe fn glob(pattern: Text, flags: c_int, on_error: Opaque, out: *mut libc::glob_t) -> c_int;
    }
}

/// What is left of a path after a folder that it is in, or is.
fn below<'a>(path: &'a [u8], folder: &str) -> Option<&'a [u8]> {
    path.strip_prefix(folder.as_bytes()).filter(|rest| rest.first().is_none_or(|&it| it == b'/'))
}

/// The path that a call is to use in place of the one that it has.
pub fn redirect(caller: Caller, path: Text) -> Option<CString> {
    if !has_private_devices() {
        return None;
    }
    let path = path.bytes();
    let to = if HIDDEN.iter().any(|it| path.starts_with(it.as_bytes())) {
        NOWHERE.into()
    } else if is_for_pads(path) && is_game(caller) {
        [gamepads::root().as_os_str().as_bytes(), path].concat()
    } else if path.starts_with(b"/proc/") {
        [b"/proc/self", below(path, &format!("/proc/{}", entropy::games_process_id()))?].concat()
    } else {
        return None;
    };
    CString::new(to).ok()
}

fn is_for_pads(path: &[u8]) -> bool {
    gamepads::FOLDERS.iter().any(|folder| below(path, folder).is_some())
}

/// Makes a call with the path that is to be used.
pub fn with<T>(
    caller: Caller,
    path: Text,
    real: impl FnOnce() -> T,
    redirected: impl FnOnce(Text) -> T,
) -> T {
    redirect(caller, path).map_or_else(real, |to| redirected(to.as_c_str().into()))
}

/// Turns a path among the pads' files back into the one that the game knows.
///
/// # Safety
/// It is null, or a C string that may be changed.
unsafe fn restore(asked: Text, found: *mut c_char) -> *mut c_char {
    if is_for_pads(asked.bytes()) && !found.is_null() {
        let root = gamepads::root();
        // SAFETY: the caller's promise, and the string only gets shorter.
        unsafe {
            let path = std::ffi::CStr::from_ptr(found).to_bytes_with_nul();
            let rest = path.strip_prefix(root.as_os_str().as_bytes()).unwrap_or(path).to_vec();
            found.copy_from(rest.as_ptr().cast(), rest.len());
        }
    }
    found
}

with_caller! {
    real, caller;

    fn access | eaccess | euidaccess(path: Text, mode: c_int) -> c_int {
        with(caller, path, real, |to| c::faccessat(libc::AT_FDCWD, to, mode, 0))
    }

    fn faccessat(folder: c_int, path: Text, mode: c_int, flags: c_int) -> c_int {
        with(caller, path, real, |to| c::faccessat(folder, to, mode, flags))
    }

    fn opendir(path: Text) -> Opaque {
        with(caller, path, real, c::opendir)
    }

    fn inotify_add_watch(watcher: c_int, path: Text, changes: u32) -> c_int {
        with(caller, path, real, |to| c::inotify_add_watch(watcher, to, changes))
    }

    fn readlink | __readlink_chk(path: Text, out: Opaque, room: usize, whole_room: usize) -> isize {
        // SAFETY: these are the call's own arguments.
        with(caller, path, real, |to| unsafe { c::readlinkat(libc::AT_FDCWD, to, out, room) })
    }

    fn readlinkat(folder: c_int, path: Text, out: Opaque, room: usize) -> isize {
        // SAFETY: these are the call's own arguments.
        with(caller, path, real, |to| unsafe { c::readlinkat(folder, to, out, room) })
    }

    fn realpath | __realpath_chk(path: Text, out: *mut c_char, room: usize) -> *mut c_char {
        // SAFETY: these are the call's own arguments, and its result is the caller's string.
        with(caller, path, real, |to| unsafe { restore(path, c::realpath(to, out)) })
    }

    fn scandir | scandir64(path: Text, out: Opaque, filter: Opaque, order: Opaque) -> c_int {
        // SAFETY: these are the call's own arguments.
        with(caller, path, real, |to| unsafe { c::scandir(to, out, filter, order) })
    }

    fn glob | glob64(pattern: Text, flags: c_int, on_error: Opaque, out: *mut libc::glob_t) -> c_int {
        // SAFETY: these are the call's own arguments, and on success it has filled the list in.
        with(caller, pattern, real, |to| unsafe {
            let error = c::glob(to, flags, on_error, out);
            if error == 0 {
                for &found in super::items((*out).gl_pathv, (*out).gl_offs + (*out).gl_pathc) {
                    restore(pattern, found);
                }
            }
            error
        })
    }
}

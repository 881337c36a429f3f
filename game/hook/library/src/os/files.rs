//! Keeping a game to its private home, and from the system's randomness and devices, as it opens
//! files.

use super::entropy::open_device;
use super::{Caller, Opaque, Out, Text, fail, gamepads, has_private_devices, is_game, paths};
use libc::{AT_FDCWD, EACCES, ENOENT, FILE, mode_t, passwd, uid_t};
use std::ffi::{c_int, c_long};
use std::ptr;

/// Scores that all players share. What a recording wrote there, its replay would find.
const SHARED_STATE: [&[u8]; 2] = [b"/var/games/", b"/var/lib/games/"];

fn is_shared_state(path: Text) -> bool {
    SHARED_STATE.iter().any(|folder| path.bytes().starts_with(folder))
}

mod c {
    use super::{FILE, Text, c_int, c_long, mode_t};

    functions! {
        crate::os::next;
        safe fn openat(folder: c_int, path: Text, flags: c_int, mode: mode_t) -> c_int;
        safe fn fopen(path: Text, mode: Text) -> *mut FILE;
        unsafe fn syscall(
            number: c_long, a: usize, b: usize, c: usize, d: usize, e: usize, f: usize,
        ) -> c_long;
    }
}

fn open_file(
    caller: Caller,
    (folder, path, flags, mode): (c_int, Text, c_int, mode_t),
    real: impl FnOnce() -> c_int,
) -> c_int {
    let open = || paths::with(caller, path, real, |to| c::openat(folder, to, flags, mode));
    if !is_game(caller) {
        return open();
    }
    if flags & libc::O_ACCMODE != libc::O_RDONLY && is_shared_state(path) {
        return fail(EACCES);
    }
    let file = open_device(path.bytes()).unwrap_or_else(open);
    if may_keep(file) {
        return file;
    }
    // SAFETY: the game has not seen the descriptor.
    unsafe { libc::close(file) };
    fail(ENOENT)
}

/// The first rules did not look at what is opened this way.
fn open_in_folder(
    caller: Caller,
    arguments: (c_int, Text, c_int, mode_t),
    real: impl FnOnce() -> c_int,
) -> c_int {
    if has_private_devices() { open_file(caller, arguments, real) } else { real() }
}

fn open_stream(
    caller: Caller,
    path: Text,
    mode: Text,
    real: impl FnOnce() -> *mut FILE,
) -> *mut FILE {
    let open = || paths::with(caller, path, real, |to| c::fopen(to, mode));
    if !is_game(caller) {
        return open();
    }
    if mode.bytes().iter().any(|letter| b"wa+".contains(letter)) && is_shared_state(path) {
        fail(EACCES);
        return ptr::null_mut();
    }
    // SAFETY: the descriptor and the stream are new, and the mode is a C string.
    unsafe {
        if let Some((mode, device)) = mode.get().zip(open_device(path.bytes())) {
            return libc::fdopen(device, mode.as_ptr());
        }
        let stream = open();
        if stream.is_null() || may_keep(libc::fileno(stream)) {
            return stream;
        }
        libc::fclose(stream);
    }
    fail(ENOENT);
    ptr::null_mut()
}

fn may_keep(file: c_int) -> bool {
    file < 0 || !has_private_devices() || gamepads::adopt(file)
}

/// Which argument of a system call is a path that may be redirected.
fn path_argument(number: c_long) -> Option<usize> {
    use libc::{SYS_access, SYS_faccessat, SYS_inotify_add_watch, SYS_open, SYS_openat};
    use libc::{SYS_newfstatat, SYS_readlink, SYS_readlinkat, SYS_stat, SYS_statx};
    let second = [SYS_openat, SYS_faccessat, SYS_readlinkat, SYS_newfstatat, SYS_statx];
    let is_second = second.contains(&number) || number == SYS_inotify_add_watch;
    let is_first = [SYS_open, SYS_access, SYS_readlink, SYS_stat].contains(&number);
    (is_first || is_second).then_some(is_second.into())
}

pub fn takes_path(number: c_long) -> bool {
    path_argument(number).is_some()
}

/// Makes such a call for a game that does not go by libc's function for it.
///
/// # Safety
/// The arguments are valid for that call.
pub unsafe fn call_with_path(number: c_long, mut arguments: [usize; 6]) -> c_long {
    let (at, caller) = (path_argument(number).unwrap_or(0), Caller::GAME);
    // SAFETY: the caller's promise. Only the path changes, to another C string.
    unsafe {
        let path = std::mem::transmute::<usize, Text>(arguments[at]);
        let to = paths::redirect(caller, path);
        arguments[at] = to.as_ref().map_or(arguments[at], |to| to.as_ptr().expose_provenance());
        let [a, b, c, d, e, f] = arguments;
        let result = c::syscall(number, a, b, c, d, e, f);
        if ![libc::SYS_open, libc::SYS_openat].contains(&number) || may_keep(result as c_int) {
            return result;
        }
        libc::close(result as c_int);
    }
    fail(ENOENT).into()
}

/// Some games look for the home in the list of users, and not in `HOME`.
fn rehome(account: Option<&'static mut passwd>) -> Option<&'static mut passwd> {
    // SAFETY: the name is a C string.
    let (home, user) = unsafe { (libc::getenv(c"HOME".as_ptr()), libc::getuid()) };
    let account = account?;
    if account.pw_uid == user && !home.is_null() {
        account.pw_dir = home;
    }
    Some(account)
}

type Found<'a> = Out<'a, Option<&'static mut passwd>>;

fn rehome_found(found: Found, real: impl FnOnce() -> c_int) -> c_int {
    let error = real();
    // SAFETY: libc has set it, to the account or to null.
    found.set(rehome(unsafe { found.get() }.flatten()));
    error
}

with_caller! {
    real, caller;

    fn open | open64(path: Text, flags: c_int, mode: mode_t) -> c_int {
        open_file(caller, (AT_FDCWD, path, flags, mode), real)
    }

    fn __open_2 | __open64_2(path: Text, flags: c_int) -> c_int {
        open_file(caller, (AT_FDCWD, path, flags, 0), real)
    }

    fn openat | openat64(folder: c_int, path: Text, flags: c_int, mode: mode_t) -> c_int {
        open_in_folder(caller, (folder, path, flags, mode), real)
    }

    fn __openat_2 | __openat64_2(folder: c_int, path: Text, flags: c_int) -> c_int {
        open_in_folder(caller, (folder, path, flags, 0), real)
    }

    fn fopen | fopen64(path: Text, mode: Text) -> *mut FILE {
        open_stream(caller, path, mode, real)
    }
}

interpose! {
    real;

    fn getpwuid(user: uid_t) -> Option<&'static mut passwd> {
        rehome(real())
    }

    fn getpwnam(name: Text) -> Option<&'static mut passwd> {
        rehome(real())
    }

    fn getpwuid_r(user: uid_t, account: Opaque, room: Opaque, size: usize, found: Found) -> c_int {
        rehome_found(found, real)
    }

    fn getpwnam_r(name: Text, account: Opaque, room: Opaque, size: usize, found: Found) -> c_int {
        rehome_found(found, real)
    }
}

//! Keeping a game to its private home, and from the system's randomness, as it opens files.

use super::entropy::open_device;
use super::{Opaque, Out, Text, fail};
use libc::{EACCES, FILE, mode_t, passwd, uid_t};
use std::ffi::c_int;
use std::ptr;

/// Scores that all players share. What a recording wrote there, its replay would find.
const SHARED_STATE: [&[u8]; 2] = [b"/var/games/", b"/var/lib/games/"];

fn is_shared_state(path: Text) -> bool {
    SHARED_STATE.iter().any(|folder| path.bytes().starts_with(folder))
}

fn open_file(path: Text, flags: c_int, real: impl FnOnce() -> c_int) -> c_int {
    if flags & libc::O_ACCMODE != libc::O_RDONLY && is_shared_state(path) {
        return fail(EACCES);
    }
    open_device(path.bytes()).unwrap_or_else(real)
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

interpose! {
    real;

    fn open | open64(path: Text, flags: c_int, mode: mode_t) -> c_int {
        open_file(path, flags, real)
    }

    fn __open_2 | __open64_2(path: Text, flags: c_int) -> c_int {
        open_file(path, flags, real)
    }

    fn fopen | fopen64(path: Text, mode: Text) -> *mut FILE {
        if mode.bytes().iter().any(|letter| b"wa+".contains(letter)) && is_shared_state(path) {
            fail(EACCES);
            return ptr::null_mut();
        }
        let Some((mode, device)) = mode.get().zip(open_device(path.bytes())) else { return real() };
        // SAFETY: the descriptor is new, and the mode is a C string.
        unsafe { libc::fdopen(device, mode.as_ptr()) }
    }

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

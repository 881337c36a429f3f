//! Keeping a game to its private home, and from the system's randomness, as it opens files.

use crate::entropy::open_device;
use crate::os::{EACCES, Handle, Text, bytes_of, fail, next};
use std::ffi::c_int;

/// Scores that all players share. What a recording wrote there, its replay would find.
const SHARED_STATE: [&[u8]; 2] = [b"/var/games/", b"/var/lib/games/"];

/// The start of `struct passwd`.
#[repr(C)]
struct Account {
    name: Text,
    password: Text,
    user: u32,
    group: u32,
    full_name: Text,
    home: Text,
}

fn is_shared_state(path: &[u8]) -> bool {
    SHARED_STATE.iter().any(|folder| path.starts_with(folder))
}

/// Some games look for the home in the list of users, and not in `HOME`.
fn rehome(account: Option<&mut Account>) {
    let home = call!(next, getenv(c"HOME".as_ptr()) -> Text);
    let user = call!(next, getuid() -> u32);
    if let Some(account) = account.filter(|account| account.user == user && !home.is_null()) {
        account.home = home;
    }
}

interpose! {
    real;

    fn open | open64 | __open_2 | __open64_2(path: Text, flags: c_int, mode: u32) -> c_int {
        const WRITING: c_int = 3;
        if flags & WRITING != 0 && is_shared_state(bytes_of(path)) {
            return fail(EACCES);
        }
        open_device(bytes_of(path)).unwrap_or_else(real)
    }

    fn fopen | fopen64(path: Text, mode: Text) -> Handle {
        let writing = bytes_of(mode).iter().any(|letter| b"wa+".contains(letter));
        if writing && is_shared_state(bytes_of(path)) {
            fail(EACCES);
            return Handle::default();
        }
        let device = open_device(bytes_of(path));
        device.map_or_else(real, |file| call!(next, fdopen(file, mode) -> Handle))
    }

    fn getpwuid | getpwnam(key: usize) -> *mut Account {
        let account: *mut Account = real();
        rehome(account.as_mut());
        account
    }

    fn getpwuid_r | getpwnam_r(
        key: usize, account: Handle, room: Handle, size: usize, found: *mut *mut Account,
    ) -> c_int {
        let error = real();
        rehome((*found).as_mut());
        error
    }
}

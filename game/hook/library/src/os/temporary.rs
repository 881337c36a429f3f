//! Temporary files. libc would draw their names at random, and make them out of the hook's sight.

use super::{Caller, Text, changes, core, fail, files, is_game};
use libc::{AT_FDCWD, EEXIST, O_ACCMODE, O_CREAT, O_EXCL, O_RDWR};
use std::ffi::{CStr, c_char, c_int};
use std::{io, ptr};

const BLANK: &[u8] = b"XXXXXX";
const LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

fn is_ours(caller: Caller) -> bool {
    is_game(caller) && core().rules.pinned_world
}

/// Fills in the blank that comes before a pattern's suffix, until `make` finds the name free.
///
/// # Safety
/// The pattern is a C string that may be changed.
unsafe fn with_new_name(
    pattern: *mut c_char,
    suffix: c_int,
    make: impl Fn(Text) -> c_int,
) -> c_int {
    // SAFETY: the caller's promise.
    let name =
        unsafe { std::slice::from_raw_parts_mut(pattern.cast::<u8>(), libc::strlen(pattern) + 1) };
    let start =
        usize::try_from(suffix).ok().and_then(|it| name.len().checked_sub(it + BLANK.len() + 1));
    let Some(start) = start.filter(|&it| name[it..].starts_with(BLANK)) else {
        return fail(libc::EINVAL);
    };
    loop {
        let letters = core().entropy.bytes().map(|byte| LETTERS[usize::from(byte) % LETTERS.len()]);
        name[start..][..BLANK.len()].iter_mut().zip(letters).for_each(|(place, it)| *place = it);
        let result = make(CStr::from_bytes_with_nul(name).unwrap_or_default().into());
        if result >= 0 || io::Error::last_os_error().raw_os_error() != Some(EEXIST) {
            return result;
        }
    }
}

/// # Safety
/// As for [`with_new_name`].
unsafe fn make_file(
    caller: Caller,
    (pattern, suffix, flags): (*mut c_char, c_int, c_int),
    real: impl FnOnce() -> c_int,
) -> c_int {
    let flags = flags & !O_ACCMODE | O_RDWR | O_CREAT | O_EXCL;
    let open = |name: Text| files::open_as(caller, (AT_FDCWD, name, flags, 0o600));
    // SAFETY: the caller's promise.
    if is_ours(caller) { unsafe { with_new_name(pattern, suffix, open) } } else { real() }
}

with_caller! {
    real, caller;

    fn mkstemp | mkstemp64(pattern: *mut c_char) -> c_int {
        // SAFETY: that is the call's own pattern.
        unsafe { make_file(caller, (pattern, 0, 0), real) }
    }

    fn mkostemp | mkostemp64(pattern: *mut c_char, flags: c_int) -> c_int {
        // SAFETY: that is the call's own pattern.
        unsafe { make_file(caller, (pattern, 0, flags), real) }
    }

    fn mkstemps | mkstemps64(pattern: *mut c_char, suffix: c_int) -> c_int {
        // SAFETY: that is the call's own pattern.
        unsafe { make_file(caller, (pattern, suffix, 0), real) }
    }

    fn mkostemps | mkostemps64(pattern: *mut c_char, suffix: c_int, flags: c_int) -> c_int {
        // SAFETY: that is the call's own pattern.
        unsafe { make_file(caller, (pattern, suffix, flags), real) }
    }

    fn mkdtemp(pattern: *mut c_char) -> *mut c_char {
        if !is_ours(caller) {
            return real();
        }
        let make = |name: Text| changes::make_folder(caller, AT_FDCWD, name, 0o700);
        // SAFETY: that is the call's own pattern.
        if unsafe { with_new_name(pattern, 0, make) } == 0 { pattern } else { ptr::null_mut() }
    }
}

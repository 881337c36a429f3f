//! Keeping a game to its private files, and from the system's randomness and devices, as it opens
//! files.

use super::entropy::open_device;
use super::{Caller, Out, Text, changes, fail, file_times, gamepads, has_private_devices};
use super::{is_game, own_values, paths, private_files, status};
use libc::{AT_FDCWD, EACCES, ENOENT, FILE, O_ACCMODE, O_CREAT, O_EXCL, O_TRUNC, mode_t};
use retake_hook_core::overlay::{SHARED_STATE, Use};
use std::ffi::{c_int, c_long};
use std::mem::transmute;
use std::ptr;

/// The arguments of `openat`.
type Opening<'a> = (c_int, Text<'a>, c_int, mode_t);

/// Whether a write would change, for good, the scores that all players of this machine share.
fn is_shared_state(caller: Caller, path: Text) -> bool {
    SHARED_STATE.iter().any(|folder| path.bytes().starts_with(folder.as_bytes()))
        && private_files::overlay(caller).is_none()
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

fn use_of_flags(flags: c_int) -> Use {
    match flags {
        _ if flags & (O_CREAT | O_EXCL) == O_CREAT | O_EXCL => Use::Make,
        _ if flags & O_TRUNC != 0 => Use::Replace,
        _ if flags & (O_ACCMODE | O_CREAT) != 0 => Use::Change,
        _ if flags & libc::O_NOFOLLOW != 0 => Use::LookAtLink,
        _ => Use::Look,
    }
}

fn use_of_mode(mode: Text) -> Use {
    let letters = mode.bytes().split(|&letter| letter == b',').next().unwrap_or_default();
    match letters.first() {
        Some(b'w' | b'a') if letters.contains(&b'x') => Use::Make,
        Some(b'w') => Use::Replace,
        Some(b'r') if !letters.contains(&b'+') => Use::Look,
        _ => Use::Change,
    }
}

fn note_opened(caller: Caller, file: c_int, purpose: Use) {
    if file >= 0 && !matches!(purpose, Use::Look | Use::LookAtLink) {
        file_times::note_write(caller, file, c"".into());
    }
}

/// Opens a file as a caller's own `openat` would.
pub fn open_as(caller: Caller, opening @ (folder, path, flags, mode): Opening) -> c_int {
    open_file(caller, opening, || c::openat(folder, path, flags, mode))
}

fn open_file(
    caller: Caller,
    (folder, path, flags, mode): Opening,
    real: impl FnOnce() -> c_int,
) -> c_int {
    let purpose = use_of_flags(flags);
    own_values::before_opening(path, purpose);
    let open = || {
        let file = paths::with(caller, (folder, path, purpose), real, |to| {
            c::openat(folder, to, flags, mode)
        });
        note_opened(caller, file, purpose);
        file
    };
    if !is_game(caller) {
        return open();
    }
    if flags & O_ACCMODE != libc::O_RDONLY && is_shared_state(caller, path) {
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

/// For the calls that behaviour 1 passes straight on.
fn open_if_followed(caller: Caller, opening: Opening, real: impl FnOnce() -> c_int) -> c_int {
    let is_followed = super::game_or_its_fork().is_some_and(|core| core.rules.private_writes);
    if is_followed { open_file(caller, opening, real) } else { real() }
}

fn open_stream(
    caller: Caller,
    path: Text,
    mode: Text,
    real: impl FnOnce() -> *mut FILE,
) -> *mut FILE {
    let purpose = use_of_mode(mode);
    own_values::before_opening(path, purpose);
    let open = || {
        let stream = paths::with(caller, (AT_FDCWD, path, purpose), real, |to| c::fopen(to, mode));
        if !stream.is_null() {
            // SAFETY: the stream is open.
            note_opened(caller, unsafe { libc::fileno(stream) }, purpose);
        }
        stream
    };
    if !is_game(caller) {
        return open();
    }
    if mode.bytes().iter().any(|letter| b"wa+".contains(letter)) && is_shared_state(caller, path) {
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

pub fn takes_path(number: c_long) -> bool {
    use libc::*;
    #[rustfmt::skip]
    const CALLS: [c_long; 24] = [
        SYS_open, SYS_openat, SYS_stat, SYS_lstat, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_mkdir,
        SYS_mkdirat, SYS_unlink, SYS_rmdir, SYS_unlinkat, SYS_rename, SYS_renameat, SYS_renameat2,
        SYS_access, SYS_chdir, SYS_readlink, SYS_truncate, SYS_faccessat, SYS_faccessat2,
        SYS_readlinkat, SYS_inotify_add_watch, SYS_fchmodat,
    ];
    CALLS.contains(&number)
}

/// Makes such a call for a game that does not go by libc's function for it.
///
/// # Safety
/// The arguments are valid for that call.
pub unsafe fn call_with_path(number: c_long, arguments: [usize; 6]) -> c_long {
    use libc::*;
    let (caller, int) = (Caller::GAME, |at: usize| arguments[at] as c_int);
    // SAFETY: the caller's promise. Each arm reads the arguments as its call does, and only a path
    // changes, to another C string.
    unsafe {
        let call = |[a, b, c, d, e, f]: [usize; 6]| c::syscall(number, a, b, c, d, e, f) as c_int;
        let (real, text) =
            (|| call(arguments), |at: usize| transmute::<usize, Text>(arguments[at]));
        let out = |at: usize| transmute::<usize, Out<stat>>(arguments[at]);
        let redirect = |folder, at: usize, purpose| {
            let (to, mut arguments) =
                (paths::redirect(caller, folder, text(at), purpose), arguments);
            arguments[at] = to.as_ref().map_or(arguments[at], |to| to.as_ptr().expose_provenance());
            call(arguments)
        };
        let (here, there) = (|at| (AT_FDCWD, text(at)), |at| (int(at), text(at + 1)));
        #[allow(non_upper_case_globals)]
        c_long::from(match number {
            SYS_open => open_file(caller, (AT_FDCWD, text(0), int(1), int(2) as _), real),
            SYS_openat => open_file(caller, (int(0), text(1), int(2), int(3) as _), real),
            SYS_stat => status::describe(caller, AT_FDCWD, text(0), out(1), 0),
            SYS_lstat => status::describe(caller, AT_FDCWD, text(0), out(1), AT_SYMLINK_NOFOLLOW),
            SYS_fstat => status::describe_open(caller, int(0), out(1)),
            SYS_newfstatat => status::describe(caller, int(0), text(1), out(2), int(3)),
            SYS_statx => {
                let out = transmute::<usize, Out<statx>>(arguments[4]);
                status::describe_in_full(caller, (int(0), text(1), int(2), int(3) as _), out)
            }
            SYS_mkdir => changes::make_folder(caller, AT_FDCWD, text(0), int(1) as _),
            SYS_mkdirat => changes::make_folder(caller, int(0), text(1), int(2) as _),
            SYS_unlink => changes::remove_entry(caller, (AT_FDCWD, text(0), Some(0)), real),
            SYS_rmdir => {
                changes::remove_entry(caller, (AT_FDCWD, text(0), Some(AT_REMOVEDIR)), real)
            }
            SYS_unlinkat => changes::remove_entry(caller, (int(0), text(1), Some(int(2))), real),
            SYS_rename => changes::move_entry(caller, [here(0), here(1)], 0, real),
            SYS_renameat => changes::move_entry(caller, [there(0), there(2)], 0, real),
            SYS_renameat2 => changes::move_entry(caller, [there(0), there(2)], int(4) as _, real),
            SYS_access | SYS_chdir => redirect(AT_FDCWD, 0, Use::Look),
            SYS_readlink => redirect(AT_FDCWD, 0, Use::LookAtLink),
            SYS_truncate => redirect(AT_FDCWD, 0, Use::Change),
            SYS_faccessat | SYS_faccessat2 => redirect(int(0), 1, Use::Look),
            SYS_readlinkat => redirect(int(0), 1, Use::LookAtLink),
            SYS_inotify_add_watch => redirect(AT_FDCWD, 1, Use::Look),
            SYS_fchmodat => redirect(int(0), 1, Use::Change),
            _ => real(),
        })
    }
}

redirected! {
    fn freopen | freopen64(path: Text, mode: Text, stream: usize) -> usize = (AT_FDCWD, path, use_of_mode(mode));
}

with_caller! {
    real, caller;

    fn open | open64(path: Text, flags: c_int, mode: mode_t) -> c_int {
        open_file(caller, (AT_FDCWD, path, flags, mode), real)
    }

    fn __open_2 | __open64_2(path: Text, flags: c_int) -> c_int {
        open_file(caller, (AT_FDCWD, path, flags, 0), real)
    }

    fn creat | creat64(path: Text, mode: mode_t) -> c_int {
        open_if_followed(caller, (AT_FDCWD, path, libc::O_WRONLY | O_CREAT | O_TRUNC, mode), real)
    }

    fn openat | openat64(folder: c_int, path: Text, flags: c_int, mode: mode_t) -> c_int {
        open_if_followed(caller, (folder, path, flags, mode), real)
    }

    fn __openat_2 | __openat64_2(folder: c_int, path: Text, flags: c_int) -> c_int {
        open_if_followed(caller, (folder, path, flags, 0), real)
    }

    fn fopen | fopen64(path: Text, mode: Text) -> *mut FILE {
        open_stream(caller, path, mode, real)
    }
}

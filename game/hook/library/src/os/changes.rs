//! The calls that make, move, remove or alter a file without opening it.

use super::private_files::{absolute, overlay, quietly};
use super::{Caller, Text, fail, file_times, next, paths};
use libc::{AT_FDCWD, AT_REMOVEDIR, mode_t};
use retake_hook_core::overlay::Use::{Change, Make};
use std::ffi::{c_int, c_uint};
use std::io::{self, ErrorKind};

mod c {
    use super::{Text, c_int, mode_t, next};

    functions! {
        next;
        safe fn mkdirat(folder: c_int, path: Text, mode: mode_t) -> c_int;
        safe fn linkat(folder: c_int, path: Text, new_folder: c_int, new: Text, flags: c_int) -> c_int;
    }
}

/// What a call gives, which is made only if the layer had no business with it.
fn outcome(result: io::Result<Option<()>>, real: impl FnOnce() -> c_int) -> c_int {
    match result {
        Ok(done) => done.map_or_else(real, |()| 0),
        Err(error) => fail(error.raw_os_error().unwrap_or(match error.kind() {
            ErrorKind::NotFound => libc::ENOENT,
            ErrorKind::AlreadyExists => libc::EEXIST,
            ErrorKind::DirectoryNotEmpty => libc::ENOTEMPTY,
            ErrorKind::NotADirectory => libc::ENOTDIR,
            _ => libc::EINVAL,
        })),
    }
}

pub fn make_folder(caller: Caller, folder: c_int, path: Text, mode: mode_t) -> c_int {
    let make = |path: Text| {
        let result = c::mkdirat(folder, path, mode);
        if result == 0 {
            file_times::note_write(caller, folder, path);
        }
        result
    };
    paths::with(caller, (folder, path, Make), || make(path), make)
}

/// With no flags of `unlinkat`, it removes a file and a folder alike.
pub fn remove_entry(
    caller: Caller,
    (folder, path, flags): (c_int, Text, Option<c_int>),
    real: impl FnOnce() -> c_int,
) -> c_int {
    let Some(overlay) = overlay(caller) else { return real() };
    let is_folder = flags.map(|flags| flags & AT_REMOVEDIR != 0);
    outcome(
        quietly(|| absolute(folder, path).map_or(Ok(None), |it| overlay.remove(&it, is_folder))),
        real,
    )
}

pub fn move_entry(
    caller: Caller,
    [from, to]: [(c_int, Text); 2],
    flags: c_uint,
    real: impl FnOnce() -> c_int,
) -> c_int {
    let Some(overlay) = overlay(caller) else { return real() };
    // Not every file system can swap two files, so a game has another way.
    if flags & !libc::RENAME_NOREPLACE != 0 {
        return fail(libc::EINVAL);
    }
    let both = || absolute(from.0, from.1).zip(absolute(to.0, to.1));
    let moved = quietly(|| both().map_or(Ok(None), |it| overlay.rename(&it.0, &it.1, flags == 0)));
    outcome(moved, real)
}

fn make_link(caller: Caller, [old, new]: [(c_int, Text); 2], flags: c_int) -> c_int {
    let [from, to] =
        [(old, Change), (new, Make)].map(|(it, how)| paths::redirect(caller, it.0, it.1, how));
    let (from, to) =
        (from.as_deref().map_or(old.1, Text::from), to.as_deref().map_or(new.1, Text::from));
    c::linkat(old.0, from, new.0, to, flags)
}

redirected! {
    fn symlink(target: Text, path: Text) -> c_int = (AT_FDCWD, path, Make);
    fn symlinkat(target: Text, folder: c_int, path: Text) -> c_int = (folder, path, Make);
    fn truncate | truncate64(path: Text, length: i64) -> c_int = (AT_FDCWD, path, Change);
    fn chmod | lchmod(path: Text, mode: mode_t) -> c_int = (AT_FDCWD, path, Change);
    fn fchmodat(folder: c_int, path: Text, mode: mode_t, flags: c_int) -> c_int = (folder, path, Change);
    fn chown | lchown(path: Text, user: u32, group: u32) -> c_int = (AT_FDCWD, path, Change);
    fn fchownat(folder: c_int, path: Text, user: u32, group: u32, flags: c_int) -> c_int = (folder, path, Change);
    fn setxattr(path: Text, name: Text, value: usize, size: usize, flags: c_int) -> c_int = (AT_FDCWD, path, Change);
    fn removexattr(path: Text, name: Text) -> c_int = (AT_FDCWD, path, Change);
}

with_caller! {
    real, caller;

    fn mkdir(path: Text, mode: mode_t) -> c_int {
        make_folder(caller, AT_FDCWD, path, mode)
    }

    fn mkdirat(folder: c_int, path: Text, mode: mode_t) -> c_int {
        make_folder(caller, folder, path, mode)
    }

    fn unlink(path: Text) -> c_int {
        remove_entry(caller, (AT_FDCWD, path, Some(0)), real)
    }

    fn rmdir(path: Text) -> c_int {
        remove_entry(caller, (AT_FDCWD, path, Some(AT_REMOVEDIR)), real)
    }

    fn unlinkat(folder: c_int, path: Text, flags: c_int) -> c_int {
        remove_entry(caller, (folder, path, Some(flags)), real)
    }

    fn remove(path: Text) -> c_int {
        remove_entry(caller, (AT_FDCWD, path, None), real)
    }

    fn rename(from: Text, to: Text) -> c_int {
        move_entry(caller, [(AT_FDCWD, from), (AT_FDCWD, to)], 0, real)
    }

    fn renameat(folder: c_int, from: Text, new_folder: c_int, to: Text) -> c_int {
        move_entry(caller, [(folder, from), (new_folder, to)], 0, real)
    }

    fn renameat2(folder: c_int, from: Text, new_folder: c_int, to: Text, flags: c_uint) -> c_int {
        move_entry(caller, [(folder, from), (new_folder, to)], flags, real)
    }

    fn link(old: Text, new: Text) -> c_int {
        make_link(caller, [(AT_FDCWD, old), (AT_FDCWD, new)], 0)
    }

    fn linkat(folder: c_int, old: Text, new_folder: c_int, new: Text, flags: c_int) -> c_int {
        make_link(caller, [(folder, old), (new_folder, new)], flags)
    }
}

//! The paths that mean another file to a game than to the machine, and the calls that only look one
//! up. Those that open a file are in `files`, and those that describe one in `status`.

use super::environment::RUN_FOLDER;
use super::private_files::{self, RUN, is_for_game, overlay};
use super::{Caller, Text, core, entropy, fail, gamepads, has_private_devices, is_game, next};
use libc::{AT_FDCWD, PATH_MAX};
use retake_hook_core::overlay::Use;
use std::ffi::{CStr, CString, OsStr, c_char, c_int};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::ptr;

/// How the paths begin of the machine's sound cards, and of its pads by other ways than `/dev/input`.
#[rustfmt::skip]
const HIDDEN: &[&str] = &[
    "/dev/snd", "/dev/aload", "/dev/dsp", "/dev/audio", "/dev/mixer", "/dev/sequencer", "/dev/js",
    "/dev/hidraw", "/dev/bus/usb", "/sys/class/hidraw",
];
/// No file can have this path.
const NOWHERE: &[u8] = b"/proc/none/none";

type Room = [u8; PATH_MAX as usize];

mod c {
    use super::{Room, Text, c_char, c_int, next};

    functions! {
        next;
        unsafe fn readlinkat(folder: c_int, path: Text, out: &mut Room, room: usize) -> isize;
        safe fn realpath(path: Text, out: &mut Room) -> *mut c_char;
        unsafe fn getcwd(out: &mut Room, room: usize) -> *mut c_char;
    }
}

/// Exports stand-ins that only give their call another path. After each come the folder that its
/// path starts from, the path, and what the call does with it.
macro_rules! redirected {
    ($(fn $($name:ident)|+ ($($arguments:tt)*) -> $result:ty = $how:tt;)*) => {
        $(redirected!(@names [$($name)+] ($($arguments)*) $result, $how);)*
    };
    (@names [$($name:ident)+] $arguments:tt $result:ty, $how:tt) => {
        $(redirected!(@one $name $arguments $result, $how);)+
    };
    (@one $name:ident ($($arguments:tt)*) $result:ty, ($folder:expr, $path:ident, $purpose:expr)) => {
        with_caller!(@one real caller $name ($($arguments)*) $result {
            let Some(to) = $crate::os::paths::redirect(caller, $folder, $path, $purpose) else {
                return real();
            };
            let $path = $crate::os::Text::from(to.as_c_str());
            stand_ins!(@real $crate::os::next, $name($($arguments)*) -> $result)()
        });
    };
}

/// What is left of a path after a folder that it is in, or is.
fn below<'a>(path: &'a [u8], folder: &str) -> Option<&'a [u8]> {
    path.strip_prefix(folder.as_bytes()).filter(|rest| rest.first().is_none_or(|&it| it == b'/'))
}

/// The path that a call is to use in place of the one that it has.
pub fn redirect(caller: Caller, folder: c_int, path: Text, purpose: Use) -> Option<CString> {
    let private = || match private_files::path_for(caller, folder, path, purpose) {
        Ok(to) => to.map(|to| to.into_os_string().into_vec()),
        Err(_) => Some(NOWHERE.into()),
    };
    CString::new(special(caller, path.bytes()).or_else(private)?).ok()
}

fn special(caller: Caller, path: &[u8]) -> Option<Vec<u8>> {
    if !has_private_devices() {
        None
    } else if HIDDEN.iter().any(|it| path.starts_with(it.as_bytes())) {
        Some(NOWHERE.into())
    } else if gamepads::FOLDERS.iter().any(|it| below(path, it).is_some()) && is_game(caller) {
        Some([gamepads::root().as_os_str().as_bytes(), path].concat())
    } else if [b"/proc/self", RUN_FOLDER.as_bytes()].contains(&path) && is_game(caller) {
        // These are links, by which a game would find the true path of its home.
        Some([path, b"/."].concat())
    } else if path.starts_with(b"/proc/") {
        Some(
            [b"/proc/self", below(path, &format!("/proc/{}", entropy::games_process_id()))?]
                .concat(),
        )
    } else {
        None
    }
}

/// Makes a call with the path that is to be used.
pub fn with<T>(
    caller: Caller,
    (folder, path, purpose): (c_int, Text, Use),
    real: impl FnOnce() -> T,
    redirected: impl FnOnce(Text) -> T,
) -> T {
    redirect(caller, folder, path, purpose).map_or_else(real, |to| redirected(to.as_c_str().into()))
}

/// What a call with these flags of `fstatat` does.
pub fn look(flags: c_int) -> Use {
    if flags & libc::AT_SYMLINK_NOFOLLOW == 0 { Use::Look } else { Use::LookAtLink }
}

fn is_restored(caller: Caller) -> bool {
    is_for_game(caller) && core().rules.pinned_world
}

/// Turns a true path back into the one that the game knows.
fn restore(caller: Caller, path: &[u8]) -> Vec<u8> {
    let actual = Path::new(OsStr::from_bytes(path));
    let moved = |from: &Path, to: &str| -> Option<PathBuf> {
        Some(Path::new(to).iter().chain(actual.strip_prefix(from).ok()?).collect())
    };
    let shown = overlay(caller).and_then(|overlay| overlay.shown(actual));
    let shown = shown.or_else(|| moved(&gamepads::root_if_made()?, "/"));
    shown
        .or_else(|| moved(&RUN, RUN_FOLDER))
        .map_or(path.into(), |it| it.into_os_string().into_vec())
}

/// Hands over the path that `find` writes, in the caller's room or else in a new block.
///
/// # Safety
/// `out` is null, or has that much room.
unsafe fn give(
    caller: Caller,
    (out, room): (*mut c_char, usize),
    find: impl FnOnce(&mut Room) -> *mut c_char,
) -> *mut c_char {
    let mut found = Box::new([0; _]);
    if find(&mut found).is_null() {
        return ptr::null_mut();
    }
    let found = CStr::from_bytes_until_nul(&*found).unwrap_or_default();
    let path = [restore(caller, found.to_bytes()), vec![0]].concat();
    if path.len() > room && !(out.is_null() && room == 0) {
        fail(libc::ERANGE);
        return ptr::null_mut();
    }
    // SAFETY: the caller's promise, or the block is new and large enough.
    unsafe {
        let out = if out.is_null() { libc::malloc(path.len().max(room)).cast() } else { out };
        if !out.is_null() {
            out.copy_from(path.as_ptr().cast(), path.len());
        }
        out
    }
}

/// # Safety
/// `out` is null, or has room for any path.
unsafe fn resolve(caller: Caller, path: Text, out: *mut c_char) -> *mut c_char {
    let to = redirect(caller, AT_FDCWD, path, Use::Look);
    let path = to.as_deref().map_or(path, Text::from);
    let room = if out.is_null() { 0 } else { size_of::<Room>() };
    // SAFETY: the caller's promise.
    unsafe { give(caller, (out, room), |found| c::realpath(path, found)) }
}

/// # Safety
/// `out` has that much room.
unsafe fn read_link(caller: Caller, folder: c_int, path: Text, out: *mut u8, room: usize) -> isize {
    let to = redirect(caller, folder, path, Use::LookAtLink);
    let mut found = Box::new([0; _]);
    // SAFETY: the caller's promise, and ours has the room that it is said to.
    unsafe {
        let path = to.as_deref().map_or(path, Text::from);
        let length = c::readlinkat(folder, path, &mut found, size_of::<Room>());
        let Ok(length) = usize::try_from(length) else { return -1 };
        let target = restore(caller, &found[..length]);
        out.copy_from(target.as_ptr(), target.len().min(room));
        target.len().min(room) as isize
    }
}

redirected! {
    fn access | eaccess | euidaccess(path: Text, mode: c_int) -> c_int = (AT_FDCWD, path, Use::Look);
    fn faccessat(folder: c_int, path: Text, mode: c_int, flags: c_int) -> c_int = (folder, path, look(flags));
    fn chdir(path: Text) -> c_int = (AT_FDCWD, path, Use::Look);
    fn opendir(path: Text) -> usize = (AT_FDCWD, path, Use::Look);
    fn statfs | statfs64 | statvfs | statvfs64(path: Text, out: usize) -> c_int = (AT_FDCWD, path, Use::Look);
    fn pathconf(path: Text, name: c_int) -> i64 = (AT_FDCWD, path, Use::Look);
    fn getxattr(path: Text, name: Text, out: usize, room: usize) -> isize = (AT_FDCWD, path, Use::Look);
    fn listxattr(path: Text, out: usize, room: usize) -> isize = (AT_FDCWD, path, Use::Look);
    fn inotify_add_watch(watcher: c_int, path: Text, changes: u32) -> c_int = (AT_FDCWD, path, Use::Look);
    fn execv | execve | execvp | execvpe(path: Text, words: usize, variables: usize) -> c_int = (program_folder(path), path, Use::Look);
    fn posix_spawn | posix_spawnp(
        id: usize, path: Text, actions: usize, options: usize, words: usize, variables: usize
    ) -> c_int = (program_folder(path), path, Use::Look);
}

/// A program's bare name is looked for on the `PATH`, and in no folder of its own.
fn program_folder(path: Text) -> c_int {
    if path.bytes().contains(&b'/') { AT_FDCWD } else { -1 }
}

with_caller! {
    real, caller;

    fn readlink | __readlink_chk(path: Text, out: *mut u8, room: usize, whole_room: usize) -> isize {
        // SAFETY: these are the call's own arguments.
        if is_restored(caller) { unsafe { read_link(caller, AT_FDCWD, path, out, room) } } else { real() }
    }

    fn readlinkat | __readlinkat_chk(folder: c_int, path: Text, out: *mut u8, room: usize, whole_room: usize) -> isize {
        // SAFETY: these are the call's own arguments.
        if is_restored(caller) { unsafe { read_link(caller, folder, path, out, room) } } else { real() }
    }

    fn realpath | __realpath_chk(path: Text, out: *mut c_char, room: usize) -> *mut c_char {
        // SAFETY: these are the call's own arguments.
        if is_restored(caller) { unsafe { resolve(caller, path, out) } } else { real() }
    }

    fn canonicalize_file_name(path: Text) -> *mut c_char {
        // SAFETY: null asks for a new block.
        if is_restored(caller) { unsafe { resolve(caller, path, ptr::null_mut()) } } else { real() }
    }

    fn getcwd | __getcwd_chk(out: *mut c_char, room: usize, whole_room: usize) -> *mut c_char {
        if !is_restored(caller) {
            return real();
        }
        // SAFETY: these are the call's own arguments, and ours has the room that it is said to.
        unsafe { give(caller, (out, room), |found| c::getcwd(found, size_of::<Room>())) }
    }

    fn get_current_dir_name() -> *mut c_char {
        if !is_restored(caller) {
            return real();
        }
        // SAFETY: null asks for a new block, and ours has the room that it is said to.
        unsafe { give(caller, (ptr::null_mut(), 0), |found| c::getcwd(found, size_of::<Room>())) }
    }
}

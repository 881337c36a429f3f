//! `scandir`, `glob` and `nftw`. Inside libc they would list folders out of the hook's sight.

use super::listings::{self, Entry};
use super::private_files::is_for_game;
use super::{Caller, Opaque, Out, Text, as_game, core, fail, next, status};
use libc::{AT_FDCWD, AT_SYMLINK_NOFOLLOW, S_IFDIR, S_IFLNK, S_IFMT};
use std::collections::BTreeSet;
use std::ffi::{CString, c_char, c_int};

type Filter = unsafe extern "C" fn(*const Entry) -> c_int;
type Order = unsafe extern "C" fn(*const libc::c_void, *const libc::c_void) -> c_int;
/// `ftw`'s takes no place, which on x86-64 is called alike.
type Visit = unsafe extern "C" fn(Text, &libc::stat, c_int, &[c_int; 2]) -> c_int;

/// `glob_t`, with the functions by which `glob` can be told to look.
#[repr(C)]
pub struct Matches {
    found: [usize; 3],
    flags: c_int,
    close: unsafe extern "C" fn(*mut libc::DIR) -> c_int,
    read: unsafe extern "C" fn(*mut libc::DIR) -> *mut Entry,
    open: unsafe extern "C" fn(*const c_char) -> *mut libc::DIR,
    describe_link: unsafe extern "C" fn(Text, Out<libc::stat>) -> c_int,
    describe: unsafe extern "C" fn(Text, Out<libc::stat>) -> c_int,
}

mod c {
    use super::{Matches, Opaque, Text, c_int, next};

    functions! {
        next;
        unsafe fn glob(pattern: Text, flags: c_int, on_error: Opaque, out: *mut Matches) -> c_int;
    }
}

fn is_ours(caller: Caller) -> bool {
    is_for_game(caller) && core().rules.sorted_folders
}

/// # Safety
/// The two functions are as `scandir` takes them.
unsafe fn scan(
    (folder, path): (c_int, Text),
    out: Out<*mut *mut Entry>,
    filter: Option<Filter>,
    order: Option<Order>,
) -> c_int {
    let Some(mut entries) = listings::read_path(folder, path) else { return -1 };
    // SAFETY: the caller's promise. Each block is new and of its contents' size, for the game to free.
    unsafe {
        entries.retain(|entry| filter.is_none_or(|filter| filter(entry) != 0));
        let list = libc::calloc(entries.len().max(1), size_of::<usize>()).cast::<*mut Entry>();
        for (at, entry) in entries.iter().enumerate() {
            let copy = libc::malloc(size_of::<Entry>()).cast::<Entry>();
            if list.is_null() || copy.is_null() {
                return fail(libc::ENOMEM);
            }
            copy.write(*entry);
            list.add(at).write(copy);
        }
        if order.is_some() {
            libc::qsort(list.cast(), entries.len(), size_of::<usize>(), order);
        }
        out.set(list);
    }
    entries.len() as c_int
}

unsafe extern "C" fn open_for_glob(path: *const c_char) -> *mut libc::DIR {
    // SAFETY: `glob` passes a C string.
    as_game(|| unsafe { libc::opendir(path) })
}

extern "C" fn describe_for_glob<const FLAGS: c_int>(path: Text, out: Out<libc::stat>) -> c_int {
    status::describe(Caller::GAME, AT_FDCWD, path, out, FLAGS)
}

/// A walk through a tree, with the flags and answers of `ftw.h`.
struct Walk {
    visit: Visit,
    flags: c_int,
    seen: BTreeSet<(u64, u64)>,
}

impl Walk {
    const PHYSICAL: c_int = 1;
    const DEPTH_FIRST: c_int = 8;
    const TAKES_ACTIONS: c_int = 16;
    /// With any other flag, the walk is left to libc.
    const KNOWN: c_int = Self::PHYSICAL | Self::DEPTH_FIRST | Self::TAKES_ACTIONS;
    const SKIP_SUBTREE: c_int = 2;
    const SKIP_SIBLINGS: c_int = 3;

    fn start(path: Text, visit: Visit, flags: c_int) -> c_int {
        let mut path = path.bytes();
        while let [rest @ .., b'/'] = path
            && !rest.is_empty()
        {
            path = rest;
        }
        let mut walk = Self { visit, flags, seen: BTreeSet::new() };
        Some(walk.go(path, 0)).filter(|&it| !walk.is_skip(it)).unwrap_or(0)
    }

    fn is_skip(&self, answer: c_int) -> bool {
        self.flags & Self::TAKES_ACTIONS != 0
            && [Self::SKIP_SUBTREE, Self::SKIP_SIBLINGS].contains(&answer)
    }

    fn go(&mut self, path: &[u8], level: c_int) -> c_int {
        let [file, folder, unreadable, unknown, link, folder_after, broken_link] =
            [0, 1, 2, 3, 4, 5, 6];
        let name = CString::new(path).unwrap_or_default();
        let (name, call) = (Text::from(name.as_c_str()), self.visit);
        // SAFETY: all zeros is a status.
        let mut found: libc::stat = unsafe { std::mem::zeroed() };
        let mut describe =
            |flags| status::describe(Caller::GAME, AT_FDCWD, name, (&mut found).into(), flags) == 0;
        let exists = self.flags & Self::PHYSICAL == 0 && describe(0);
        let exists = exists || describe(AT_SYMLINK_NOFOLLOW);
        let base = path.iter().rposition(|&byte| byte == b'/').map_or(0, |at| at as c_int + 1);
        // SAFETY: the game gave the function for these arguments.
        let visit = |kind| unsafe { call(name, &found, kind, &[base, level]) };
        match found.st_mode & S_IFMT {
            _ if !exists => return if level == 0 { -1 } else { visit(unknown) },
            S_IFLNK => {
                return visit(if self.flags & Self::PHYSICAL == 0 { broken_link } else { link });
            }
            S_IFDIR if !self.seen.insert((found.st_dev, found.st_ino)) => return 0,
            S_IFDIR => {}
            _ => return visit(file),
        }
        let Some(entries) = listings::read_path(AT_FDCWD, name) else { return visit(unreadable) };
        let is_depth_first = self.flags & Self::DEPTH_FIRST != 0;
        if let Some(answer) = (!is_depth_first).then(|| visit(folder)).filter(|&it| it != 0) {
            return answer;
        }
        for name in
            entries.iter().map(listings::name_of).filter(|it| !matches!(it, &(b"." | b"..")))
        {
            match self
                .go(&[path.strip_suffix(b"/").unwrap_or(path), b"/", name].concat(), level + 1)
            {
                answer @ Self::SKIP_SIBLINGS if self.is_skip(answer) => break,
                answer if answer == 0 || self.is_skip(answer) => {}
                answer => return answer,
            }
        }
        if is_depth_first { visit(folder_after) } else { 0 }
    }
}

with_caller! {
    real, caller;

    fn scandir | scandir64(path: Text, out: Out<*mut *mut Entry>, filter: Option<Filter>, order: Option<Order>) -> c_int {
        // SAFETY: these are the call's own arguments.
        if is_ours(caller) { unsafe { scan((AT_FDCWD, path), out, filter, order) } } else { real() }
    }

    fn scandirat | scandirat64(
        folder: c_int, path: Text, out: Out<*mut *mut Entry>, filter: Option<Filter>, order: Option<Order>
    ) -> c_int {
        // SAFETY: these are the call's own arguments.
        if is_ours(caller) { unsafe { scan((folder, path), out, filter, order) } } else { real() }
    }

    fn glob | glob64(pattern: Text, flags: c_int, on_error: Opaque, out: *mut Matches) -> c_int {
        const OWN_FUNCTIONS: c_int = 1 << 9;
        if !is_ours(caller) || out.is_null() || flags & OWN_FUNCTIONS != 0 {
            return real();
        }
        // SAFETY: these are the call's own arguments, and the functions are of the kinds it takes.
        unsafe {
            ((*out).open, (*out).read, (*out).close) = (open_for_glob, libc::readdir64, libc::closedir);
            (*out).describe = describe_for_glob::<0>;
            (*out).describe_link = describe_for_glob::<AT_SYMLINK_NOFOLLOW>;
            c::glob(pattern, flags | OWN_FUNCTIONS, on_error, out)
        }
    }

    fn ftw | ftw64(path: Text, visit: Visit, descriptors: c_int) -> c_int {
        if is_ours(caller) { Walk::start(path, visit, 0) } else { real() }
    }

    fn nftw | nftw64(path: Text, visit: Visit, descriptors: c_int, flags: c_int) -> c_int {
        if is_ours(caller) && flags & !Walk::KNOWN == 0 { Walk::start(path, visit, flags) } else { real() }
    }
}

//! Listing a folder in the order of its names. Each disk has an order of its own.

use super::private_files::{is_for_game, overlay, quietly};
use super::{Caller, Opaque, Out, Text, core, files, identity, next};
use retake_hook_core::Lock;
use std::collections::BTreeMap;
use std::ffi::{OsString, c_int, c_long};
use std::fs::{self, Metadata};
use std::mem::offset_of;
use std::os::unix::fs::MetadataExt;
use std::ptr;

pub type Entry = libc::dirent64;

/// A `DIR` that is open. Only a caller can give one.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Folder(Opaque);

struct Listing {
    entries: Vec<Entry>,
    next: usize,
}

static LISTINGS: Lock<BTreeMap<Folder, Listing>> = Lock::new(BTreeMap::new());

mod c {
    use super::{Entry, Folder, c_int, next};

    functions! {
        next;
        safe fn dirfd(folder: Folder) -> c_int;
        unsafe fn fdopendir(file: c_int) -> Folder;
        unsafe fn closedir(folder: Folder) -> c_int;
        safe fn readdir64(folder: Folder) -> *const Entry;
    }
}

pub fn name_of(entry: &Entry) -> &[u8] {
    bytemuck::cast_slice(&entry.d_name).split(|&letter: &u8| letter == 0).next().unwrap_or_default()
}

fn is_dot(entry: &Entry) -> bool {
    matches!(name_of(entry), b"." | b"..")
}

/// A take, or an output on its way, is there in one run and not in the next.
fn is_retakes(name: &[u8]) -> bool {
    name.starts_with(b".retake-") || name.ends_with(b".take")
}

fn entry_of((name, status): (OsString, Metadata)) -> Entry {
    const TYPE_SHIFT: u32 = 12;
    let mut d_name = [0; 256];
    d_name.iter_mut().zip(name.as_encoded_bytes()).for_each(|(place, &it)| *place = it as _);
    let (d_reclen, d_type) = (size_of::<Entry>() as u16, (status.mode() >> TYPE_SHIFT) as u8);
    Entry { d_ino: status.ino(), d_off: 0, d_reclen, d_type, d_name }
}

/// All of a folder, as the game has it.
pub fn read_path(folder: c_int, path: Text) -> Option<Vec<Entry>> {
    let flags = libc::O_RDONLY | libc::O_DIRECTORY | libc::O_CLOEXEC;
    let file =
        Some(files::open_as(Caller::GAME, (folder, path, flags, 0))).filter(|&it| it >= 0)?;
    // SAFETY: the descriptor is new, and the folder that takes it over is closed only here.
    unsafe {
        let folder = Some(c::fdopendir(file)).filter(|folder| !folder.0.is_null())?;
        let entries = read_all(Caller::GAME, folder);
        c::closedir(folder);
        Some(entries)
    }
}

fn read_all(caller: Caller, folder: Folder) -> Vec<Entry> {
    let copy = |found: *const Entry| {
        // SAFETY: all zeros is an entry. One of libc's ends with its name, which is a C string.
        unsafe {
            let mut entry: Entry = std::mem::zeroed();
            let name =
                libc::strlen((&raw const (*found).d_name).cast()).min(entry.d_name.len() - 1);
            let bytes = offset_of!(Entry, d_name) + name;
            (&raw mut entry).cast::<u8>().copy_from(found.cast(), bytes);
            entry
        }
    };
    let found = std::iter::repeat_with(|| c::readdir64(folder)).take_while(|it| !it.is_null());
    let mut entries: Vec<_> = quietly(|| found.map(copy).collect());
    let path = || fs::read_link(format!("/proc/self/fd/{}", c::dirfd(folder))).ok();
    if let Some(changed) = overlay(caller).and_then(|overlay| quietly(|| overlay.list(&path()?))) {
        entries.retain(is_dot);
        entries.extend(changed.into_iter().map(entry_of));
    }
    if identity::pins_numbers() {
        entries.retain(|entry| !is_retakes(name_of(entry)));
    }
    // Programs take the first two for `.` and `..`.
    entries.sort_by_cached_key(|entry| (!is_dot(entry), name_of(entry).to_vec()));
    entries
}

fn with<T>(caller: Caller, folder: Folder, work: impl FnOnce(&mut Listing) -> T) -> Option<T> {
    (is_for_game(caller) && core().rules.sorted_folders).then(|| {
        // Reading may close other folders, which takes the lock.
        let is_new = !LISTINGS.lock().contains_key(&folder);
        let entries = if is_new { read_all(caller, folder) } else { Vec::new() };
        work(LISTINGS.lock().entry(folder).or_insert(Listing { entries, next: 0 }))
    })
}

/// It stays where it is until the folder is closed or rewound.
fn next_entry(listing: &mut Listing) -> *mut Entry {
    listing.next = listing.next.saturating_add(1);
    listing.entries.get_mut(listing.next - 1).map_or(ptr::null_mut(), ptr::from_mut)
}

with_caller! {
    real, caller;

    fn readdir | readdir64(folder: Folder) -> *mut Entry {
        with(caller, folder, next_entry).unwrap_or_else(real)
    }

    fn readdir_r | readdir64_r(folder: Folder, room: *mut Entry, found: Out<*mut Entry>) -> c_int {
        let Some(entry) = with(caller, folder, next_entry) else { return real() };
        if !entry.is_null() {
            // SAFETY: the caller has room for an entry with the longest name.
            unsafe { room.cast::<u8>().copy_from(entry.cast(), offset_of!(Entry, d_name) + 256) };
        }
        found.set(if entry.is_null() { entry } else { room });
        0
    }

    fn telldir(folder: Folder) -> c_long {
        with(caller, folder, |listing| listing.next as c_long).unwrap_or_else(real)
    }

    fn seekdir(folder: Folder, place: c_long) -> () {
        with(caller, folder, |listing| listing.next = place as usize).unwrap_or_else(real);
    }
}

/// Whoever ends a listing, another folder may get its address.
fn forget(folder: Folder) {
    if super::active().is_some() {
        LISTINGS.lock().remove(&folder);
    }
}

stand_ins! {
    #[unsafe(no_mangle)] real = next;

    fn rewinddir(folder: Folder) {
        forget(folder);
        real();
    }

    fn closedir(folder: Folder) -> c_int {
        forget(folder);
        real()
    }
}

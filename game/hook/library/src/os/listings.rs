//! Listing a folder in the order of its names. Each disk has an order of its own.

use super::{Opaque, Out, core, keeping_errno, next};
use retake_hook_core::Lock;
use std::collections::BTreeMap;
use std::ffi::{c_int, c_long};
use std::mem::offset_of;
use std::ptr;

type Entry = libc::dirent64;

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
    use super::{Entry, Folder, next};

    functions! {
        next;
        safe fn readdir64(folder: Folder) -> *const Entry;
    }
}

fn read_all(folder: Folder) -> Listing {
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
    let mut entries: Vec<_> = found.map(copy).collect();
    // Programs take the first two for `.` and `..`.
    entries.sort_by_cached_key(|entry| {
        let name = entry.d_name.map(|letter| letter as u8);
        (!name.starts_with(b".\0") && !name.starts_with(b"..\0"), name)
    });
    Listing { entries, next: 0 }
}

fn with<T>(folder: Folder, work: impl FnOnce(&mut Listing) -> T) -> Option<T> {
    let work = || work(LISTINGS.lock().entry(folder).or_insert_with(|| read_all(folder)));
    core().rules.sorted_folders.then(|| keeping_errno(work))
}

/// It stays where it is until the folder is closed or rewound.
fn next_entry(listing: &mut Listing) -> *mut Entry {
    listing.next = listing.next.saturating_add(1);
    listing.entries.get_mut(listing.next - 1).map_or(ptr::null_mut(), ptr::from_mut)
}

interpose! {
    real;

    fn readdir | readdir64(folder: Folder) -> *mut Entry {
        with(folder, next_entry).unwrap_or_else(real)
    }

    fn readdir_r | readdir64_r(folder: Folder, room: *mut Entry, found: Out<*mut Entry>) -> c_int {
        let Some(entry) = with(folder, next_entry) else { return real() };
        if !entry.is_null() {
            // SAFETY: the caller has room for an entry with the longest name.
            unsafe { room.cast::<u8>().copy_from(entry.cast(), offset_of!(Entry, d_name) + 256) };
        }
        found.set(if entry.is_null() { entry } else { room });
        0
    }

    fn telldir(folder: Folder) -> c_long {
        with(folder, |listing| listing.next as c_long).unwrap_or_else(real)
    }

    fn seekdir(folder: Folder, place: c_long) -> () {
        with(folder, |listing| listing.next = place as usize).unwrap_or_else(real);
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

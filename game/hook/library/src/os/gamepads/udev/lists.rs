//! libudev's lists of names and values.

use super::{Handle, lasting, libudev};
use crate::os::Text;
use retake_hook_core::Lock;
use std::ffi::CStr;

/// An entry's handle is its place here. Equal entries are shared, so listing again takes no room.
static ENTRIES: Lock<Vec<Entry>> = Lock::new(Vec::new());

#[derive(Clone, Copy, PartialEq)]
struct Entry {
    name: &'static CStr,
    value: Option<&'static CStr>,
    next: Handle,
}

/// The first entry of a list.
pub fn of(pairs: impl DoubleEndedIterator<Item = (String, Option<String>)>) -> Handle {
    let mut entries = ENTRIES.lock();
    pairs.rfold(Handle::default(), |next, (name, value)| {
        let entry = Entry { name: lasting(&name), value: value.as_deref().map(lasting), next };
        Handle::of(entries.iter().position(|&known| known == entry).unwrap_or_else(|| {
            entries.push(entry);
            entries.len() - 1
        }))
    })
}

fn entry(handle: Handle) -> Option<Entry> {
    let place = handle.number()?;
    ENTRIES.lock().get(place).copied()
}

stand_ins! {
    #[unsafe(no_mangle)] real = libudev;

    fn udev_list_entry_get_next(handle: Handle) -> Handle {
        entry(handle).map_or_else(real, |entry| entry.next)
    }

    fn udev_list_entry_get_name(handle: Handle) -> Text<'static> {
        entry(handle).map_or_else(real, |entry| entry.name.into())
    }

    fn udev_list_entry_get_value(handle: Handle) -> Text<'static> {
        entry(handle).map_or_else(real, |entry| entry.value.map(Text::from).unwrap_or_default())
    }

    fn udev_list_entry_get_by_name(handle: Handle, name: Text) -> Handle {
        if handle.number().is_none() {
            return real();
        }
        let mut list = std::iter::successors(Some(handle), |&it| Some(entry(it)?.next));
        list.find(|&it| entry(it).is_none_or(|it| Some(it.name) == name.get())).unwrap_or_default()
    }
}

//! libudev, for which the take's pads are the machine's only devices. The context is libudev's own.
//! All that is made from it here has a [`Handle`] that libudev never sees.

pub mod devices;
pub mod enumerations;
pub mod lists;
pub mod monitors;

pub use devices::Action;
pub use monitors::announce;

use crate::os::modules::Library;
use crate::os::{Address, Text};
use retake_hook_core::Lock;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{CStr, CString, c_int};

/// A pointer of libudev's, or a number of ours, or null.
#[repr(transparent)]
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Handle(usize);

impl Handle {
    /// No address has these bits.
    const MARK: usize = 0x7e7a << 48;

    fn of(number: usize) -> Self {
        Self(Self::MARK | number)
    }

    fn number(self) -> Option<usize> {
        (self.0 >> 48 == Self::MARK >> 48).then_some(self.0 ^ Self::MARK)
    }
}

/// Things that have a count of references.
struct Objects<T>(Lock<BTreeMap<usize, (T, u32)>>);

impl<T> Objects<T> {
    const fn new() -> Self {
        Self(Lock::new(BTreeMap::new()))
    }

    fn add(&self, object: T) -> Handle {
        let mut all = self.0.lock();
        let number = all.last_key_value().map_or(0, |last| last.0 + 1);
        all.insert(number, (object, 1));
        Handle::of(number)
    }

    fn with<R>(&self, handle: Handle, work: impl FnOnce(&mut T) -> R) -> Option<R> {
        let number = handle.number()?;
        self.0.lock().get_mut(&number).map(|known| work(&mut known.0))
    }

    /// Changes one, and succeeds as libudev does.
    fn change(&self, handle: Handle, work: impl FnOnce(&mut T)) -> Option<c_int> {
        self.with(handle, work).map(|()| 0)
    }

    fn retain(&self, handle: Handle) -> Option<Handle> {
        let number = handle.number()?;
        self.0.lock().entry(number).and_modify(|known| known.1 += 1);
        Some(handle)
    }

    fn release(&self, handle: Handle) -> Option<Handle> {
        let (number, mut all) = (handle.number()?, self.0.lock());
        all.entry(number).and_modify(|known| known.1 -= 1);
        all.retain(|_, known| known.1 > 0);
        Some(Handle::default())
    }
}

fn libudev(name: &CStr) -> Option<Address> {
    Library::named(&["libudev"])?.symbol(name)
}

/// A C string that stays. There are only so many, since each describes one of 256 pads.
fn lasting(text: &str) -> &'static CStr {
    static KNOWN: Lock<BTreeSet<&CStr>> = Lock::new(BTreeSet::new());
    let (text, mut known) = (CString::new(text).unwrap_or_default(), KNOWN.lock());
    known.get(&*text).copied().unwrap_or_else(|| {
        let text = &*Box::leak(text.into_boxed_c_str());
        known.insert(text);
        text
    })
}

fn string(text: Text) -> String {
    String::from_utf8_lossy(text.bytes()).into()
}

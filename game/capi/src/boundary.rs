//! Pointers on their way in from C, and text on its way out.

use crate::status::misuse;
use retake_sdk::Result;
use std::any::type_name;
use std::borrow::Cow;
use std::cell::{RefCell, RefMut};
use std::collections::HashMap;
use std::ffi::{CStr, CString, c_char};
use std::path::PathBuf;
use std::time::Duration;
use std::{ptr, slice};

/// A C string, or null.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text(*const c_char);

/// The first of some items, whose count comes beside it.
#[repr(transparent)]
pub struct Array<T>(*const T);

/// A struct that starts with its size.
#[repr(transparent)]
pub struct Versioned<T>(*mut T);

/// A handle that C gives up, or null.
#[repr(transparent)]
pub struct Owned<T>(*mut RefCell<T>);

/// C strings that last as long as their owner. Asking for one again does not allocate.
#[derive(Default)]
pub struct Strings(RefCell<HashMap<Box<[u8]>, CString>>);

impl Text {
    /// Text for C, which must last as long as the header promises.
    pub fn of(text: &CStr) -> Self {
        Self(text.as_ptr())
    }

    /// Null reads as empty.
    pub fn read(&self) -> Cow<'_, str> {
        self.given().map_or(Cow::Borrowed(""), CStr::to_string_lossy)
    }

    pub fn given(&self) -> Option<&CStr> {
        // SAFETY: the header requires a string to end in a zero and to last for the call.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) })
    }

    /// A path is UTF-8 too, except where the system's own paths are any bytes.
    pub fn path(&self) -> Result<PathBuf> {
        let path = self.given().ok_or_else(|| misuse("a path is null"))?;
        #[cfg(unix)]
        let path = <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(path.to_bytes());
        #[cfg(not(unix))]
        let path = path.to_str().map_err(|_| misuse("a path is not UTF-8"))?;
        Ok(path.into())
    }
}

impl Default for Text {
    fn default() -> Self {
        Self(ptr::null())
    }
}

impl<T> Array<T> {
    /// Items for C, which must last as long as the header promises.
    pub fn of(items: &[T]) -> Self {
        Self(items.as_ptr())
    }

    pub fn read(&self, count: usize) -> Result<&[T]> {
        if count == 0 {
            return Ok(&[]);
        } else if self.0.is_null() || count.saturating_mul(size_of::<T>()) > isize::MAX as usize {
            return Err(misuse(format!("an array is null, or cannot hold {count} items")));
        }
        // SAFETY: the header requires an array to hold its count and to last for the call.
        Ok(unsafe { slice::from_raw_parts(self.0, count) })
    }

    /// The same, for structs that start with their size.
    pub fn read_versioned(&self, count: usize) -> Result<&[T]> {
        (0..count)
            .try_for_each(|index| Versioned(self.0.wrapping_add(index).cast_mut()).check())?;
        self.read(count)
    }
}

impl<T> Versioned<T> {
    pub fn is_null(&self) -> bool {
        self.0.is_null()
    }

    pub fn read(&self) -> Result<&T> {
        self.check()?;
        // SAFETY: its size says that it is a whole `T`, which lasts for the call.
        Ok(unsafe { &*self.0 })
    }

    /// Fills in one that the header does not call `const`.
    pub fn write(&self, value: T) -> Result<()> {
        self.check()?;
        // SAFETY: its size says that there is room for a `T`.
        unsafe { self.0.write(value) };
        Ok(())
    }

    /// There is one version of each struct so far. The next must be larger, so a new field may not
    /// hide in the padding at the end.
    fn check(&self) -> Result<()> {
        // SAFETY: unless it is null it points to a struct of some version, and all start alike.
        let fault = match unsafe { self.0.cast::<usize>().as_ref() } {
            Some(&size) if size == size_of::<T>() => return Ok(()),
            Some(size) => format!("has the size {size}: set that to its sizeof"),
            None => "is null".into(),
        };
        let name = type_name::<T>().rsplit("::").next().unwrap_or_default();
        let words =
            name.chars().flat_map(|c| c.is_uppercase().then_some('_').into_iter().chain([c]));
        Err(misuse(format!("a retake{} {fault}", String::from_iter(words).to_lowercase())))
    }
}

impl Strings {
    pub fn get(&self, text: impl AsRef<[u8]>) -> Text {
        let (mut strings, text) = (self.0.borrow_mut(), text.as_ref());
        if let Some(known) = strings.get(text) {
            return Text::of(known);
        }
        Text::of(strings.entry(text.into()).or_insert(c_string(text)))
    }

    /// Frees them all if there are many, when none is in use.
    pub fn tidy(&mut self) {
        if self.0.get_mut().len() > 1024 {
            self.0.get_mut().clear();
        }
    }
}

pub fn present<T>(pointer: Option<T>) -> Result<T> {
    pointer.ok_or_else(|| misuse("a handle or a place for a result is null"))
}

/// A handle that calls the game back is busy until the callback has returned.
pub fn idle<T>(handle: Option<&RefCell<T>>) -> Result<RefMut<'_, T>> {
    let borrowed = present(handle)?.try_borrow_mut();
    borrowed.map_err(|_| misuse("a session or an export cannot be used from its own callback"))
}

/// Takes back a handle that calls the game back, unless it is null.
pub fn reclaim<T>(handle: Owned<T>) -> Result<Option<T>> {
    // SAFETY: unless it is null it came from `Box`, and the header forbids closing it twice.
    let Some(shared) = (unsafe { handle.0.as_ref() }) else { return Ok(None) };
    drop(idle(Some(shared))?);
    // SAFETY: as above, and no call further up the stack is using it.
    Ok(Some(unsafe { Box::from_raw(handle.0) }.into_inner()))
}

/// Less than nothing, and NaN, are no time.
pub fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX)
}

/// Text up to its first zero, which a stranger's take may have.
fn c_string(text: &[u8]) -> CString {
    CString::new(text.split(|&byte| byte == 0).next().unwrap_or_default()).unwrap_or_default()
}

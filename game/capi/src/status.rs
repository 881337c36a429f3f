//! Errors and panics, as C sees them. Whatever can fail runs inside one of these functions.

use crate::boundary::{Strings, Text};
use crate::desync::Desync;
use retake_sdk::{Error, Result};
use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;

pub type Status = i32;

const DONE: Status = 0;
const INTERNAL: Status = -10;

struct Failure {
    status: Status,
    message: Text,
    desync: Option<Desync>,
    /// What the others point into.
    _strings: Strings,
}

thread_local! {
    static LAST: RefCell<Option<Box<Failure>>> = const { RefCell::new(None) };
    /// A failure of a function that had no way to say so.
    static UNREPORTED: Cell<Option<Box<Failure>>> = const { Cell::new(None) };
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_error() -> Text {
    of_last(|failure| Some(failure.message)).unwrap_or(Text::of(c""))
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_error_desync() -> *const Desync {
    of_last(|failure| failure.desync.as_ref().map(ptr::from_ref)).unwrap_or_default()
}

/// For a function that runs the game: `true` is "more", and `false` "done". It also reports the
/// first failure of a [`quiet`] function since the last time.
pub fn progress(call: impl FnOnce() -> Result<bool>) -> Status {
    let outcome = contain(call);
    let earlier = UNREPORTED.try_with(Cell::take).unwrap_or_default();
    earlier.map_or(outcome, Err).map_or_else(report, Status::from)
}

/// The same for a function that a step may call, which leaves those failures to the frame.
#[cfg(feature = "cutscene")]
pub fn more(call: impl FnOnce() -> Result<bool>) -> Status {
    contain(call).map_or_else(report, Status::from)
}

pub fn status(call: impl FnOnce() -> Result<()>) -> Status {
    contain(call).map_or_else(report, |()| DONE)
}

/// For a function that returns a handle or null.
pub fn handle<T>(call: impl FnOnce() -> Result<T>) -> Option<Box<T>> {
    contain(call).map_err(report).ok().map(Box::new)
}

/// For a function that cannot report a failure. The next that runs the game does.
pub fn quiet<T: Default>(call: impl FnOnce() -> Result<T>) -> T {
    contain(call).unwrap_or_else(|failure| {
        // While a thread ends, as in `atexit`, there is nowhere to keep it and nobody to ask.
        let _ = UNREPORTED.try_with(|first| first.set(first.take().or(Some(failure))));
        T::default()
    })
}

pub fn misuse(reason: impl Into<String>) -> Error {
    Error::Misuse(reason.into())
}

fn of_last<T>(read: impl FnOnce(&Failure) -> Option<T>) -> Option<T> {
    LAST.try_with(|last| last.borrow().as_deref().and_then(read)).ok()?
}

fn report(failure: Box<Failure>) -> Status {
    let status = failure.status;
    let _ = LAST.try_with(|last| last.replace(Some(failure)));
    status
}

fn contain<T>(call: impl FnOnce() -> Result<T>) -> Result<T, Box<Failure>> {
    let error = match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => Some(error),
        Err(_) => None,
    };
    let strings = Strings::default();
    let panicked = || "the Retake library failed: see its message on stderr".into();
    Err(Box::new(Failure {
        status: error.as_ref().map_or(INTERNAL, status_of),
        message: strings.get(error.as_ref().map_or_else(panicked, Error::to_string)),
        desync: match &error {
            Some(Error::Desync(desync)) => Some(Desync::of(desync, &strings)),
            _ => None,
        },
        _strings: strings,
    }))
}

fn status_of(error: &Error) -> Status {
    match error {
        Error::Misuse(_) => -1,
        Error::Tool(_) => -2,
        Error::File { .. } => -3,
        Error::Unreadable(_) => -4,
        Error::OtherGame(_) => -5,
        Error::OtherVersion(_) => -6,
        Error::BadState(_) => -7,
        Error::Desync(_) => -8,
        Error::Export(_) => -9,
        _ => INTERNAL,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status() {
        assert_eq!(status(|| panic!("planted")), INTERNAL);
        assert!(retake_error().read().contains("library failed"));
    }

    #[test]
    fn a_panic_in_a_function_with_no_status_fails_the_next_frame() {
        assert_eq!(quiet::<u32>(|| panic!("planted")), 0);
        assert_eq!(status(|| Ok(())), DONE);
        assert_eq!(progress(|| Ok(true)), INTERNAL);
        assert_eq!(progress(|| Ok(true)), 1);
    }
}

//! Errors and panics, as C sees them. Whatever can fail runs inside one of these functions.

use crate::boundary::{Text, c_string};
use retake_sdk::{Error, Result};
use std::cell::{Cell, RefCell};
use std::ffi::CString;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub type Status = i32;

const DONE: Status = 0;
const INTERNAL: Status = -10;

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
    /// A failure of a function that had no way to say so.
    static UNREPORTED: Cell<Option<(Status, String)>> = const { Cell::new(None) };
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_error() -> Text {
    MESSAGE.try_with(|message| Text::of(&message.borrow())).unwrap_or(Text::of(c""))
}

/// For a function that runs the game: `true` is "more", and `false` "done". It also reports the
/// first failure of a [`quiet`] function since the last time.
pub fn progress(call: impl FnOnce() -> Result<bool>) -> Status {
    let outcome = contain(call);
    let earlier = UNREPORTED.try_with(Cell::take).unwrap_or_default();
    earlier.map_or(outcome, Err).map_or_else(report, Status::from)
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

fn report((status, message): (Status, String)) -> Status {
    let _ = MESSAGE.try_with(|last| last.replace(c_string(message.as_bytes())));
    status
}

fn contain<T>(call: impl FnOnce() -> Result<T>) -> Result<T, (Status, String)> {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(outcome) => outcome.map_err(|error| (status_of(&error), error.to_string())),
        Err(_) => Err((INTERNAL, "the Retake library failed: see its message on stderr".into())),
    }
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

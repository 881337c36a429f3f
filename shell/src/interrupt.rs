//! Ctrl-C as a request, so that a tool can end its children and remove its drafts.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// The error of a job that Ctrl-C stopped.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

/// From now on Ctrl-C, SIGTERM and SIGHUP only set a flag, which the caller must look at often.
///
/// Only a command line calls this: a library leaves its program's signals alone.
pub fn catch() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        ctrlc::set_handler(|| REQUESTED.store(true, Ordering::Relaxed))
            .expect("nothing else in Retake sets a handler");
    });
}

/// Whether the user has asked to stop.
pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// Fails if the user has asked to stop.
pub fn check() -> Result<(), Interrupted> {
    if requested() { Err(Interrupted) } else { Ok(()) }
}

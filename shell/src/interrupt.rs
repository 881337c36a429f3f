//! Ctrl-C as a request, so that a tool can end its children and remove its unfinished files.
//!
//! This is for command lines. A library is handed the [`token`], and leaves signals alone.

use retake_io::{CancelToken, Cancelled};
use std::sync::{LazyLock, Once};

static TOKEN: LazyLock<CancelToken> = LazyLock::new(CancelToken::default);

/// From now on Ctrl-C, SIGTERM and SIGHUP only cancel the [`token`], which the caller must look
/// at often.
pub fn catch() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        ctrlc::set_handler(|| TOKEN.cancel()).expect("nothing else in Retake sets a handler");
    });
}

/// What a signal cancels, once it is [caught](catch).
pub fn token() -> CancelToken {
    TOKEN.clone()
}

/// Whether the user has asked to stop.
pub fn requested() -> bool {
    TOKEN.is_cancelled()
}

/// Fails if the user has asked to stop.
pub fn check() -> Result<(), Cancelled> {
    TOKEN.check()
}

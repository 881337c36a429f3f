//! Ctrl-C as a request, so that a tool can end its children and remove its unfinished files.
//!
//! This is for command lines. A library is handed the [`token`], and leaves signals alone.

use retake_io::{CancelToken, Cancelled};
use std::sync::{LazyLock, Once};

static TOKEN: LazyLock<CancelToken> = LazyLock::new(CancelToken::default);

/// From now on Ctrl-C, SIGTERM and SIGHUP only cancel the [`token`], which the caller must look
/// at often. One that is ignored, as under `nohup`, stays so.
pub fn catch() {
    static INSTALL: Once = Once::new();
    // A handler must find the token made.
    LazyLock::force(&TOKEN);
    INSTALL.call_once(install);
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn install() {
    extern "C" fn cancel(_: libc::c_int) {
        TOKEN.cancel();
    }
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        // SAFETY: zeros are a valid `sigaction`, the first call only fills it in, and the handler
        // only stores to an atomic.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &raw mut action);
            if action.sa_sigaction != libc::SIG_IGN {
                action.sa_sigaction = cancel as extern "C" fn(_) as libc::sighandler_t;
                action.sa_flags = libc::SA_RESTART;
                libc::sigaction(signal, &raw const action, std::ptr::null_mut());
            }
        }
    }
}

#[cfg(not(unix))]
fn install() {
    ctrlc::set_handler(|| TOKEN.cancel()).expect("nothing else in Retake sets a handler");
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

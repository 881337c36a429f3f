//! All that an export asks of the operating system, beyond what `mux` does.

/// Makes a write to an ffmpeg that has died an error. A Rust program starts out that way, but a C
/// program would be killed. A handler of the game's own stays.
#[cfg(unix)]
#[allow(unsafe_code)]
pub fn survive_closed_pipes() {
    // SAFETY: zeros are a valid `sigaction`, the first call only fills it in, and the second
    // installs no code.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGPIPE, std::ptr::null(), &raw mut current);
        if current.sa_sigaction == libc::SIG_DFL {
            libc::signal(libc::SIGPIPE, libc::SIG_IGN);
        }
    }
}

/// Only Unix signals a closed pipe.
#[cfg(not(unix))]
pub fn survive_closed_pipes() {}

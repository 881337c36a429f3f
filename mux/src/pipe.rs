//! Pipes wide enough for pictures.

/// Lets a pipe hold a mebibyte, where the system allows it. The usual 64 KiB would put its two
/// ends to sleep a hundred times a picture.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
pub fn widen_pipe(pipe: &impl std::os::fd::AsRawFd) {
    // SAFETY: this command takes an integer and touches no memory. On anything but a pipe it fails.
    unsafe { libc::fcntl(pipe.as_raw_fd(), libc::F_SETPIPE_SZ, 1 << 20) };
}

/// Only Linux can widen a pipe that exists.
#[cfg(not(target_os = "linux"))]
pub fn widen_pipe<T>(_pipe: &T) {}

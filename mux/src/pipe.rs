//! Pipes wide enough for pictures.

use std::fs::File;
use std::io;
use std::process::Stdio;

/// A child's stdin, and the end that writes to it. A socket moves pictures in larger pieces of
/// memory than a pipe does, for two thirds of the CPU time.
#[cfg(unix)]
pub fn feeder() -> io::Result<(Stdio, File)> {
    use std::os::{fd::OwnedFd, unix::net::UnixStream};
    let (theirs, ours) = UnixStream::pair()?;
    #[cfg(target_os = "linux")]
    widen_socket(&ours);
    Ok((OwnedFd::from(theirs).into(), OwnedFd::from(ours).into()))
}

/// A child's stdin, and the end that writes to it.
#[cfg(windows)]
pub fn feeder() -> io::Result<(Stdio, File)> {
    let (theirs, ours) = io::pipe()?;
    Ok((theirs.into(), std::os::windows::io::OwnedHandle::from(ours).into()))
}

/// Lets a socket hold a picture, where the system allows it, so that its writer seldom sleeps.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn widen_socket(socket: &impl std::os::fd::AsRawFd) {
    let bytes: libc::c_int = 2 << 20;
    let (value, length) = ((&raw const bytes).cast(), size_of_val(&bytes) as libc::socklen_t);
    // SAFETY: the pointer and the length are those of a live integer, which is only read.
    unsafe {
        libc::setsockopt(socket.as_raw_fd(), libc::SOL_SOCKET, libc::SO_SNDBUF, value, length)
    };
}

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

//! What starting a browser asks of the operating system.

use std::io::{self, PipeReader, PipeWriter};
use std::process::{Child, Command};

/// Starts it with its two ends of the DevTools pipe.
#[cfg(unix)]
pub fn spawn(mut command: Command, input: PipeReader, output: PipeWriter) -> io::Result<Child> {
    use command_fds::{CommandFdExt, FdMapping};
    // Chromium refuses to start its sandbox as root.
    command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    let ends = [(input.into(), 3), (output.into(), 4)];
    let ends = ends.map(|(parent_fd, child_fd)| FdMapping { parent_fd, child_fd });
    command.fd_mappings(ends.into()).map_err(io::Error::other)?.spawn()
}

/// Starts it with its two ends of the DevTools pipe.
#[cfg(windows)]
#[allow(unsafe_code)]
pub fn spawn(mut command: Command, input: PipeReader, output: PipeWriter) -> io::Result<Child> {
    use std::os::windows::io::{AsRawHandle, RawHandle};
    const INHERIT: u32 = 1;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn SetHandleInformation(handle: RawHandle, mask: u32, flags: u32) -> i32;
    }
    let ends = [input.as_raw_handle(), output.as_raw_handle()];
    // SAFETY: both handles are open until this returns.
    if ends.iter().any(|&end| unsafe { SetHandleInformation(end, INHERIT, INHERIT) } == 0) {
        return Err(io::Error::last_os_error());
    }
    let [input, output] = ends.map(RawHandle::addr);
    command.arg(format!("--remote-debugging-io-pipes={input},{output}")).spawn()
}

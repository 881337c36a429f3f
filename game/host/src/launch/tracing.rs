//! What debugging a game asks of the operating system. Only Linux answers.
#![allow(unsafe_code)]

use std::fs;

#[cfg(target_os = "linux")]
pub use linux::*;
#[cfg(not(target_os = "linux"))]
pub use other::*;

/// Linux's letter for what a process is doing: `t` if a debugger holds it.
pub fn state(process: u32) -> Option<char> {
    status(process, "State:")?.chars().next()
}

pub fn is_traced(process: u32) -> bool {
    status(process, "TracerPid:").is_some_and(|tracer| tracer != "0")
}

/// Whether a process runs this program.
pub fn runs(process: u32, program: &str) -> bool {
    fs::read_link(format!("/proc/{process}/exe")).is_ok_and(|it| it.to_string_lossy() == program)
}

fn status(process: u32, field: &str) -> Option<String> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status.lines().find_map(|line| Some(line.strip_prefix(field)?.trim().to_owned()))
}

#[cfg(target_os = "linux")]
mod linux {
    use retake_wire::Stream;
    use std::os::fd::AsRawFd;
    use std::os::unix::process::CommandExt;
    use std::process::Command;
    use std::{mem, ptr};

    /// The process at a socket's other end.
    pub fn peer(stream: &Stream) -> Option<u32> {
        let mut peer = libc::ucred { pid: 0, uid: 0, gid: 0 };
        let (socket, mut room) = (stream.as_raw_fd(), size_of_val(&peer) as libc::socklen_t);
        // SAFETY: the answer has the room that it is said to.
        unsafe {
            let answer = (&raw mut peer).cast();
            libc::getsockopt(socket, libc::SOL_SOCKET, libc::SO_PEERCRED, answer, &raw mut room);
        }
        u32::try_from(peer.pid).ok().filter(|&process| process > 0)
    }

    /// Lets the user's debugger attach, where Yama would let only a parent.
    pub fn allow(command: &mut Command) {
        // SAFETY: this is a plain system call, which is safe between fork and exec.
        unsafe {
            command.pre_exec(|| {
                libc::prctl(libc::PR_SET_PTRACER, libc::PR_SET_PTRACER_ANY, 0u64, 0u64, 0u64);
                Ok(())
            });
        }
    }

    /// Stops a process's main thread in its debugger. Python's listens for Ctrl-C.
    pub fn interrupt(process: u32, is_python: bool) {
        let signal = if is_python { libc::SIGINT } else { libc::SIGTRAP };
        // SAFETY: this takes no pointer.
        unsafe { libc::syscall(libc::SYS_tgkill, process, process, signal) };
    }

    /// While this lasts, Ctrl-C does nothing to this process.
    pub struct CtrlCIgnored(libc::sigaction);

    impl CtrlCIgnored {
        pub fn new() -> Self {
            // SAFETY: all zeros is an action, and the old one has a place to go.
            unsafe {
                let (mut ignore, mut old) = (mem::zeroed::<libc::sigaction>(), mem::zeroed());
                ignore.sa_sigaction = libc::SIG_IGN;
                libc::sigaction(libc::SIGINT, &raw const ignore, &raw mut old);
                Self(old)
            }
        }
    }

    impl Drop for CtrlCIgnored {
        fn drop(&mut self) {
            // SAFETY: this is the action that was there before.
            unsafe { libc::sigaction(libc::SIGINT, &raw const self.0, ptr::null_mut()) };
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod other {
    pub fn peer(_: &retake_wire::Stream) -> Option<u32> {
        None
    }

    pub fn allow(_: &mut std::process::Command) {}

    pub fn interrupt(_: u32, _: bool) {}

    pub struct CtrlCIgnored;

    impl CtrlCIgnored {
        pub fn new() -> Self {
            Self
        }
    }
}

//! Having Linux stop each call that names a file, until it has been noted.
//!
//! The filter only observes: every call goes on unchanged.
#![allow(unsafe_code)]

use super::log::Use;
use libc::{c_int, c_long, seccomp_notif, seccomp_notif_resp, sock_filter};
use std::ffi::{CStr, OsStr};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{fs, io, mem, ptr};

const AUDIT_ARCH_X86_64: u32 = 0xc000_003e;
/// Has the two sides run on one core, which is several times as fast.
const SYNC_WAKE_UP: u64 = 1;
const PAGE: usize = 4096;
/// These say how the machine is, and nothing of a game.
const KERNELS_FOLDERS: [&str; 2] = ["/proc", "/sys"];

/// Where a call has its path.
#[derive(Clone, Copy)]
enum Place {
    /// In its first argument.
    First,
    /// In its second, after the descriptor of the folder that it starts from.
    Second,
    /// It has only a descriptor.
    Descriptor,
}

/// How to tell what a call does.
#[derive(Clone, Copy)]
enum Purpose {
    Is(Use),
    /// By the flags of `open` in this argument.
    Flags(usize),
}

const CALLS: [(c_long, Place, Purpose); 13] = [
    (libc::SYS_open, Place::First, Purpose::Flags(1)),
    (libc::SYS_openat, Place::Second, Purpose::Flags(2)),
    (libc::SYS_openat2, Place::Second, Purpose::Is(Use::Read)),
    (libc::SYS_execve, Place::First, Purpose::Is(Use::Read)),
    (libc::SYS_execveat, Place::Second, Purpose::Is(Use::Read)),
    (libc::SYS_access, Place::First, Purpose::Is(Use::Look)),
    (libc::SYS_faccessat, Place::Second, Purpose::Is(Use::Look)),
    (libc::SYS_faccessat2, Place::Second, Purpose::Is(Use::Look)),
    (libc::SYS_stat, Place::First, Purpose::Is(Use::Look)),
    (libc::SYS_lstat, Place::First, Purpose::Is(Use::Look)),
    (libc::SYS_newfstatat, Place::Second, Purpose::Is(Use::Look)),
    (libc::SYS_statx, Place::Second, Purpose::Is(Use::Look)),
    (libc::SYS_getdents64, Place::Descriptor, Purpose::Is(Use::List)),
];

/// Where the stopped calls are heard of. They wait until it [serves](Self::serve) them.
pub struct Listener(OwnedFd);

impl Listener {
    /// Puts the filter on the calling thread and on all that it starts, for good. It needs Linux 5.19.
    pub fn for_this_thread() -> io::Result<Self> {
        let mut filter = filter();
        let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
        let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER
            | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV
            | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        // SAFETY: the program outlives the call, and what that returns is a new descriptor.
        unsafe {
            libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1u64, 0u64, 0u64, 0u64);
            let mode = libc::SECCOMP_SET_MODE_FILTER;
            let file = libc::syscall(libc::SYS_seccomp, mode, flags, &raw const program) as c_int;
            if file < 0 {
                return Err(io::Error::last_os_error());
            }
            libc::ioctl(file, libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS, SYNC_WAKE_UP);
            Ok(Self(OwnedFd::from_raw_fd(file)))
        }
    }

    /// Tells of each call and lets it go on, until nothing is left under the filter.
    pub fn serve(self, mut note: impl FnMut(PathBuf, Use), mut missed: impl FnMut()) {
        while let Some(call) = self.next_call() {
            match describe(&call, &mut [0; PAGE]) {
                Ok(Some((path, usage))) => note(path, usage),
                Err(error) if error.raw_os_error() == Some(libc::EPERM) && is_open(&call) => {
                    missed()
                }
                // The call will fail too, or its thread has ended.
                _ => {}
            }
            let flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
            let answer = seccomp_notif_resp { id: call.id, val: 0, error: 0, flags };
            // SAFETY: the request takes such an answer.
            unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &answer) };
        }
    }

    fn next_call(&self) -> Option<seccomp_notif> {
        let fd = self.0.as_raw_fd();
        loop {
            let mut wait = libc::pollfd { fd, events: libc::POLLIN, revents: 0 };
            // SAFETY: zeros are a valid notice, and each call has room for its answer.
            unsafe {
                let mut call: seccomp_notif = mem::zeroed();
                libc::poll(&raw mut wait, 1, -1);
                if wait.revents & libc::POLLHUP != 0 {
                    return None;
                }
                let is_waiting = wait.revents & libc::POLLIN != 0;
                if is_waiting && libc::ioctl(fd, libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) == 0
                {
                    return Some(call);
                }
            }
        }
    }
}

fn filter() -> Vec<sock_filter> {
    let step = |code: u32, k, jt, jf| sock_filter { code: code as u16, jt, jf, k };
    let load = |at: usize| step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, at as u32, 0, 0);
    let jump_if = |value, yes, no| step(libc::BPF_JMP | libc::BPF_JEQ, value, yes, no);
    let count = CALLS.len() as u8;
    let mut steps = vec![
        load(mem::offset_of!(libc::seccomp_data, arch)),
        jump_if(AUDIT_ARCH_X86_64, 0, count + 1),
        load(mem::offset_of!(libc::seccomp_data, nr)),
    ];
    steps.extend((0..count).zip(CALLS).map(|(at, call)| jump_if(call.0 as u32, count - at, 0)));
    let verdicts = [libc::SECCOMP_RET_ALLOW, libc::SECCOMP_RET_USER_NOTIF];
    steps.extend(verdicts.map(|verdict| step(libc::BPF_RET, verdict, 0, 0)));
    steps
}

/// The allocator opens files in `/proc` while it holds its lock, so those are passed over before
/// anything is allocated.
fn describe(call: &seccomp_notif, room: &mut [u8; PAGE]) -> io::Result<Option<(PathBuf, Use)>> {
    let (thread, arguments) = (call.pid, call.data.args);
    let Some(&(_, place, purpose)) = CALLS.iter().find(|it| it.0 == c_long::from(call.data.nr))
    else {
        return Ok(None);
    };
    let (folder, path) = match place {
        Place::First => (libc::AT_FDCWD, read_path(thread, arguments[0], room)?),
        Place::Second => (arguments[0] as c_int, read_path(thread, arguments[1], room)?),
        Place::Descriptor => (arguments[0] as c_int, Path::new("")),
    };
    let usage = match purpose {
        Purpose::Is(usage) => usage,
        Purpose::Flags(at) => use_of_flags(arguments[at] as c_int),
    };
    let counts = |path: &Path| !KERNELS_FOLDERS.iter().any(|it| path.starts_with(it));
    // With no path, it asks about a file that it has opened.
    if !counts(path) || (path.as_os_str().is_empty() && usage == Use::Look) {
        return Ok(None);
    }
    let start = match folder {
        _ if path.is_absolute() => PathBuf::new(),
        libc::AT_FDCWD => fs::read_link(format!("/proc/{thread}/cwd"))?,
        _ => fs::read_link(format!("/proc/{thread}/fd/{folder}"))?,
    };
    let path = if path.as_os_str().is_empty() { start } else { start.join(path) };
    Ok(counts(&path).then_some((path, usage)))
}

fn use_of_flags(flags: c_int) -> Use {
    match flags & libc::O_ACCMODE {
        libc::O_RDONLY if flags & (libc::O_PATH | libc::O_DIRECTORY) != 0 => Use::Look,
        libc::O_RDONLY => Use::Read,
        libc::O_RDWR if flags & (libc::O_TRUNC | libc::O_EXCL) == 0 => Use::Update,
        _ => Use::Write,
    }
}

/// A path is at most a page long, and the page after it may not exist.
fn read_path(thread: u32, address: u64, room: &mut [u8; PAGE]) -> io::Result<&Path> {
    let part =
        |at: usize, iov_len| libc::iovec { iov_base: ptr::without_provenance_mut(at), iov_len };
    let (address, first) = (address as usize, PAGE - address as usize % PAGE);
    let theirs = [part(address, first), part(address.wrapping_add(first), PAGE - first)];
    let ours = libc::iovec { iov_base: room.as_mut_ptr().cast(), iov_len: PAGE };
    // SAFETY: our side has that much room, and Linux checks the other.
    let length = unsafe { libc::process_vm_readv(thread as _, &ours, 1, theirs.as_ptr(), 2, 0) };
    if length < 0 {
        return Err(io::Error::last_os_error());
    }
    let text = CStr::from_bytes_until_nul(room).unwrap_or_default();
    Ok(Path::new(OsStr::from_bytes(text.to_bytes())))
}

/// Whether a caller is an ordinary process of this user's. A browser's sandboxed processes close
/// themselves to all others, and read none of a game's files.
fn is_open(call: &seccomp_notif) -> bool {
    let owner = |process: &str| Some(fs::metadata(format!("/proc/{process}/mem")).ok()?.uid());
    owner(&call.pid.to_string()) == owner("self")
}

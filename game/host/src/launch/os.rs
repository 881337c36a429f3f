//! All that the host asks of the operating system.
#![allow(unsafe_code)]

#[cfg(not(unix))]
pub use other::*;
#[cfg(unix)]
pub use unix::*;

#[cfg(unix)]
mod unix {
    use retake_format::Exit;
    use std::ffi::{CStr, OsStr};
    use std::fs::{self, File};
    use std::os::unix::fs::symlink;
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::path::{Path, PathBuf};
    use std::process::{Child, Command, ExitStatus};
    use std::{env, io};
    use tempfile::TempPath;

    /// Leaves room for the scratch folder's own name within a socket's 104 bytes.
    const MAX_TEMPORARY_PATH_BYTES: usize = 70;

    /// Where scratch folders go: the user's choice, unless a socket or the loader cannot name it.
    pub fn temporary_folder() -> PathBuf {
        let usable = |folder: &PathBuf| {
            let bytes = folder.as_os_str().as_encoded_bytes();
            bytes.len() <= MAX_TEMPORARY_PATH_BYTES && !bytes.iter().any(|b| b" :,$".contains(b))
        };
        std::path::absolute(env::temp_dir()).ok().filter(usable).unwrap_or_else(|| "/tmp".into())
    }

    /// Keeps other users from a folder, and so from the sockets in it.
    pub fn make_private(folder: &Path) -> io::Result<()> {
        fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))
    }

    /// Puts a library where the loader may map it: at `path`, or in memory if that is on a `noexec`
    /// file system. Gives the name to load it by, and a file that must stay open until then.
    pub fn place_library(path: PathBuf, library: &[u8]) -> io::Result<(PathBuf, Option<File>)> {
        fs::write(&path, library)?;
        #[cfg(target_os = "linux")]
        if rustix::fs::statvfs(&path)?.f_flag.contains(rustix::fs::StatVfsMountFlags::NOEXEC) {
            use std::os::fd::AsRawFd;
            let flags = rustix::fs::MemfdFlags::CLOEXEC;
            let mut file = File::from(rustix::fs::memfd_create("hook.so", flags)?);
            io::Write::write_all(&mut file, library)?;
            let name = format!("/proc/{}/fd/{}", std::process::id(), file.as_raw_fd());
            return Ok((name.into(), Some(file)));
        }
        Ok((path, None))
    }

    /// Makes a link to a new file of zeros that never touches a disk, where the system has those.
    pub fn link_to_memory(link: &Path, length: usize) -> Option<TempPath> {
        let file = tempfile::Builder::new().prefix("retake-").tempfile_in("/dev/shm").ok()?;
        fs::write(&file, vec![0; length]).and_then(|()| symlink(&file, link)).ok()?;
        Some(file.into_temp_path())
    }

    /// Gives the game a process group, so that Ctrl-C reaches only the host, and all that the game
    /// starts can be ended. Only the host's own group may read the terminal.
    pub fn isolate(command: &mut Command, name: &OsStr, has_terminal: bool) {
        command.arg0(name);
        if !has_terminal {
            command.process_group(0);
        }
        #[cfg(target_os = "linux")]
        // SAFETY: these are plain system calls, which are safe between fork and exec.
        unsafe {
            command.pre_exec(|| {
                // Some games order things by address. A sandbox may refuse; the checks then tell.
                libc::personality(libc::ADDR_NO_RANDOMIZE as libc::c_ulong);
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
                // The loader would keep the hook out of a program that gains a group, as games
                // with system-wide scores do. This way none gains one, even behind a script.
                libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1u64, 0u64, 0u64, 0u64);
                Ok(())
            });
        }
    }

    /// Whether the game's process group has anyone left in it.
    pub fn has_survivors(child: &Child) -> bool {
        signal_group(child, 0)
    }

    /// The state of each process in the game's group, as Linux's letter for it.
    pub fn states(child: &Child) -> Vec<char> {
        let state = |entry: fs::DirEntry| {
            let status = fs::read_to_string(entry.path().join("stat")).ok()?;
            let mut fields = status.rsplit_once(')')?.1.split_whitespace();
            let (state, group) = (fields.next()?, fields.nth(1)?);
            state.chars().next().filter(|_| group.parse() == Ok(child.id()))
        };
        fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(state).collect()
    }

    /// The local time zone's name and its seconds ahead of UTC, at a time in seconds since 1970.
    pub fn time_zone(time: u64) -> Option<(String, i32)> {
        let time = time.try_into().ok()?;
        // SAFETY: all zeros is a date, and the name that libc puts in one is a C string.
        unsafe {
            let mut date: libc::tm = std::mem::zeroed();
            let is_known = !libc::localtime_r(&raw const time, &raw mut date).is_null();
            let name =
                (is_known && !date.tm_zone.is_null()).then(|| CStr::from_ptr(date.tm_zone))?;
            Some((name.to_string_lossy().into(), date.tm_gmtoff.try_into().ok()?))
        }
    }

    pub fn kill_all(child: &mut Child) {
        signal_group(child, libc::SIGKILL);
        // The game may have left its group.
        child.kill().ok();
    }

    fn signal_group(child: &Child, signal: libc::c_int) -> bool {
        // SAFETY: this takes no pointer, and the group is the one that `isolate` made.
        unsafe { libc::killpg(child.id() as libc::pid_t, signal) == 0 }
    }

    pub fn exit(status: ExitStatus) -> Exit {
        status.signal().map_or_else(|| Exit::Code(status.code().unwrap_or(-1)), Exit::Signal)
    }
}

#[cfg(not(unix))]
mod other {
    use retake_format::Exit;
    use std::ffi::OsStr;
    use std::fs::File;
    use std::path::PathBuf;
    use std::process::{Child, Command, ExitStatus};

    pub use std::env::temp_dir as temporary_folder;

    pub fn make_private(_: &std::path::Path) -> std::io::Result<()> {
        Ok(())
    }

    pub fn place_library(path: PathBuf, _: &[u8]) -> std::io::Result<(PathBuf, Option<File>)> {
        Ok((path, None))
    }

    pub fn link_to_memory(_: &std::path::Path, _: usize) -> Option<tempfile::TempPath> {
        None
    }

    pub fn isolate(command: &mut Command, _: &OsStr, _: bool) {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
    }

    pub fn has_survivors(_: &Child) -> bool {
        false
    }

    pub fn states(_: &Child) -> Vec<char> {
        Vec::new()
    }

    pub fn time_zone(_: u64) -> Option<(String, i32)> {
        None
    }

    pub fn kill_all(child: &mut Child) {
        child.kill().ok();
    }

    pub fn exit(status: ExitStatus) -> Exit {
        Exit::Code(status.code().unwrap_or(-1))
    }
}

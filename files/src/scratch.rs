//! Hidden folders for work in progress, which do not outlast their tool for long even if it is killed.
//!
//! Each holds a file that its owner keeps locked. The system unlocks that when the owner dies, and
//! the next process that works beside the folder then removes it.

use crate::os;
use retake_format::content_hash;
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

const PREFIX: &str = ".retake-";
/// Few enough that the path of a socket in the folder stays short.
const DIGITS: usize = 12;
const LOCK: &str = ".lock";
/// Another process that clears up holds a lock for a moment, so one refusal is no answer.
const ATTEMPTS: u32 = 20;
const PAUSE: Duration = Duration::from_millis(10);

/// A private folder, which is removed when this is dropped.
#[derive(Debug)]
pub struct ScratchFolder {
    path: PathBuf,
    lock: Option<File>,
}

impl ScratchFolder {
    /// Makes one in the system's temporary folder.
    pub fn new() -> io::Result<Self> {
        Self::new_in(&std::env::temp_dir())
    }

    /// Makes one in a folder.
    pub fn new_in(parent: &Path) -> io::Result<Self> {
        Self::create(parent, || RandomState::new().hash_one(()))
    }

    /// Makes the one that belongs to a file's name, beside that file. While another holds it, this
    /// fails with [`ErrorKind::ResourceBusy`].
    pub fn exclusive_to(file: &Path) -> io::Result<Self> {
        let name = file.file_name().unwrap_or_default().as_encoded_bytes();
        Self::create(file.parent().unwrap_or(file), || content_hash(name).0)
    }

    /// Its absolute path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    fn create(parent: &Path, number: impl Fn() -> u64) -> io::Result<Self> {
        let parent = path::absolute(Path::new(".").join(parent))?;
        clear_abandoned(&parent);
        for _ in 0..ATTEMPTS {
            let path = parent.join(format!("{PREFIX}{:0DIGITS$x}", number() >> (64 - 4 * DIGITS)));
            match os::create_private_folder(&path) {
                Ok(()) => match Self::lock(path, true) {
                    Ok(Some(folder)) => return Ok(folder),
                    Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                    // Someone took it for abandoned before it had its lock.
                    _ => {}
                },
                Err(error) if error.kind() == ErrorKind::AlreadyExists => remove_if_abandoned(path),
                Err(error) => return Err(error),
            }
            thread::sleep(PAUSE);
        }
        Err(ErrorKind::ResourceBusy.into())
    }

    /// Takes a folder over, unless it has an owner.
    fn lock(path: PathBuf, is_new: bool) -> io::Result<Option<Self>> {
        let lock = File::options().write(true).create(true).truncate(false).open(path.join(LOCK));
        let lock = lock.inspect_err(|_| drop(fs::remove_dir(&path)))?;
        let is_ours = match lock.try_lock() {
            // The last owner may have let go by removing it.
            Ok(()) => !os::is_removed(&lock),
            Err(TryLockError::WouldBlock) => false,
            // Where the file system has no locks, a folder is its maker's.
            Err(TryLockError::Error(_)) => is_new,
        };
        Ok(is_ours.then(|| Self { path, lock: Some(lock) }))
    }
}

impl Drop for ScratchFolder {
    /// The lock goes last, so that nothing of a next owner's is removed.
    fn drop(&mut self) {
        let entries = fs::read_dir(&self.path).into_iter().flatten().flatten();
        for entry in entries.filter(|entry| entry.file_name() != LOCK) {
            fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path())).ok();
        }
        fs::remove_file(self.path.join(LOCK)).ok();
        self.lock = None;
        fs::remove_dir(&self.path).ok();
    }
}

/// Removes what killed tools left in a folder. It may be large, so a process looks through it once.
fn clear_abandoned(parent: &Path) {
    static CLEARED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if CLEARED.lock().unwrap_or_else(PoisonError::into_inner).insert(parent.to_owned()) {
        let entries = fs::read_dir(parent).into_iter().flatten().flatten();
        entries
            .filter(|entry| is_scratch_name(&entry.file_name()))
            .for_each(|entry| remove_if_abandoned(entry.path()));
    }
}

fn remove_if_abandoned(path: PathBuf) {
    // In a shared folder, a stranger's link could lead anywhere.
    if path.symlink_metadata().is_ok_and(|found| found.is_dir() && os::is_own(&found)) {
        drop(ScratchFolder::lock(path, false));
    }
}

fn is_scratch_name(name: &OsStr) -> bool {
    let number = name.to_str().and_then(|name| name.strip_prefix(PREFIX));
    number.is_some_and(|it| it.len() == DIGITS && it.bytes().all(|digit| digit.is_ascii_hexdigit()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_has_one_writer_at_a_time() {
        let folder = tempfile::tempdir().unwrap();
        let claim = |name| ScratchFolder::exclusive_to(&folder.path().join(name));
        let (first, other) = (claim("a").unwrap(), claim("b").unwrap());
        assert_eq!(claim("a").unwrap_err().kind(), ErrorKind::ResourceBusy);
        drop((first, other));
        drop(claim("a").unwrap());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }

    #[cfg(unix)]
    #[test]
    fn only_what_has_lost_its_owner_is_cleared() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        for name in [".retake-00000000dead/part", ".retake-00000000beef", ".retake-settings/a"] {
            fs::create_dir_all(path(name)).unwrap();
        }
        std::os::unix::fs::symlink(".retake-settings", path(".retake-000000000001")).unwrap();
        let _alive = ScratchFolder::lock(path(".retake-00000000beef"), false).unwrap().unwrap();

        drop(ScratchFolder::new_in(folder.path()).unwrap());
        assert!(!path(".retake-00000000dead").exists());
        assert!(path(".retake-00000000beef").exists() && path(".retake-000000000001/a").exists());
    }
}

//! The files that a piece of work depended on, and telling whether they have changed since.

use retake_format::content_hash;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The files that were read, listed or looked for, each as it was then.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FilesRead {
    /// `None` if they could not all be seen.
    pub(crate) stamps: Option<Vec<(PathBuf, Stamp)>>,
}

impl FilesRead {
    pub(crate) fn are_unchanged(&self) -> bool {
        self.stamps.as_ref().is_some_and(|all| all.iter().all(|(path, stamp)| stamp.holds(path)))
    }
}

/// As much of a file as somebody found out. Times stand for its bytes, which may be gigabytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Stamp {
    Absent,
    Present,
    File {
        length: u64,
        modified: Option<SystemTime>,
        /// Its inode, and that one's time of change, which cannot be set back.
        inode: (u64, i64, i64),
    },
    /// A hash of the names in a folder.
    Listing(u64),
}

impl Stamp {
    pub fn of_presence(path: &Path) -> Self {
        if path.exists() { Self::Present } else { Self::Absent }
    }

    pub fn of_content(path: &Path) -> Self {
        match path.metadata() {
            Ok(file) if file.is_file() => Self::File {
                length: file.len(),
                modified: file.modified().ok(),
                inode: inode_of(&file),
            },
            Ok(_) => Self::Present,
            Err(_) => Self::Absent,
        }
    }

    /// Hidden names are left out, since editors and Retake itself come and go under those.
    pub fn of_listing(folder: &Path) -> Self {
        let Ok(entries) = fs::read_dir(folder) else { return Self::of_presence(folder) };
        let names = entries.flatten().map(|entry| entry.file_name());
        let mut names: Vec<_> = names.map(OsString::into_encoded_bytes).collect();
        names.retain(|name| !name.starts_with(b"."));
        names.sort();
        Self::Listing(content_hash(&names.join(&0)).0)
    }

    /// Whether the file is still like this.
    pub fn holds(&self, path: &Path) -> bool {
        *self
            == match self {
                Self::Absent | Self::Present => Self::of_presence(path),
                Self::File { .. } => Self::of_content(path),
                Self::Listing(_) => Self::of_listing(path),
            }
    }
}

#[cfg(unix)]
fn inode_of(file: &Metadata) -> (u64, i64, i64) {
    use std::os::unix::fs::MetadataExt;
    (file.ino(), file.ctime(), file.ctime_nsec())
}

#[cfg(not(unix))]
fn inode_of(_: &Metadata) -> (u64, i64, i64) {
    (0, 0, 0)
}

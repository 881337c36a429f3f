//! A page's saved state, which lies in the home and is copied into each private profile.

use std::path::{Path, PathBuf};
use std::{env, fs, io};
use walkdir::WalkDir;

/// The parts of a profile that hold `localStorage`, IndexedDB and a page's own files.
const PARTS: [&str; 4] = ["Local Storage", "IndexedDB", BUCKETS, "File System"];
const BUCKETS: &str = "WebStorage";

fn in_the_home() -> PathBuf {
    env::home_dir().unwrap_or_default().join(".retake-web")
}

pub fn buckets(profile: &Path) -> PathBuf {
    profile.join("Default").join(BUCKETS)
}

pub fn restore(profile: &Path) -> io::Result<()> {
    copy(&in_the_home(), &profile.join("Default"))
}

pub fn keep(profile: &Path) -> io::Result<()> {
    copy(&profile.join("Default"), &in_the_home())
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    for part in PARTS.into_iter().filter(|part| from.join(part).is_dir()) {
        // A database must not be left with files of an older state.
        if to.join(part).exists() {
            fs::remove_dir_all(to.join(part))?;
        }
        for entry in WalkDir::new(from.join(part)) {
            let entry = entry?;
            let copy = to.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
            if entry.file_type().is_dir() {
                fs::create_dir_all(copy)?;
            } else {
                fs::copy(entry.path(), copy)?;
            }
        }
    }
    Ok(())
}

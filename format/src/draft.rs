//! Writing by rename, for what runs inside a game and cannot afford `retake-shell`.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::Path;

/// Writes a file whole, or not at all.
pub fn write_whole(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let draft = path.with_file_name(format!(".retake-{:x}.part", RandomState::new().hash_one(())));
    let written = write(&mut File::create_new(&draft)?);
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}

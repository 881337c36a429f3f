//! Where the sounds that takes name by their hash are kept for a user.

use crate::{PendingFile, cache_folder, cannot_write};
use retake_format::{ContentHash, content_hash};
use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

/// Where recording leaves a sound that a game made or loaded in memory, and `mix` looks for it.
pub fn cached_sound(hash: ContentHash) -> Option<PathBuf> {
    Some(cache_folder()?.join("sounds").join(hash.to_string()))
}

/// Puts a sound's file there, unless it is there whole.
pub fn cache_sound(file: &[u8]) -> io::Result<()> {
    let path = cached_sound(content_hash(file));
    let path = path.ok_or_else(|| io::Error::other("this user has no cache folder"))?;
    if path.metadata().is_ok_and(|found| found.len() == file.len() as u64) {
        return Ok(());
    }
    fs::create_dir_all(path.with_file_name("")).map_err(cannot_write(path.display()))?;
    PendingFile::beside(&path)?.publish_with(|mut out| out.write_all(file))
}

//! Where the files that takes name by their hash are kept for a user.

use crate::ContentHash;
use std::path::PathBuf;

/// Where recording leaves a sound that a game made or loaded in memory, and `mix` looks for it.
pub fn cached_sound(hash: ContentHash) -> Option<PathBuf> {
    Some(cache()?.join("sounds").join(hash.to_string()))
}

/// Retake's folder in the user's cache.
pub fn cache() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("retake"))
}

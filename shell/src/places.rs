//! Where Retake keeps things for a user.

use retake_format::ContentHash;
use std::path::PathBuf;

/// Where recording leaves a sound that a game made or loaded in memory, and `mix` looks for it.
pub fn cached_sound(hash: ContentHash) -> Option<PathBuf> {
    Some(cache()?.join("sounds").join(hash.to_string()))
}

/// Retake's folder in the user's cache.
pub fn cache() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("retake"))
}

/// Retake's folder for what must outlast the cache.
pub fn data() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("retake"))
}

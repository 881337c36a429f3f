//! Retake's folders among the user's.

use std::path::PathBuf;

/// Retake's folder in the user's cache.
pub fn cache_folder() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("retake"))
}

/// Retake's folder for what must outlast the cache.
pub fn data_folder() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("retake"))
}

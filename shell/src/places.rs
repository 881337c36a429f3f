//! Where Retake keeps things for a user.

use std::path::PathBuf;

pub use retake_format::internal::{cache, cache_sound, cached_sound};

/// Retake's folder for what must outlast the cache.
pub fn data() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("retake"))
}

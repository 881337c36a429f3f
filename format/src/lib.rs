//! The take: a frame-indexed log of what went into a game and what came out.

pub mod stream;

pub use retake_events::*;

/// The hash by which a take knows a file.
pub fn content_hash(bytes: &[u8]) -> ContentHash {
    ContentHash(xxhash_rust::xxh64::xxh64(bytes, 0))
}

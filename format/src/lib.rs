//! The take: a frame-indexed log of what went into a game and what came out.

mod cache;
mod check;
mod held;
#[cfg(feature = "text")]
pub mod jsonl;
#[cfg(feature = "text")]
pub mod script;
pub mod stream;
mod take;

#[doc(hidden)]
pub use cache::{cache, cached_sound};
pub use check::{Desync, Difference, Digester, Verifier};
pub use held::Held;
pub use retake_events::*;
pub use take::{
    Ending, Exit, Game, Header, Summary, TakeError, TakeReader, TakeWriter, is_take, repack,
};

/// The hash by which a take knows a file.
pub fn content_hash(bytes: &[u8]) -> ContentHash {
    ContentHash(xxhash_rust::xxh64::xxh64(bytes, 0))
}

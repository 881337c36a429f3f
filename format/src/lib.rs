//! The take: a frame-indexed log of what went into a game and what came out.

mod cache;
mod check;
mod hash;
mod held;
#[cfg(feature = "text")]
pub mod jsonl;
#[cfg(feature = "text")]
pub mod script;
pub mod stream;
mod take;

pub use hash::{content_hash, file_hash};
pub use retake_events::*;
pub use take::{
    Ending, Exit, Game, Header, Summary, TakeError, TakeReader, TakeWriter, is_take, repack,
};

/// What the host and the SDK share. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::cache::{cache, cached_sound};
    pub use crate::check::{Desync, Difference, Digester, Verifier};
    pub use crate::held::Held;
}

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

#[doc(hidden)]
pub use cache::{cache, cached_sound};
pub use check::{Desync, Difference, Digester, Verifier};
pub use hash::{content_hash, file_hash};
pub use held::Held;
pub use retake_events::*;
pub use take::{
    Ending, Exit, Game, Header, Summary, TakeError, TakeReader, TakeWriter, is_take, repack,
};

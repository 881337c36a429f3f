//! Where Retake keeps things for a user, and how it writes a file so that it appears whole.
//!
//! This crate is internal to Retake. Its interface may change in any release.

mod atomic;
mod folders;
mod sound_cache;

pub use atomic::write_atomically;
pub use folders::{cache_folder, data_folder};
pub use sound_cache::{cache_sound, cached_sound};

//! Where Retake keeps things for a user, and where it keeps work in progress.
//!
//! This crate is internal to Retake. Its interface may change in any release.

mod atomic;
mod folders;
mod os;
mod scratch;
mod sound_cache;

pub use atomic::write_atomically;
pub use folders::{cache_folder, data_folder};
pub use scratch::ScratchFolder;
pub use sound_cache::{cache_sound, cached_sound};

//! Where Retake keeps things for a user, and how a file appears whole or not at all.
//!
//! This crate is internal to Retake. Its interface may change in any release.

mod folders;
mod links;
mod os;
mod pending;
mod scratch;
mod sound_cache;

pub use folders::{cache_folder, data_folder};
pub use links::follow_links;
pub use pending::PendingFile;
pub use scratch::ScratchFolder;
pub use sound_cache::{cache_sound, cached_sound};

use std::fmt::Display;
use std::io;

/// Gives an error the name of the file that was being written.
pub fn cannot_write(name: impl Display) -> impl Fn(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("cannot write {name}: {error}"))
}

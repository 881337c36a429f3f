//! Keeps what was rendered from a take, in bounded space.
//!
//! An executable's hash says nothing of a game that is made of scripts. So an [`Entry`] is found by
//! a [`Key`], which has all that is known before the game runs, and counts only while the files that
//! were [read](watch) in making it are unchanged.
//!
//! This crate is internal to Retake. Its interface may change in any release.

mod files_read;
mod key;
mod store;
#[cfg(all(test, target_os = "linux", target_arch = "x86_64"))]
mod tests;
mod watch;

pub use files_read::FilesRead;
pub use key::Key;
pub use store::{Cache, Draft, Entry};
pub use watch::watch;

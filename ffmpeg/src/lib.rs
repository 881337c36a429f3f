//! Finds ffmpeg, runs it, and hears how it went, for `mux` and `mix`.
//!
//! This crate is internal to Retake. Its interface may change in any release.

mod process;
mod program;

pub use process::{Log, Process};
pub use program::{Ffmpeg, words};

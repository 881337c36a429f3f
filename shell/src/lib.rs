//! What Retake's command lines share: exit codes, messages, progress bars and Ctrl-C. All of
//! `retake-io` is here too, so that a command line needs only this crate.
//!
//! This crate is internal to Retake. Its interface may change in any release.

mod exit;
mod flaw;
pub mod interrupt;
mod markers;
mod progress;
mod remarks;
mod take_file;

pub use exit::{Outcome, conclude, note};
pub use flaw::flaw;
pub use markers::Markers;
pub use progress::{ProgressBar, hide_progress_bars};
pub use remarks::Remarks;
pub use retake_io::*;
pub use take_file::TakeFile;

//! Recording a run and checking its replay, for the host and the SDK alike.
//!
//! A [`FrameLog`] turns what a game reports into the events that a take has for each frame. To
//! record, a [`LogWriter`] writes those; to check a replay, a [`Verifier`] compares them with the
//! take's. A [`Recorder`] is a log and a writer in one, and a [`BackgroundWriter`] keeps the disk away
//! from the game. Nothing here opens a file.
//!
//! This crate is internal to Retake. Its interface may change in any release.

mod background;
mod digester;
mod frame_log;
mod log_writer;
mod recorder;
mod statistics;
mod verifier;

pub use background::{BackgroundWriter, Backlog, Inbox};
pub use frame_log::FrameLog;
pub use log_writer::LogWriter;
pub use recorder::Recorder;
pub use verifier::Verifier;

use std::time::Duration;

/// The most that a seek has to replay, in a game that can save.
pub const SNAPSHOT_INTERVAL: Duration = Duration::from_secs(10);

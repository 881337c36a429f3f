//! Recording a run and checking its replay, for the host and the SDK alike.
//!
//! A [`FrameLog`] turns what a game reports into the events that a take has for each frame. To
//! record, a [`FrameWriter`] writes those; to check a replay, a [`Verifier`] compares them with the
//! take's. A [`Recorder`] is a log and a writer in one, and a [`WriterThread`] keeps the disk away
//! from the game. Nothing here opens a file.
//!
//! This crate is internal to Retake. Its interface may change in any release.

mod digester;
mod frame_log;
mod frame_writer;
mod recorder;
mod statistics;
mod verifier;
mod writer_thread;

pub use frame_log::FrameLog;
pub use frame_writer::FrameWriter;
pub use recorder::Recorder;
pub use verifier::Verifier;
pub use writer_thread::{Backlog, Inbox, WriterThread};

use std::time::Duration;

/// The most that a seek has to replay, in a game that can save.
pub const SNAPSHOT_INTERVAL: Duration = Duration::from_secs(10);

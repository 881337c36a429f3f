//! What all of Retake's tools share: exit codes, messages, input, output by rename, progress
//! bars, sheets and Ctrl-C.
//!
//! This crate is internal to Retake. Its interface may change in any release.

mod exit;
mod input;
pub mod interrupt;
mod markers;
mod output;
pub mod places;
mod progress;
pub mod sheet;
mod svg;

pub use exit::{Outcome, conclude, note};
pub use input::{copy_take, input_name, is_standard_stream, open_input, open_seekable, read_text};
pub use markers::Markers;
pub use output::{Draft, Output, keep_apart, keep_inputs};
pub use progress::Progress;
pub use svg::svg_text;

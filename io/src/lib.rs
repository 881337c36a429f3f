//! What Retake's libraries share: inputs and outputs that may be streams, sheets, and the means to
//! cancel a job and hear of its progress.
//!
//! Games link this crate, so it leaves signals and the terminal to `retake-shell`.
//!
//! This crate is internal to Retake. Its interface may change in any release.

mod cancel;
mod input;
mod output;
mod paths;
mod progress;
pub mod sheet;
mod svg;

pub use cancel::{CancelToken, Cancelled};
pub use input::{copy_take, input_name, is_standard_stream, open_input, open_seekable, read_text};
pub use output::Output;
pub use paths::check_outputs;
pub use progress::Progress;
pub use retake_files::{PendingFile, ScratchFolder, follow_links};
pub use svg::svg_text;

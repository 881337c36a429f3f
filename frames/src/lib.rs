//! Moves raw frames fast, for `play` and `mux`: a thread that writes them, pipes that are fit for
//! them, and their conversion to and from YUV.
//!
//! This crate is internal to Retake. Its interface may change in any release.

mod buffer;
mod colour;
mod memory;
mod pipe;
mod writer;

pub use colour::{from_yuv, to_yuv};
pub use memory::{require_memory, try_resize};
pub use pipe::{ZeroCopyPipe, widen_pipe};
pub use writer::{FrameWriter, POLL_INTERVAL, WriterThread};

//! Keeps a replay's pictures and sound in step, for `play`, `retake render` and a game's own export.
//!
//! A [`MovieWriter`] is told what happens in each frame. It mixes the [`Soundtrack`], and gives both
//! to a [`Sink`]. Only the sink writes anything, and [`VideoSink`] is the one that makes a video.
//!
//! This crate is internal to Retake. Its interface may change in any release.

mod soundtrack;
mod video;
mod writer;

pub use soundtrack::Soundtrack;
pub use video::{VideoSink, video_error};
pub use writer::{MovieWriter, Sink};

//! Replays a take into raw frames (`play`), or all the way into a video (`retake render`).
//!
//! A schedule says which instants of the take make each output frame. The game draws those, a
//! compositor turns them into frames, and `retake-movie` puts those and their sound into an output.
//!
//! This crate is internal to Retake. Its interface may change in any release.

mod capture;
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod compositor;
mod debug_args;
#[doc(hidden)]
pub mod excerpts;
mod extras;
#[doc(hidden)]
pub mod job;
#[doc(hidden)]
pub mod job_args;
mod monotony;
#[doc(hidden)]
pub mod movie_args;
mod output_viewer;
#[doc(hidden)]
pub mod outputs;
mod own_size;
mod profile;
mod range_args;
#[doc(hidden)]
pub mod render;
#[doc(hidden)]
pub mod schedule;
#[doc(hidden)]
pub mod sound;
mod stills;

#[doc(hidden)]
pub use capture::Capture;

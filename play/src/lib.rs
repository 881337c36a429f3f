//! Replays a take into raw frames (`play`), or all the way into a video (`retake render`).
//!
//! A schedule says which instants of the take make each output frame. The game draws those, a
//! compositor turns them into frames, and `retake-movie` puts those and their sound into an output.
//!
//! This crate is internal to Retake. Its interface may change in any release.

mod capture;
#[doc(hidden)]
pub mod cli;
mod compositor;
mod extras;
mod job;
mod job_args;
mod monotony;
mod output_viewer;
mod outputs;
mod profile;
#[doc(hidden)]
pub mod render;
mod schedule;
mod sound;

#[doc(hidden)]
pub use capture::Capture;

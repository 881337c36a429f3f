//! Replays a take into raw frames (`play`), or all the way into a video (`retake render`).
//!
//! A schedule says which instants of the take make each output frame. The game draws those, a
//! camera turns them into frames, and a reel puts the frames and their sound into an output.
//!
//! This crate is internal to Retake. Its interface may change in any release.

mod camera;
mod capture;
#[doc(hidden)]
pub mod cli;
mod extras;
mod outputs;
mod profile;
mod reel;
#[doc(hidden)]
pub mod render;
mod schedule;
mod shot;
mod shot_args;
mod sound;

#[doc(hidden)]
pub use capture::Capture;

//! `retake edit`: renders a shot list into one video.
//!
//! The list is read and checked whole. Each take is then replayed once, into a lossless clip for
//! each shot that the cache lacks. The sound is joined next, since its loudness depends on all of
//! it, and the pictures last.
//!
//! This crate is internal to Retake. Its interface may change in any release.

mod caption;
#[doc(hidden)]
pub mod cli;
mod clip;
mod games;
mod pictures;
mod progress;
mod replays;
mod samples;
#[doc(hidden)]
pub mod shot_list;
mod shots;
mod sound;
mod sources;
mod timeline;

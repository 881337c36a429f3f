//! Retake's demo game: a racer with a software renderer, whose art and sound are all made by code.
//! It joins Retake as any other game would, through public APIs only.
//!
//! This crate is internal to Retake. Its interface may change in any release.

mod app;
mod art;
mod audio;
#[doc(hidden)]
pub mod cli;
mod draw;
mod game;
mod maths;
mod race;

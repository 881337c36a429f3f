//! The Retake SDK as a C library. `include/retake.h` is its interface and its reference.
//!
//! What C passes arrives as a reference, or as one of the pointer types in `boundary`, which only
//! C can make. The header's rules are what make those sound to read.
#![allow(unsafe_code)]

mod boundary;
mod desync;
#[cfg(feature = "export")]
mod export;
mod game;
mod replays;
#[cfg(feature = "cutscene")]
mod scene;
mod session;
mod shot;
mod sound;
mod status;
mod step;
mod takes;
mod value;

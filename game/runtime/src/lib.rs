//! Steps and draws a game that uses the SDK, with no clock, window or tool around it.
//!
//! `retake-sdk` re-exports the types that a game meets, such as [`Game`], [`Step`] and [`Shot`],
//! and those are stable. The rest is what the SDK's session, the video export, the testkit and
//! `cutscene` drive a game with: a [`Simulation`] steps it, a [`Renderer`] has it draw, and a
//! [`Replay`] takes it through a take.
//!
//! This crate is internal to Retake. Its interface may change in any release.

mod cue;
mod devices;
mod error;
mod game;
mod manifest;
mod random;
mod replay;
mod setup;
mod shot;
mod simulation;
mod sound_event;
mod step;
mod take;
mod value;

pub use cue::Cue;
pub use devices::Devices;
pub use error::{Error, Result, cannot_save, in_file};
pub use game::Game;
pub use manifest::Manifest;
pub use random::Random;
pub use replay::{Replay, SavedGame, catch_panic};
pub use setup::Setup;
pub use shot::{Cost, PictureSink, Renderer, Shot};
pub use simulation::Simulation;
pub use sound_event::SoundEvent;
pub use step::Step;
pub use take::{Take, Values};
pub use value::{FromValue, ToValue};

use retake_format::{
    Action, Channels, Desync, Event, Frame, Millis, Name, NamedValue, Picture, Rate, SampleRate,
    Size, SoundChange, SoundStart, SoundStop, Value, Voice,
};

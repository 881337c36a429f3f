//! What a game links to be recorded and replayed by Retake.
//!
//! A game implements [`Game`], declares its names in a [`Setup`], and calls [`Session::frame`] from
//! its own loop. With no tool around it, that is one step of the time that passed and one draw.
//! Under `rec` and `play` the steps are fixed, and the seed and the input come through the take.
//! The game can also [record](Session::start_recording), [list](Take::list) and
//! [watch](Session::watch) takes by itself.
//!
//! ```
//! use retake_sdk::{Channels, Game, Picture, Session, Setup, Shot, Size, Step};
//! use std::time::Duration;
//!
//! struct Lamp(f32);
//!
//! impl Game for Lamp {
//!     fn step(&mut self, step: &mut Step) {
//!         self.0 += step.axis("dial") * step.dt();
//!         step.state("glow", self.0);
//!     }
//!
//!     fn draw(&mut self, shot: &mut Shot) {
//!         let pixel = [(self.0 * 255.0) as u8; 3];
//!         shot.submit(Picture::new(&pixel, Size::new(1, 1), Channels::Rgb));
//!     }
//! }
//!
//! let mut session = Session::join(Setup::new("lamp", "1").axes(["dial"]))?;
//! let mut lamp = Lamp(0.0);
//! while lamp.0 < 1.0 && session.frame(&mut lamp, Duration::from_millis(20))? {
//!     session.set_axis("dial", 0.5);
//! }
//! # Ok::<(), retake_sdk::Error>(())
//! ```

mod cue;
mod error;
mod game;
mod os;
mod random;
mod replay;
mod run;
mod session;
mod setup;
mod shot;
mod sound_event;
mod step;
mod take;
#[cfg(test)]
mod tests;
mod value;

pub use cue::Cue;
pub use error::{Error, Result};
pub use game::Game;
pub use random::Random;
pub use retake_format::{
    Action, Aspect, Channels, ContentHash, Desync, Difference, Event, Frame, Millis, Name,
    NamedValue, ParseError, Picture, Rate, SampleRate, Size, SoundChange, SoundStart, SoundStop,
    Value, Voice,
};
pub use session::{Playback, Session};
pub use setup::Setup;
pub use shot::{Cost, Shot};
pub use sound_event::SoundEvent;
pub use step::Step;
pub use take::{Take, Values};
pub use value::{FromValue, ToValue};

/// What the SDK's optional parts drive a game with. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::replay::{Bookmark, Replay, guard};
    pub use crate::run::Run;
    pub use crate::session::Log;
    pub use crate::setup::{controls, read_sound};
    pub use crate::shot::{Camera, Film};
    pub use retake_wire::Report;
}

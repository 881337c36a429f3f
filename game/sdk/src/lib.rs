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

mod os;
mod session;
#[cfg(test)]
mod tests;

pub use retake_format::{
    Action, Aspect, Channels, ContentHash, Desync, Difference, Event, Frame, Millis, Name,
    NamedValue, ParseError, Picture, Rate, SampleRate, Size, SoundChange, SoundStart, SoundStop,
    Value, Voice,
};
pub use retake_runtime::{
    Cost, Cue, Error, FromValue, Game, Random, Result, Setup, Shot, SoundEvent, Step, Take,
    ToValue, Values,
};
pub use session::{Playback, Session};

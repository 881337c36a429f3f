//! Renders the sound events of a take, offline and to the sample.
//!
//! A [`Mixer`] is fed events and pulled a slice at a time. It finds their files through
//! [`Sounds`]. It follows [`Options`], and gives interleaved stereo `f32`, which a
//! [`WavWriter`] stores.
//!
//! ```no_run
//! # use retake_format::{Event, Frame, Rate};
//! # use retake_mix::{Bits, Mixer, Options, Sounds, WavWriter};
//! # fn export(events: &[(Frame, Event)], frames: Frame) -> Result<(), Box<dyn std::error::Error>> {
//! let options = Options::new(Rate::default());
//! let mut mixer = Mixer::new(&options, &Sounds::new().with_folder("assets"))?;
//! for (frame, event) in events {
//!     mixer.event(*frame, event)?;
//! }
//! mixer.finish(frames);
//!
//! let file = std::fs::File::create("out.wav")?;
//! let mut wav = WavWriter::new(file, options.sample_rate, Bits::Int16, None)?;
//! while let Some(slice) = mixer.pull()? {
//!     wav.write(slice.samples())?;
//! }
//! wav.finish_and_rewrite()?;
//! # Ok(())
//! # }
//! ```

// Cue sheets and dry runs reach into the mixer, and only the command line has them.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod cue;
mod error;
mod limiter;
mod master;
mod mixer;
mod options;
mod oversampled;
mod resampler;
mod sinc;
mod sounds;
mod speed;
mod voice;
mod voices;
mod wav;

pub use error::{Error, Result};
pub use master::Slice;
pub use mixer::Mixer;
pub use options::Options;
#[doc(hidden)]
pub use resampler::Resampler;
pub use sounds::Sounds;
pub use speed::Speed;
pub use wav::{Bits, WavWriter};

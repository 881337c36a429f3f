//! Turns raw pictures and sound into a video, through ffmpeg.
//!
//! The video has exactly the frames that it was given, its colours are converted to BT.709 and
//! tagged so, and it appears only when it is whole.
//!
//! ```no_run
//! use retake_format::{Channels, Picture, Rate, Size, stream::StreamHeader};
//! use retake_mux::{Encoder, Options};
//!
//! # fn main() -> retake_mux::Result<()> {
//! let size = Size::new(640, 360);
//! let header = StreamHeader::new(size, Rate::default());
//! let mut encoder = Encoder::new("fade.mp4".as_ref(), &header, &Options::default())?;
//! for grey in 0..=255 {
//!     encoder.picture(Picture::new(&vec![grey; size.pixels() * 3], size, Channels::Rgb))?;
//! }
//! encoder.finish()?;
//! # Ok(())
//! # }
//! ```

mod audio_track;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod closing;
mod encoder;
mod encoding;
mod error;
mod h264;
mod options;
mod preset;
mod sound_file;

pub use closing::{Closing, Report};
pub use encoder::Encoder;
pub use error::{Error, Result};
pub use options::{Music, Options};
pub use preset::Preset;
pub use retake_io::CancelToken;

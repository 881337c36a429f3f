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

mod buffer;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod closing;
mod colour;
mod encoder;
mod error;
mod ffmpeg;
#[cfg(feature = "cli")]
mod inputs;
#[cfg(feature = "cli")]
mod job;
#[cfg(feature = "cli")]
mod join;
mod options;
mod pipe;
mod preset;
mod recipe;
mod relay;
mod sound_file;
mod soundtrack;

pub use closing::{Closing, Report};
pub use encoder::Encoder;
pub use error::{Error, Result};
pub use options::{Music, Options};
pub use preset::Preset;

/// What `play` shares with `mux`. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::colour::to_yuv;
    pub use crate::error::cause;
    #[cfg(feature = "cli")]
    pub use crate::job::mux;
    pub use crate::pipe::widen_pipe;
    pub use crate::recipe::plan;
    pub use crate::relay::{Outlet, Relay};
    pub use crate::sound_file::try_sound_files;
}

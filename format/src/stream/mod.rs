//! The frame stream: raw pictures and sound in NUT, which ffmpeg and ffplay read from a pipe.
//!
//! A stream that Retake wrote says so at its start, and ends with a mark that counts its frames.
//! A reader can therefore tell a whole stream from one that was cut off, even between two frames.

mod headers;
mod index;
mod nut;
mod reader;
#[cfg(test)]
mod tests;
mod writer;

pub use reader::{Packet, StreamReader};
pub use writer::StreamWriter;

use crate::{Rate, SampleRate, Size};
use std::io;

/// What a stream holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StreamHeader {
    /// The size of every picture.
    pub size: Size,
    /// Pictures a second.
    pub rate: Rate,
    /// What a picture's bytes mean.
    pub pixels: Pixels,
    /// The rate of its sound, if it has any: left and right in turn, as floats.
    pub sound: Option<SampleRate>,
    /// How many pictures there will be, if that is known ahead.
    pub frames: Option<u64>,
}

/// What a picture's bytes mean. Rows have no gaps, and the top one is first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pixels {
    /// Red, green, blue and alpha.
    Rgba,
    /// Three planes in BT.709's limited range, the last two at half the size, rounded up.
    Yuv420,
}

/// Why a stream cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StreamError {
    /// It does not start as a stream does.
    #[error("it is not a frame stream")]
    NotAStream,
    /// It ends before its first frame.
    #[error("the stream ends before its first frame")]
    Empty,
    /// It ends early.
    #[error(
        "the stream was cut short after {frames}{} frames",
        .expected.map(|expected| format!(" of {expected}")).unwrap_or_default()
    )]
    CutShort {
        /// The whole pictures in it.
        frames: u64,
        /// How many it announced.
        expected: Option<u64>,
    },
    /// It breaks the format's rules.
    #[error("the stream is damaged at frame {frame}: {fault}")]
    Damaged {
        /// The first picture that is lost.
        frame: u64,
        /// What is wrong.
        fault: &'static str,
    },
    /// It holds something other than raw pictures and sound.
    #[error(
        "the stream has {0}; ffmpeg makes a usable one with \
         `-c:v rawvideo -pix_fmt rgba -c:a pcm_f32le -ac 2 -f nut`"
    )]
    Unsupported(&'static str),
    /// Reading failed.
    #[error(transparent)]
    Io(io::Error),
}

impl StreamHeader {
    /// The highest rate that a stream's sound may have.
    pub const MAX_SAMPLE_RATE: SampleRate = SampleRate(768_000);

    /// RGBA pictures with no sound, and no length given ahead.
    pub const fn new(size: Size, rate: Rate) -> Self {
        Self { size, rate, pixels: Pixels::Rgba, sound: None, frames: None }
    }

    /// How many bytes each picture has.
    pub const fn picture_bytes(&self) -> usize {
        let Size { width, height } = self.size;
        match self.pixels {
            Pixels::Rgba => self.size.pixels() * 4,
            Pixels::Yuv420 => {
                self.size.pixels() + 2 * Size::new(width.div_ceil(2), height.div_ceil(2)).pixels()
            }
        }
    }
}

/// Whether bytes are the start of a stream, or as much of that as there is.
pub fn is_stream(first_bytes: &[u8]) -> bool {
    !first_bytes.is_empty() && first_bytes.iter().zip(nut::FILE_ID).all(|(a, b)| a == b)
}

//! Writing a take from front to back.

use super::chunk::{ChunkWriter, ENDING, EVENTS, HEADER};
use super::lanes::{MAX_RECORDS, Packer};
use super::{Ending, Header, TakeError, TakeReader};
use crate::{Event, Frame, Rate};
use std::io::{Read, Write};
use std::mem;

/// A chunk ends by itself at any of these, which bounds what damage costs.
const LONG_CHUNK_SECONDS: u64 = 30;
const LONG_CHUNK_FRAMES: u64 = 18_000;
const LONG_CHUNK_BYTES: usize = 4 << 20;

/// After how many frames a chunk ends by itself.
pub fn chunk_frames(rate: Rate) -> u64 {
    let frames = LONG_CHUNK_SECONDS * u64::from(rate.numerator()) / u64::from(rate.denominator());
    frames.clamp(1, LONG_CHUNK_FRAMES)
}

/// Writes a take. Left alone it makes chunks of 30 seconds, which pack well; to lose little in a crash,
/// call [`flush_before`](Self::flush_before) often, and [`repack`] the take when it is finished.
#[derive(Debug)]
pub struct TakeWriter<W> {
    chunks: ChunkWriter<W>,
    events: Packer,
    chunk_frames: u64,
    /// Where the open chunk starts.
    first: Frame,
    /// No event may come before this.
    latest: Frame,
}

impl<W: Write> TakeWriter<W> {
    /// Writes the header.
    pub fn new(out: W, header: &Header) -> Result<Self, TakeError> {
        let mut chunks = ChunkWriter::new(out)?;
        chunks.write_record(HEADER, Frame(0), header)?;
        let chunk_frames = chunk_frames(header.rate);
        Ok(Self {
            chunks,
            events: Packer::default(),
            chunk_frames,
            first: Frame(0),
            latest: Frame(0),
        })
    }

    /// Adds an event. Frames must not go backwards.
    pub fn write(&mut self, frame: Frame, event: &Event) -> Result<(), TakeError> {
        self.advance(frame)?;
        if frame.0 - self.first.0 >= self.chunk_frames
            || self.events.records() == MAX_RECORDS
            || self.events.bytes() >= LONG_CHUNK_BYTES
        {
            self.flush_before(frame)?;
        }
        self.events.push(frame, event)
    }

    /// Says that all frames before this one are whole, and writes out what has been added.
    pub fn flush_before(&mut self, frame: Frame) -> Result<(), TakeError> {
        self.advance(frame)?;
        if frame > self.first || self.events.records() > 0 {
            self.chunks.write(
                EVENTS,
                frame,
                &mem::take(&mut self.events).into_blocks(self.first),
            )?;
            self.first = frame;
        }
        Ok(())
    }

    /// Ends the take, and gives back what it was written to.
    pub fn finish(mut self, ending: &Ending) -> Result<W, TakeError> {
        self.flush_before(ending.frames)?;
        self.chunks.write_record(ENDING, ending.frames, ending)?;
        Ok(self.chunks.out)
    }

    /// Leaves the take incomplete after so many frames, as a cut does.
    pub(crate) fn cut(mut self, frames: Frame) -> Result<W, TakeError> {
        self.flush_before(frames)?;
        Ok(self.chunks.out)
    }

    fn advance(&mut self, frame: Frame) -> Result<(), TakeError> {
        if frame < self.latest {
            return Err(TakeError::Refused(format!("frame {frame} after frame {}", self.latest)));
        } else if frame > Frame::MAX {
            return Err(TakeError::Refused(format!("more than {} frames", Frame::MAX)));
        }
        self.latest = frame;
        Ok(())
    }
}

/// Copies a take into long chunks, and gives back what it was written to.
pub fn repack<W: Write>(from: impl Read, to: W) -> Result<W, TakeError> {
    let mut reader = TakeReader::new(from)?;
    let mut writer = TakeWriter::new(to, reader.header())?;
    for event in &mut reader {
        let (frame, event) = event?;
        writer.write(frame, &event)?;
    }
    match reader.ending() {
        Some(ending) => writer.finish(ending),
        None => writer.cut(reader.frames()),
    }
}

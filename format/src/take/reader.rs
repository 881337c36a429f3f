//! Reading a take from front to back.

use super::chunk::{ChunkReader, ENDING, EVENTS, HEADER, Head};
use super::lanes::{UnpackError, Unpacked};
use super::{Ending, Header, TakeError};
use crate::{Event, Frame};
use std::io::Read;

/// A take's events with their frames, in order, one chunk in memory at a time.
///
/// A take that was cut short ends without an error, at its last whole chunk, and then has no
/// [`ending`](Self::ending).
#[derive(Debug)]
pub struct TakeReader<R> {
    chunks: ChunkReader<R>,
    header: Header,
    events: Unpacked,
    frames: Frame,
    ending: Option<Ending>,
    skipped: u64,
    done: bool,
}

impl<R: Read> TakeReader<R> {
    /// Reads the header.
    pub fn new(from: R) -> Result<Self, TakeError> {
        let (chunks, header) = open(from)?;
        let events = Unpacked::default();
        Ok(Self { chunks, header, events, frames: Frame(0), ending: None, skipped: 0, done: false })
    }

    /// The header.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// How many frames the chunks so far hold whole. After the last event, the take's length.
    pub fn frames(&self) -> Frame {
        self.frames
    }

    /// After the last event, how the run ended, unless the take was cut short.
    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    /// How many events so far were of kinds that came after this version, and were left out.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }

    fn next_event(&mut self) -> Result<Option<(Frame, Event)>, TakeError> {
        loop {
            if let Some(event) = self.events.next().map_err(|error| self.explain(error))? {
                return Ok(Some(event));
            }
            let Some(head) = self.chunks.head()? else { return Ok(None) };
            if head.tag == ENDING {
                self.ending = read_ending(&mut self.chunks, &head)?;
                self.frames = self.ending.as_ref().map_or(self.frames, |ending| ending.frames);
                return Ok(None);
            }
            let Some(plain) = self.chunks.plain(&head)? else { return Ok(None) };
            if head.tag == EVENTS {
                let events = Unpacked::new(&plain, self.frames, head.frames);
                self.events = events.map_err(|error| self.explain(error))?;
                self.skipped += self.events.skipped;
            }
            self.frames = head.frames;
        }
    }

    fn explain(&self, error: UnpackError) -> TakeError {
        match error {
            UnpackError::Malformed => self.chunks.damaged("its events do not decode"),
            UnpackError::UnknownEssential { kind } => {
                TakeError::Newer(format!("events of kind {kind}, which a replay cannot do without"))
            }
        }
    }
}

impl<R: Read> Iterator for TakeReader<R> {
    type Item = Result<(Frame, Event), TakeError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.done {
            return None;
        }
        let next = self.next_event().transpose();
        self.done = !matches!(next, Some(Ok(_)));
        next
    }
}

pub fn open<R: Read>(from: R) -> Result<(ChunkReader<R>, Header), TakeError> {
    let mut chunks = ChunkReader::new(from)?;
    let head = chunks.head()?.ok_or(TakeError::NoHeader)?;
    if head.tag != HEADER {
        return Err(chunks.damaged("it does not begin with a header"));
    }
    let header = chunks.record(&head)?.ok_or(TakeError::NoHeader)?;
    Ok((chunks, header))
}

pub fn read_ending<R: Read>(
    chunks: &mut ChunkReader<R>,
    head: &Head,
) -> Result<Option<Ending>, TakeError> {
    let Some(ending) = chunks.record::<Ending>(head)? else { return Ok(None) };
    if ending.frames != head.frames {
        return Err(chunks.damaged("its ending has two lengths"));
    }
    chunks.expect_end()?;
    Ok(Some(ending))
}

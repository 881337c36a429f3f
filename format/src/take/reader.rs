//! Reading a take from front to back.

use super::chunk::{ChunkReader, ENDING, EVENTS, HEADER, Head};
use super::damage::{self, Damage, Salvage};
use super::lanes::{UnpackError, Unpacked};
use super::writer::chunk_frames;
use super::{Ending, Header, TakeError};
use crate::{Event, Frame};
use std::io::Read;

/// A take's events with their frames, in order, one chunk in memory at a time.
///
/// A take that was cut short ends without an error, at its last whole chunk, and then has no
/// [`ending`](Self::ending). A damaged one ends with an error.
#[derive(Debug)]
pub struct TakeReader<R> {
    chunks: ChunkReader<R>,
    header: Header,
    events: Unpacked,
    frames: Frame,
    ending: Option<Ending>,
    skipped: u64,
    /// The frames before this one have been given in full.
    given: Frame,
    stops_at_damage: bool,
    damage: Option<Damage>,
    /// Whether there is no chunk left to read.
    done: bool,
}

impl<R: Read> TakeReader<R> {
    /// Reads the header.
    pub fn new(from: R) -> Result<Self, TakeError> {
        let (chunks, header) = open(from)?;
        Ok(Self {
            chunks,
            header,
            events: Unpacked::default(),
            frames: Frame(0),
            ending: None,
            skipped: 0,
            given: Frame(0),
            stops_at_damage: false,
            damage: None,
            done: false,
        })
    }

    /// Makes damage, or a cut in the middle of a chunk, end the take instead. What is good of it
    /// then has an [`ending`](Self::ending) with [`unchecked_from`](Ending::unchecked_from), unless
    /// the real one is intact, and [`damage`](Self::damage) says what happened.
    #[doc(hidden)]
    #[must_use]
    pub fn up_to_damage(self) -> Self {
        Self { stops_at_damage: true, ..self }
    }

    /// After the last event, the damage that the take was read [up to](Self::up_to_damage).
    #[doc(hidden)]
    pub fn damage(&self) -> Option<Damage> {
        self.damage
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
            match self.events.next() {
                Ok(Some(event)) => {
                    self.given = event.0;
                    return Ok(Some(event));
                }
                Ok(None) if self.done => return Ok(None),
                Ok(None) => {
                    self.given = self.frames;
                    let read = self.read_chunk();
                    if !matches!(read, Ok(true)) {
                        self.stop(read.err())?;
                    }
                }
                Err(error) => {
                    (self.events, self.frames) = (Unpacked::default(), self.given);
                    self.stop(Some(self.explain(error)))?;
                }
            }
        }
    }

    /// Returns whether another chunk may follow.
    fn read_chunk(&mut self) -> Result<bool, TakeError> {
        let Some(head) = self.chunks.head()? else { return Ok(false) };
        if head.tag == ENDING {
            self.ending = read_ending(&mut self.chunks, &head)?;
            self.frames = self.ending.as_ref().map_or(self.frames, |ending| ending.frames);
            return self.chunks.expect_end().map(|()| false);
        }
        let deflated = self.chunks.payload(&head)?;
        let plain = match self.chunks.plain(&head, &deflated) {
            Ok(Some(plain)) => plain,
            bad => {
                self.salvage(&head, deflated);
                return bad.map(|_| false);
            }
        };
        if head.tag == EVENTS {
            let events = Unpacked::new(&plain, self.frames, head.frames);
            self.events = events.map_err(|error| self.explain(error))?;
            self.skipped += self.events.skipped;
        }
        self.frames = head.frames;
        Ok(true)
    }

    /// Takes what it can from a bad chunk that is too long to lose.
    fn salvage(&mut self, head: &Head, deflated: Vec<u8>) {
        let first = self.frames;
        let is_long = head.frames.0 - first.0 > chunk_frames(self.header.rate);
        if !(self.stops_at_damage && head.tag == EVENTS && is_long) {
            return;
        }
        let salvage = match self.chunks.is_cut {
            true => damage::before_cut(head, first, &deflated),
            false => damage::repaired(head, first, deflated),
        };
        if let Some(Salvage { events, frames, checked }) = salvage {
            self.skipped += events.skipped;
            (self.events, self.frames) = (events, frames);
            self.ending = Some(self.stand_in_ending(checked));
        }
    }

    /// Reads no further chunk. Damage is an error only to a reader that does not stop at it.
    fn stop(&mut self, error: Option<TakeError>) -> Result<(), TakeError> {
        self.done = true;
        self.damage = match error {
            None => (self.stops_at_damage && self.chunks.is_cut).then_some(Damage::Cut),
            Some(TakeError::Damaged { offset, cause }) if self.stops_at_damage => {
                Some(Damage::Corrupt { offset, cause })
            }
            Some(error) => {
                self.ending = None;
                return Err(error);
            }
        };
        if self.damage.is_some() && self.ending.as_ref().is_none_or(|it| it.frames != self.frames) {
            self.ending = Some(self.stand_in_ending(self.frames));
        }
        Ok(())
    }

    fn stand_in_ending(&self, unchecked_from: Frame) -> Ending {
        Ending { unchecked_from: Some(unchecked_from), ..Ending::new(self.frames) }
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
        self.next_event().transpose()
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
    Ok(Some(ending))
}

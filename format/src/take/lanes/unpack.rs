//! Reading lanes, and giving their events back in order.

use super::{
    FIRST_CHECK_KIND, FIRST_OUTPUT_KIND, KINDS, LaneHead, MAX_PREFIX_BYTES, MAX_RECORDS,
    interleaving, is_input,
};
use crate::take::encoding;
use crate::{Event, Frame};
use bincode::Options;
use serde::Deserialize;
use std::cmp::Reverse;
use std::ops::Range;

/// Why a chunk's events cannot be had.
#[derive(Debug)]
pub enum UnpackError {
    Malformed,
    UnknownEssential { kind: u8 },
}

impl From<bincode::Error> for UnpackError {
    fn from(_: bincode::Error) -> Self {
        Self::Malformed
    }
}

/// The events of one chunk. Each is decoded when its turn comes, so memory follows the bytes.
#[derive(Debug, Default)]
pub struct Unpacked {
    lanes: Vec<Lane>,
    /// The next is the last.
    entries: Vec<Entry>,
    records: usize,
    /// How many records were of kinds that this version does not know.
    pub skipped: u64,
}

#[derive(Debug)]
struct Lane {
    /// The kind and the prefix.
    start: Vec<u8>,
    bytes: Vec<u8>,
}

#[derive(Clone, Debug)]
struct Entry {
    frame: Frame,
    /// Whether this is the record itself, rather than the release of its press.
    is_record: bool,
    /// The record's frame, pass, lane and row.
    place: (Frame, u32, usize, usize),
    span: Range<usize>,
}

impl Unpacked {
    /// Reads the lanes of a chunk whose events lie from `first` to `last`, both included.
    pub fn new(mut plain: &[u8], first: Frame, last: Frame) -> Result<Self, UnpackError> {
        let mut unpacked = Self::default();
        while !plain.is_empty() {
            let head = take(&mut plain)?;
            unpacked.read_lane(&head, &mut plain, first)?;
        }
        unpacked.sorted(last)
    }

    /// The same for the start of a chunk, without any check. Lanes are written in order of kind,
    /// so the input is whole if a lane of another kind has begun. Otherwise this gives `None`.
    pub fn before_cut(mut plain: &[u8], first: Frame, last: Frame) -> Option<Self> {
        let (mut unpacked, mut kind) = (Self::default(), 0);
        while let Ok(head) = take::<LaneHead>(&mut plain) {
            if head.kind < kind {
                return None;
            }
            kind = head.kind;
            if kind >= FIRST_CHECK_KIND || unpacked.read_lane(&head, &mut plain, first).is_err() {
                break;
            }
        }
        unpacked.sorted(last).ok().filter(|it| kind >= FIRST_OUTPUT_KIND && it.decodes())
    }

    fn read_lane(
        &mut self,
        head: &LaneHead,
        plain: &mut &[u8],
        first: Frame,
    ) -> Result<(), UnpackError> {
        let records = head.records as usize;
        if !(1..=MAX_RECORDS - self.records).contains(&records)
            || head.prefix.len() > MAX_PREFIX_BYTES
        {
            return Err(UnpackError::Malformed);
        }
        self.records += records;
        let mut column = || (0..records).map(|_| take(plain)).collect::<Result<_, _>>();
        let columns: [Vec<u32>; 4] = [column()?, column()?, column()?, column()?];
        let stored = take(plain)?;
        match *head {
            LaneHead { kind: ..KINDS, .. } => self.add(head, first, &columns, stored)?,
            LaneHead { essential: false, .. } => self.skipped += records as u64,
            LaneHead { kind, .. } => return Err(UnpackError::UnknownEssential { kind }),
        }
        Ok(())
    }

    fn sorted(mut self, last: Frame) -> Result<Self, UnpackError> {
        self.entries.sort_by_key(|entry| Reverse((entry.frame, entry.is_record, entry.place)));
        match self.entries.first() {
            Some(latest) if latest.frame > last => Err(UnpackError::Malformed),
            _ => Ok(self),
        }
    }

    fn add(
        &mut self,
        head: &LaneHead,
        mut frame: Frame,
        [gaps, passes, holds, lengths]: &[Vec<u32>; 4],
        stored: &[u8],
    ) -> Result<(), UnpackError> {
        if lengths.iter().map(|&length| u64::from(length)).sum::<u64>() != stored.len() as u64 {
            return Err(UnpackError::Malformed);
        }
        let mut bytes = stored.to_vec();
        for (place, &byte) in interleaving(lengths).into_iter().flatten().zip(stored) {
            bytes[place] = byte;
        }
        let mut span = 0..0;
        for row in 0..gaps.len() {
            frame.0 += u64::from(gaps[row]);
            span = span.end..span.end + lengths[row] as usize;
            let place = (frame, passes[row], self.lanes.len(), row);
            let entry = Entry { frame, is_record: true, place, span: span.clone() };
            if holds[row] > 0 {
                let frame = Frame(frame.0 + u64::from(holds[row]));
                self.entries.push(Entry { frame, is_record: false, ..entry.clone() });
            }
            self.entries.push(entry);
        }
        self.lanes.push(Lane { start: [&[head.kind], head.prefix].concat(), bytes });
        Ok(())
    }

    pub fn next(&mut self) -> Result<Option<(Frame, Event)>, UnpackError> {
        self.entries.pop().map(|entry| Ok((entry.frame, self.decode(&entry)?))).transpose()
    }

    /// Whether every event can be had.
    pub fn decodes(&self) -> bool {
        self.entries.iter().all(|entry| self.decode(entry).is_ok())
    }

    /// The first frame in which another's events, or just its input, are not the same as these.
    pub fn first_difference(&self, other: &Self, only_input: bool) -> Option<Frame> {
        let [mut these, mut those] = [self, other].map(|chunk| {
            let records =
                chunk.entries.iter().rev().map(|it| (it.frame, it.is_record, chunk.bytes(it)));
            records.filter(move |(_, _, bytes)| !only_input || is_input(bytes[0]))
        });
        loop {
            match [these.next(), those.next()] {
                [Some(this), Some(that)] if this == that => {}
                pair => return pair.into_iter().flatten().map(|(frame, ..)| frame).min(),
            }
        }
    }

    /// Keeps all events before one frame, and the input before another.
    pub fn keep(&mut self, all_before: Frame, input_before: Frame) {
        self.entries.retain(|entry| {
            let is_input = is_input(self.lanes[entry.place.2].start[0]);
            entry.frame < if is_input { input_before } else { all_before }
        });
    }

    /// A record's kind and fields.
    fn bytes(&self, entry: &Entry) -> Vec<u8> {
        let Lane { start, bytes } = &self.lanes[entry.place.2];
        [start, &bytes[entry.span.clone()]].concat()
    }

    fn decode(&self, entry: &Entry) -> Result<Event, UnpackError> {
        let record: Event = encoding().deserialize(&self.bytes(entry))?;
        if entry.is_record { Ok(record) } else { record.release().ok_or(UnpackError::Malformed) }
    }
}

/// Takes a value off the front. Only decoding from a slice is safe from false lengths, and that
/// does not tell where it stopped, so the value is measured again.
fn take<'a, T>(bytes: &mut &'a [u8]) -> Result<T, UnpackError>
where
    T: Deserialize<'a> + serde::Serialize,
{
    let value = encoding().deserialize(bytes)?;
    let length = encoding().serialized_size(&value)? as usize;
    *bytes = bytes.get(length..).ok_or(UnpackError::Malformed)?;
    Ok(value)
}

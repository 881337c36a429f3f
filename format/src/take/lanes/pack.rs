//! Sorting events into lanes, and writing those.

use super::{LaneHead, MAX_PREFIX_BYTES, interleaving};
use crate::take::{TakeError, encoding};
use crate::{Event, Frame};
use bincode::Options;
use serde::Serialize;
use std::collections::HashMap;
use std::mem;

/// The longest event: a snapshot, as a rule.
const MAX_EVENT_BYTES: u64 = 64 << 20;
/// From this length on, a column that varies repays a Huffman table of its own.
const OWN_TABLE_BYTES: usize = 512;
/// So do the fields of a lane with so many records,
const OWN_TABLE_RECORDS: usize = 64;
/// and the lanes of a kind, after a block of this length.
const SHORTEST_BLOCK_BYTES: usize = 256;

/// The events of one chunk.
#[derive(Debug, Default)]
pub struct Packer {
    lanes: Vec<Lane>,
    /// By kind and prefix.
    lane_numbers: HashMap<Vec<u8>, usize>,
    /// The presses that are still down, by the bytes of their releases.
    presses: HashMap<Vec<u8>, Place>,
    /// Where the latest event went.
    latest: Option<(Frame, Stored)>,
    records: usize,
    bytes: usize,
}

#[derive(Debug, Default)]
struct Lane {
    kind: u8,
    essential: bool,
    prefix: Vec<u8>,
    frames: Vec<Frame>,
    passes: Vec<u32>,
    holds: Vec<u32>,
    lengths: Vec<u32>,
    bytes: Vec<u8>,
}

/// Where a record is. A reader gives the records in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    frame: Frame,
    /// How many times the frame's events have gone back to an earlier lane.
    pass: u32,
    kind: u8,
    lane: usize,
    row: usize,
}

#[derive(Clone, Copy, Debug)]
enum Stored {
    AsRecord(Place),
    AsHoldOf(Place),
}

impl Packer {
    pub fn records(&self) -> usize {
        self.records
    }

    /// Roughly how long the chunk is before deflating.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Adds an event, which must be no earlier than the last.
    pub fn push(&mut self, frame: Frame, event: &Event) -> Result<(), TakeError> {
        let bytes = encode(event)?;
        let latest = self.latest.filter(|latest| latest.0 == frame).map(|latest| latest.1);
        // A reader puts releases first in their frame, in the order of their presses.
        let press = self.presses.remove(&bytes).filter(|&press| match latest {
            None => true,
            Some(Stored::AsHoldOf(earlier)) => earlier < press,
            Some(Stored::AsRecord(_)) => false,
        });
        let stored = if let Some(press) = press {
            self.lanes[press.lane].holds[press.row] = (frame.0 - press.frame.0) as u32;
            Stored::AsHoldOf(press)
        } else {
            let place = self.push_record(frame, event, &bytes, latest);
            if let Some(release) = event.release() {
                self.presses.insert(encode(&release)?, place);
            }
            Stored::AsRecord(place)
        };
        self.latest = Some((frame, stored));
        Ok(())
    }

    fn push_record(
        &mut self,
        frame: Frame,
        event: &Event,
        bytes: &[u8],
        latest: Option<Stored>,
    ) -> Place {
        let (key, rest) = bytes.split_at(1 + prefix_length(event));
        let kind = key[0];
        let number = self.lane_numbers.get(key).copied().unwrap_or_else(|| {
            let essential = event.is_input() || matches!(event, Event::File(_));
            self.lanes.push(Lane { kind, essential, prefix: key[1..].to_vec(), ..Lane::default() });
            self.lane_numbers.insert(key.to_vec(), self.lanes.len() - 1);
            self.bytes += key.len();
            self.lanes.len() - 1
        });
        let pass = match latest {
            Some(Stored::AsRecord(last)) => {
                last.pass + u32::from((kind, number) < (last.kind, last.lane))
            }
            _ => 0,
        };
        let lane = &mut self.lanes[number];
        lane.frames.push(frame);
        lane.passes.push(pass);
        lane.holds.push(0);
        lane.lengths.push(rest.len() as u32);
        lane.bytes.extend_from_slice(rest);
        self.records += 1;
        self.bytes += rest.len();
        Place { frame, pass, kind, lane: number, row: lane.frames.len() - 1 }
    }

    /// The lanes of a chunk that starts at `first`, cut where a new Huffman table pays. In a chunk
    /// of Doom, that saves a tenth.
    pub fn into_blocks(mut self, first: Frame) -> Vec<Vec<u8>> {
        self.lanes.sort_by_key(|lane| lane.kind);
        let (mut blocks, mut kind) = (Blocks::default(), 0);
        for mut lane in self.lanes {
            if mem::replace(&mut kind, lane.kind) != kind
                && blocks.open.len() >= SHORTEST_BLOCK_BYTES
            {
                blocks.cut();
            }
            lane.lengthen_prefix();
            lane.numbers(first).iter().for_each(|column| blocks.add(column));
            if lane.frames.len() >= OWN_TABLE_RECORDS {
                blocks.cut();
            }
            match interleaving(&lane.lengths) {
                Some(places) => {
                    let bytes: Vec<_> = places.map(|place| lane.bytes[place]).collect();
                    bytes.chunks(lane.frames.len()).for_each(|column| blocks.add(column));
                }
                None => blocks.add(&lane.bytes),
            }
        }
        blocks.closed.push(blocks.open);
        blocks.closed
    }
}

#[derive(Default)]
struct Blocks {
    closed: Vec<Vec<u8>>,
    open: Vec<u8>,
}

impl Blocks {
    /// Adds a run of like bytes.
    fn add(&mut self, column: &[u8]) {
        if column.len() >= OWN_TABLE_BYTES && column.iter().any(|&byte| byte != column[0]) {
            self.cut();
            self.closed.push(column.to_vec());
        } else {
            self.open.extend_from_slice(column);
        }
    }

    fn cut(&mut self) {
        if !self.open.is_empty() {
            self.closed.push(mem::take(&mut self.open));
        }
    }
}

impl Lane {
    /// Moves what all records start with into the prefix.
    fn lengthen_prefix(&mut self) {
        let mut rest = self.bytes.as_slice();
        let records: Vec<_> =
            self.lengths.iter().filter_map(|&length| rest.split_off(..length as usize)).collect();
        let shared_with = |record: &&[u8]| {
            record
                .iter()
                .zip(records[0])
                .take(MAX_PREFIX_BYTES - self.prefix.len())
                .take_while(|(a, b)| a == b)
                .count()
        };
        let shared = records.iter().map(shared_with).min().unwrap_or(0);
        if shared > 0 {
            self.prefix.extend_from_slice(&records[0][..shared]);
            self.bytes = records.iter().flat_map(|record| &record[shared..]).copied().collect();
            self.lengths.iter_mut().for_each(|length| *length -= shared as u32);
        }
    }

    /// The columns that come before the records' bytes.
    fn numbers(&self, first: Frame) -> Vec<Vec<u8>> {
        let Self { kind, essential, .. } = *self;
        let head =
            LaneHead { kind, essential, prefix: &self.prefix, records: self.frames.len() as u32 };
        let earlier = [&first].into_iter().chain(&self.frames);
        let gaps: Vec<_> =
            self.frames.iter().zip(earlier).map(|(a, b)| (a.0 - b.0) as u32).collect();

        let mut columns = vec![serialise(&[head])];
        columns.extend([&gaps, &self.passes, &self.holds, &self.lengths].map(|it| serialise(it)));
        columns.push(serialise(&[self.bytes.len() as u64]));
        columns
    }
}

/// Items end to end, with no count before them.
fn serialise(items: &[impl Serialize]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(items.len());
    for item in items {
        encoding().serialize_into(&mut bytes, item).expect("plain data, written to memory");
    }
    bytes
}

/// The event's kind, then its fields.
fn encode(event: &Event) -> Result<Vec<u8>, TakeError> {
    let bytes = encoding().with_limit(MAX_EVENT_BYTES).serialize(event);
    bytes.map_err(|_| TakeError::Refused("an event over 64 MiB".into()))
}

/// How many bytes at the start of an event's fields say what it is about.
fn prefix_length(event: &Event) -> usize {
    let options = encoding();
    let length = match event {
        Event::Button(button) => options.serialized_size(&button.name),
        Event::Axis(axis) => options.serialized_size(&axis.name),
        Event::PadAxis(axis) => options.serialized_size(&(axis.pad, axis.axis)),
        Event::Tweak(value) | Event::Value(value) | Event::State(value) => {
            options.serialized_size(&value.name)
        }
        Event::SoundStart(start) => options.serialized_size(&(&start.name, start.hash, &start.bus)),
        Event::SoundChange(change) => options.serialized_size(&change.voice),
        _ => Ok(0),
    };
    length.map_or(0, |length| length as usize).min(MAX_PREFIX_BYTES)
}

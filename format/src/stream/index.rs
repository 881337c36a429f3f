//! The index at a stream's end, by which a player seeks in a file.

use super::nut::{self, Fields};

/// Few enough that the index is a short packet.
const MAX_ENTRIES: usize = 256;

/// Where some evenly spaced pictures are. It thins out rather than grow with the stream.
#[derive(Debug, Default)]
pub struct Index {
    /// The place of each one's syncpoint, in NUT's units of 16 bytes.
    places: Vec<u64>,
    /// The pictures are two to the power of this apart.
    thinnings: u32,
}

impl Index {
    /// Hears of every picture in turn.
    pub fn note(&mut self, picture: u64, position: u64) {
        if self.places.len() == MAX_ENTRIES {
            self.places = self.places.iter().copied().step_by(2).collect();
            self.thinnings += 1;
        }
        if picture.trailing_zeros() >= self.thinnings {
            self.places.push(position / 16);
        }
    }

    /// The packet for a stream whose first track is its pictures.
    pub fn packet(&self, end_stamp: u64, tracks: usize) -> Vec<u8> {
        let count = self.places.len() as u64;
        let mut numbers = vec![end_stamp, count];
        let before = [0].iter().chain(&self.places);
        numbers.extend(self.places.iter().zip(before).map(|(place, before)| place - before));
        // For each track, runs say which syncpoints come after a key frame, and steps say its time.
        let run = |length: u64, has_key_frame| length << 2 | u64::from(has_key_frame) << 1 | 1;
        numbers.extend([run(0, true), run(count.saturating_sub(1), true)]);
        numbers.extend((1..count).map(|entry| if entry == 1 { 1 } else { 1 << self.thinnings }));
        numbers.extend((1..tracks).map(|_| run(count, false)));

        // It ends with its own length, by which a player finds its start.
        let ending_in = |length: u64| {
            Fields::default().numbers(&numbers).bytes(&length.to_be_bytes()).packet(nut::INDEX)
        };
        ending_in(ending_in(0).len() as u64)
    }
}

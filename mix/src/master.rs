//! Where voices are summed, limited and interleaved, a block at a time.

use crate::Options;
use crate::limiter::{Gains, Limiter};
use crate::voice::PlayingSound;
use std::ops::Range;

/// Few enough that a block stays in the processor's first cache.
const BLOCK_CELLS: usize = 32;

/// The next stretch of a mix.
#[derive(Clone, Debug)]
pub struct Slice<'a> {
    tracks: &'a [Track],
    heard: Range<usize>,
}

impl<'a> Slice<'a> {
    /// Interleaved stereo, from -1 to 1.
    pub fn samples(&self) -> &'a [f32] {
        self.of(&self.tracks[0])
    }

    /// The same stretch of each of [`Options::stems`]. The limiter turns all of them down alike,
    /// so they add up to the mix.
    pub fn stems(&self) -> impl Iterator<Item = &'a [f32]> {
        self.tracks[1..].iter().map(|track| self.of(track))
    }

    fn of(&self, track: &'a Track) -> &'a [f32] {
        track.output[self.heard.clone()].as_flattened()
    }
}

/// The whole mix, or one stem.
#[derive(Clone, Debug)]
struct Track {
    /// The cell that waits for the limiter to hear the next, and then the block.
    sum: [Vec<f32>; 2],
    output: Vec<[f32; 2]>,
}

pub(crate) struct MasterBus {
    tracks: Vec<Track>,
    limiter: Limiter,
    cell: usize,
    /// Where a voice puts its samples before they get their gain.
    scratch: [Vec<f32>; 2],
}

impl MasterBus {
    pub fn new(options: &Options) -> Self {
        let cell = Limiter::cell(options.sample_rate);
        let block = cell * BLOCK_CELLS;
        let silence = |length| [vec![0.0; length], vec![0.0; length]];
        let track = Track { sum: silence(cell + block), output: vec![[0.0; 2]; block] };
        let tracks = vec![track; 1 + options.stems.len()];
        Self { tracks, limiter: Limiter::new(), cell, scratch: silence(block) }
    }

    /// Blocks are whole cells, and come out one cell late.
    pub fn cell(&self) -> u64 {
        self.cell as u64
    }

    /// The longest block.
    pub fn block(&self) -> u64 {
        self.cell() * BLOCK_CELLS as u64
    }

    /// Adds the samples `times` of each voice to the block that starts at `start`.
    pub fn add(&mut self, voices: &[PlayingSound], start: u64, times: Range<u64>) {
        let offset = self.cell + (times.start - start) as usize;
        let within = offset..offset + (times.end - times.start) as usize;
        for voice in voices {
            for track in [0].into_iter().chain(voice.stem.map(|stem| 1 + stem)) {
                let sum = self.tracks[track].sum.each_mut().map(|side| &mut side[within.clone()]);
                voice.add_to(sum, times.start, &mut self.scratch);
            }
        }
    }

    /// Ends a block of `length` samples.
    pub fn close(&mut self, length: usize) {
        for start in (0..length).step_by(self.cell) {
            let next = start + self.cell..start + 2 * self.cell;
            let [left, right] = &self.tracks[0].sum;
            let gains = self.limiter.hear(&left[next.clone()], &right[next]);
            for track in &mut self.tracks {
                track.interleave(start..start + self.cell, gains);
            }
        }
        for side in self.tracks.iter_mut().flat_map(|track| &mut track.sum) {
            side.copy_within(length..length + self.cell, 0);
            side[self.cell..self.cell + length].fill(0.0);
        }
    }

    /// Part of what the last [`MasterBus::close`] let out.
    pub fn slice(&self, heard: Range<usize>) -> Slice<'_> {
        Slice { tracks: &self.tracks, heard }
    }
}

impl Track {
    fn interleave(&mut self, cell: Range<usize>, gains: Gains) {
        let [left, right] = self.sum.each_ref().map(|side| &side[cell.clone()]);
        let slope = (gains.1 - gains.0) / cell.len() as f32;
        let samples = self.output[cell].iter_mut().zip(left.iter().zip(right));
        if gains == Gains::UNITY {
            samples.for_each(|(output, (&left, &right))| *output = [left, right]);
        } else {
            for (index, (output, (left, right))) in samples.enumerate() {
                let gain = gains.0 + slope * index as i32 as f32;
                *output = [left * gain, right * gain];
            }
        }
    }
}

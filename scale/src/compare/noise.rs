//! How large a change noise could make, in a stretch of any length.

use super::machine::Machine;
use super::timeline::Runs;
use super::{BLOCK, Clock, blocks, mean, percentile, ratios};
use std::f32::consts::SQRT_2;
use std::ops::Range;

/// Noise is measured over 1, 2, 4 and so on up to this many blocks.
pub const LONGEST: usize = 64;
/// A margin is so many standard deviations. A take has many stretches, and noise has long tails.
const DEVIATIONS: f32 = 3.5;
/// A machine that jitters from frame to frame also drifts, in ways that the runs may not have shown.
/// The margin for that is so many times the jitter, with a yardstick and with none.
const DRIFT: [f32; 2] = [0.75, 3.0];
/// The margin for a burst that strikes several runs, in a single block.
const BURST: f32 = 0.2;
/// Noise is taken to fall no faster than this power of a stretch's length, since it comes in spells.
const FADING: f32 = 0.33;

pub struct Noise {
    /// Whether both builds ran often enough that no hitch of the machine's strikes a frame in all runs.
    pub is_repeated: bool,
    /// The standard deviation of a stretch's change, for each length.
    deviations: Vec<f32>,
    drift: f32,
    machine: Option<Machine>,
}

impl Noise {
    pub fn of(times: &[Runs; 2], clock: &Clock, machine: Option<Machine>) -> Self {
        let [old, new] = &clock.ms;
        let in_a_block = jitter(&ratios(&blocks(old), &blocks(new)));
        let pairs = times.iter().flat_map(|runs| runs.iter().zip(&runs[1..]));
        let between_runs = Vec::from_iter(pairs.map(|(one, other)| blocks(&ratios(one, other))));
        let averaging = times.iter().map(|runs| (runs.len() as f32).recip()).sum::<f32>().sqrt();
        let deviation = |length: usize| {
            let length = length.min(old.len().div_ceil(BLOCK));
            let stretches =
                between_runs.iter().flat_map(|it| it.windows(length).step_by(length.div_ceil(4)));
            let of_runs = of_differences(stretches.map(mean)) * averaging;
            of_runs.max(in_a_block / (length as f32).powf(FADING))
        };
        Self {
            is_repeated: times.iter().all(|runs| runs.len() >= super::FEWEST_REPEATS),
            deviations: (0..=LONGEST.ilog2()).map(|power| deviation(1 << power)).collect(),
            drift: jitter(&ratios(old, new)) * DRIFT[usize::from(machine.is_none())],
            machine,
        }
    }

    pub fn in_a_block(&self) -> f32 {
        self.deviations[0]
    }

    pub fn margin(&self, places: Range<usize>) -> f32 {
        let blocks = places.len().div_ceil(BLOCK);
        let deviation = self.deviations[blocks.min(LONGEST).ilog2() as usize];
        let correction = self.machine.as_ref().map_or(0.0, |machine| machine.margin(places));
        (DEVIATIONS * deviation).hypot(self.drift).hypot(correction) + BURST / blocks as f32
    }
}

/// The standard deviation of numbers around a level that seldom changes.
fn jitter(numbers: &[f32]) -> f32 {
    of_differences(numbers.windows(2).map(|pair| pair[1] - pair[0]))
}

/// That of numbers, from the differences of pairs of them, of which a fifth may be wild.
fn of_differences(differences: impl Iterator<Item = f32>) -> f32 {
    const DEVIATIONS_TO_THE_80TH_PERCENTILE: f32 = 1.28;
    percentile(80.0, differences.map(f32::abs)) / DEVIATIONS_TO_THE_80TH_PERCENTILE / SQRT_2
}

//! A limiter that does nothing at all unless the sum would clip.
//!
//! It works on cells of just over a millisecond, and looks one cell ahead. Its memory is
//! finite, so a range that starts [`Limiter::MEMORY`] cells early gets the gains of a straight run.

use retake_format::SampleRate;

const CELLS_PER_SECOND: u32 = 750;
/// Longer than half a cycle of the lowest bass, which a gain that moved with it would distort.
const HOLD_CELLS: usize = 16;
/// From silence back to full gain.
const RELEASE_CELLS: usize = 32;
/// What an overload is brought down to: -0.1 dB.
const CEILING: f32 = 0.9886;

/// The gain at the start and at the end of a cell, between which it moves in a straight line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Gains(pub f32, pub f32);

impl Gains {
    pub const UNITY: Self = Self(1.0, 1.0);
}

pub(crate) struct Limiter {
    /// The highest gain that each of the latest cells can bear, as a ring.
    bearable: [f32; HOLD_CELLS],
    oldest: usize,
    gain: f32,
}

impl Limiter {
    /// After how many cells an overload is forgotten.
    pub const MEMORY: usize = HOLD_CELLS + RELEASE_CELLS + 2;

    pub fn new() -> Self {
        Self { bearable: [1.0; HOLD_CELLS], oldest: 0, gain: 1.0 }
    }

    /// The samples in a cell.
    pub fn cell(sample_rate: SampleRate) -> usize {
        (sample_rate.0 / CELLS_PER_SECOND) as usize
    }

    /// Hears a cell of the sum, and gives the gains for the cell before it.
    pub fn hear(&mut self, left: &[f32], right: &[f32]) -> Gains {
        let peak = peak(left, right);
        self.bearable[self.oldest] = if peak > 1.0 { CEILING / peak } else { 1.0 };
        self.oldest = (self.oldest + 1) % HOLD_CELLS;
        let before = self.gain;
        if peak > 1.0 || before < 1.0 {
            let released = before + 1.0 / RELEASE_CELLS as f32;
            self.gain = self.bearable.into_iter().fold(released.min(1.0), f32::min);
        }
        Gains(before, self.gain)
    }
}

/// Floats with no sign are ordered like their bits, and a maximum of integers vectorises.
fn peak(left: &[f32], right: &[f32]) -> f32 {
    let size = |sample: &f32| sample.abs().to_bits().cast_signed();
    let sizes = left.iter().zip(right).map(|(left, right)| size(left).max(size(right)));
    f32::from_bits(sizes.fold(0, i32::max).cast_unsigned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gain_is_down_before_an_overload_and_back_within_the_memory() {
        let mut limiter = Limiter::new();
        assert_eq!(limiter.hear(&[1.0], &[-1.0]), Gains::UNITY);
        assert_eq!(limiter.hear(&[0.0], &[-1e6]), Gains(1.0, CEILING / 1e6));
        assert_eq!(limiter.hear(&[0.0], &[0.0]), Gains(CEILING / 1e6, CEILING / 1e6));
        for _ in 2..Limiter::MEMORY {
            limiter.hear(&[0.0], &[0.0]);
        }
        assert_eq!(limiter.hear(&[0.0], &[0.0]), Gains::UNITY);
    }
}

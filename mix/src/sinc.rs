//! Reading between samples, for a ratio that varies or that no FFT size fits.
//!
//! A value depends only on the samples around it, never on those read before. That is what lets a
//! range equal a straight run to the bit, and why rubato's stateful resamplers do not serve here.

use std::array;
use std::f64::consts::PI;
use std::sync::{LazyLock, OnceLock};

/// Positions and steps are fixed-point numbers of samples, so that adding them up is exact.
pub(crate) const FRACTION_BITS: u32 = 32;
/// One sample.
pub(crate) const ONE: u64 = 1 << FRACTION_BITS;
/// How many samples to either side of a position any kernel may read.
pub(crate) const REACH: usize = (TAPS << OCTAVES) / 2 + LANES;

/// With this window, 48 taps are good to 120 dB up to 83% of the band.
const TAPS: usize = 48;
const KAISER_BETA: f64 = 13.0;
/// Enough that a straight line between two of them is good to 120 dB too.
const PHASES: usize = 1024;
/// A sound that is read faster needs a wider kernel, or its top aliases.
const KERNELS_PER_OCTAVE: usize = 8;
const OCTAVES: usize = 7;
pub(crate) const KERNELS: usize = KERNELS_PER_OCTAVE * OCTAVES + 1;
/// Sums are kept apart so that the compiler can put them in vector registers.
const LANES: usize = 8;

/// A low-pass filter, tabulated at evenly spaced fractions of a sample.
pub(crate) struct Kernel {
    index: usize,
    /// The lowest and the highest step that it is meant for.
    steps: (u64, u64),
    taps: usize,
    phase_bits: u32,
    weights: Vec<f32>,
}

impl Kernel {
    /// The kernel for moving on by `step` with each sample of output.
    pub fn for_step(step: u64) -> &'static Self {
        static TABLE: [OnceLock<Kernel>; KERNELS] = [const { OnceLock::new() }; KERNELS];
        static TOP_STEPS: LazyLock<[u64; KERNELS - 1]> = LazyLock::new(|| array::from_fn(top_step));
        let index = TOP_STEPS.partition_point(|&top| top < step);
        TABLE[index].get_or_init(|| Self::new(index))
    }

    fn new(index: usize) -> Self {
        let stretch = stretch(index);
        let taps = ((TAPS as f64 * stretch) as usize).next_multiple_of(LANES);
        let phases = PHASES >> (index / KERNELS_PER_OCTAVE);
        let mut weights = Vec::with_capacity((phases + 1) * taps);
        for phase in 0..=phases / 2 {
            let centre = (taps / 2 - 1) as f64 + phase as f64 / phases as f64;
            let weight = |tap| windowed_sinc((tap as f64 - centre) / stretch) / stretch;
            weights.extend((0..taps).map(|tap| weight(tap) as f32));
        }
        // The second half mirrors the first.
        for index in (0..phases / 2 * taps).rev() {
            weights.push(weights[index]);
        }
        let lowest = index.checked_sub(1).map_or(0, |below| top_step(below) + 1);
        let highest = if index == KERNELS - 1 { u64::MAX } else { top_step(index) };
        Self { index, steps: (lowest, highest), taps, phase_bits: phases.ilog2(), weights }
    }

    /// Whether [`Kernel::for_step`] would give this one, which is much quicker to ask.
    pub fn suits(&self, step: u64) -> bool {
        self.steps.0 <= step && step <= self.steps.1
    }

    /// Which of the [`KERNELS`] it is.
    pub fn index(&self) -> usize {
        self.index
    }

    /// How many times narrower its band is than the samples' own.
    pub fn stretch(&self) -> f64 {
        stretch(self.index)
    }

    /// How many samples after a position's own this kernel reads.
    pub fn reach(&self) -> usize {
        self.taps / 2
    }

    /// Each channel's value at a position that has [`REACH`] samples on either side.
    #[inline(always)]
    pub fn read<const CHANNELS: usize>(
        &self,
        channels: [&[f32]; CHANNELS],
        position: u64,
    ) -> [f32; CHANNELS] {
        let first = (position >> FRACTION_BITS) as usize + 1 - self.reach();
        let fine = (position % ONE) << self.phase_bits;
        let blend = (fine % ONE) as f32 / ONE as f32;
        let rows = &self.weights[(fine >> FRACTION_BITS) as usize * self.taps..];
        let groups = self.taps / LANES;
        let (before, after) = rows.as_chunks::<LANES>().0[..2 * groups].split_at(groups);
        let channels = channels.map(|samples| &samples[first..].as_chunks::<LANES>().0[..groups]);

        let mut sums = [[0.0; LANES]; CHANNELS];
        for (group, (before, after)) in before.iter().zip(after).enumerate() {
            for (sums, samples) in sums.iter_mut().zip(channels) {
                for lane in 0..LANES {
                    let weight = before[lane] + (after[lane] - before[lane]) * blend;
                    sums[lane] += weight * samples[group][lane];
                }
            }
        }
        // Seeing what follows, the compiler would vectorise the loop only two wide.
        std::hint::black_box(sums)
            .map(|[a, b, c, d, e, f, g, h]| ((a + e) + (c + g)) + ((b + f) + (d + h)))
    }
}

fn stretch(index: usize) -> f64 {
    (index as f64 / KERNELS_PER_OCTAVE as f64).exp2()
}

fn top_step(index: usize) -> u64 {
    (stretch(index) * ONE as f64) as u64
}

pub(crate) fn sinc(distance: f64) -> f64 {
    if distance == 0.0 { 1.0 } else { (PI * distance).sin() / (PI * distance) }
}

fn windowed_sinc(distance: f64) -> f64 {
    static PEAK: OnceLock<f64> = OnceLock::new();
    let inside = 1.0 - (2.0 * distance / TAPS as f64).powi(2);
    if inside <= 0.0 {
        return 0.0;
    }
    sinc(distance) * bessel(KAISER_BETA * inside.sqrt()) / PEAK.get_or_init(|| bessel(KAISER_BETA))
}

/// The modified Bessel function I₀, by its power series.
fn bessel(x: f64) -> f64 {
    (1..=24u32).rev().fold(1.0, |sum, k| 1.0 + sum * (x * x / f64::from(4 * k * k)))
}

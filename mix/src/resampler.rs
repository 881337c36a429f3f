//! The samples of a game's own mixer, brought to the output's rate, speed and range.

use crate::options::NEVER;
use crate::sinc::{FRACTION_BITS, Kernel, ONE};
use crate::{Options, Result};
use retake_format::{Frame, SampleRate};
use std::ops::Range;

/// Resamples a game's own sound, with no delay and no drift.
///
/// Push frames in order from frame 0, whatever the range. Frames that are left out are silent.
/// At the same rate and speed 1, samples pass through as they are. Of the [`Options`], the gains,
/// stems and tail have no effect.
pub struct Resampler {
    options: Options,
    /// The samples of a straight run that are still to be given out.
    range: Range<u64>,
    input: Option<Window>,
}

/// The latest samples at one rate.
struct Window {
    sample_rate: SampleRate,
    /// So many samples of input make so many of output.
    ratio: (u128, u128),
    kernel: &'static Kernel,
    /// The number of the first sample that is kept. Silence before frame 0 makes it negative.
    first: i64,
    sides: [Vec<f32>; 2],
}

impl Resampler {
    /// A resampler before frame 0.
    ///
    /// # Errors
    ///
    /// If the sample rate is past its limits, or a gain is not finite.
    pub fn new(options: &Options) -> Result<Self> {
        options.check()?;
        Ok(Self { options: options.clone(), range: options.range(), input: None })
    }

    /// Takes a frame's interleaved stereo samples, and appends what is ready to `output`.
    pub fn push(
        &mut self,
        frame: Frame,
        sample_rate: SampleRate,
        samples: &[f32],
        output: &mut Vec<f32>,
    ) {
        let start = self.options.rate.sample_of(frame, sample_rate).0.min(NEVER).cast_signed();
        let continues = |input: &Window| {
            input.sample_rate == sample_rate && start - input.end() <= 2 * input.reach()
        };
        if !self.input.as_ref().is_some_and(continues) {
            self.flush(frame, output);
            self.input = Window::new(sample_rate, start, &self.options);
        }
        if let Some(input) = &mut self.input {
            input.append(start, samples);
            input.resample(&mut self.range, output);
        }
    }

    /// Gives out everything before a frame, with silence after the last sample pushed.
    pub fn flush(&mut self, frame: Frame, output: &mut Vec<f32>) {
        let mut due = self.range.start..self.range.end.min(self.options.sample_of(frame).0);
        if let Some(mut input) = self.input.take() {
            input.append(input.end() + 2 * input.reach(), &[]);
            input.resample(&mut due, output);
        }
        output.resize(output.len() + 2 * due.end.saturating_sub(due.start) as usize, 0.0);
        self.range.start = self.range.start.max(due.end);
    }
}

impl Window {
    fn new(sample_rate: SampleRate, start: i64, options: &Options) -> Option<Self> {
        let ratio = (
            u128::from(sample_rate.0) * u128::from(options.speed.numerator()),
            u128::from(options.sample_rate.0) * u128::from(options.speed.denominator()),
        );
        let step = (ratio.0 << FRACTION_BITS) / ratio.1;
        let kernel = Kernel::for_step(step.try_into().unwrap_or(u64::MAX));
        // Rounding can put a frame's first output half of either sample before its first input.
        let first = start - kernel.reach() as i64 - (step >> FRACTION_BITS) as i64 - 2;
        let sides = Default::default();
        (sample_rate.0 > 0).then_some(Self { sample_rate, ratio, kernel, first, sides })
    }

    fn end(&self) -> i64 {
        self.first + self.sides[0].len() as i64
    }

    fn reach(&self) -> i64 {
        self.kernel.reach() as i64
    }

    /// Adds samples at `start`, or straight after the last if that is later.
    fn append(&mut self, start: i64, samples: &[f32]) {
        let length = (start.max(self.end()) - self.first) as usize;
        for (index, side) in self.sides.iter_mut().enumerate() {
            side.resize(length, 0.0);
            side.extend(samples.as_chunks::<2>().0.iter().map(|pair| pair[index]));
        }
    }

    /// Gives out as much of `due` as the input allows, and forgets what is no longer needed.
    fn resample(&mut self, due: &mut Range<u64>, output: &mut Vec<f32>) {
        let sides = self.sides.each_ref().map(Vec::as_slice);
        let passes_through = self.ratio.0 == self.ratio.1;
        let end = self.end() - if passes_through { 0 } else { self.reach() };
        let mut needed = self.end();
        while due.start < due.end {
            let position = u128::from(due.start) * self.ratio.0;
            let whole = (position / self.ratio.1).min(NEVER.into()) as i64;
            if whole >= end {
                needed = whole;
                break;
            }
            let index = (whole - self.first).cast_unsigned();
            output.extend(if passes_through {
                sides.map(|side| side[index as usize])
            } else {
                let fraction = ((position % self.ratio.1) << FRACTION_BITS) / self.ratio.1;
                self.kernel.read(sides, index * ONE + fraction as u64)
            });
            due.start += 1;
        }
        let spent = ((needed - self.reach()).clamp(self.first, self.end()) - self.first) as usize;
        self.sides.iter_mut().for_each(|side| drop(side.drain(..spent)));
        self.first += spent as i64;
    }
}

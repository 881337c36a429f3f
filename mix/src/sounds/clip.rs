//! A sound at the output's rate, ready to be played.

use super::convert::{Source, convert};
use super::decode::Decoded;
use crate::oversampled::Oversampled;
use crate::sinc::{FRACTION_BITS, ONE, REACH};
use anyhow::Result;
use retake_format::SampleRate;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::{panic, thread};

/// A shorter sound is not worth a thread.
const LONG_SAMPLES: usize = 1 << 17;

pub(crate) struct Clip {
    /// Mono, or left and right. Each has [`REACH`] more samples at either end, so that a kernel
    /// never reads past it.
    channels: Vec<Vec<f32>>,
    /// The length in fixed point. Resampling leaves a fraction, and a loop that lost it would
    /// click at its seam and drift.
    pub period: u64,
    /// Kept only while a voice loops it.
    oversampled: Mutex<Weak<Oversampled>>,
}

impl Clip {
    pub(super) fn new(decoded: Decoded, sample_rate: SampleRate, repeats: bool) -> Result<Self> {
        let (from, to) = (decoded.sample_rate.0, sample_rate.0);
        let period = Self::period_of(&decoded, sample_rate, repeats);
        let length = period.div_ceil(ONE) as usize + 2 * REACH;

        let converted = |samples: Vec<f32>| {
            convert(Source { samples: &samples, repeats }, from, to, REACH, length)
        };
        let mut sides = decoded.channels.into_iter();
        let (left, right) = (sides.next().unwrap_or_default(), sides.next());
        if length < LONG_SAMPLES {
            let channels = [left].into_iter().chain(right).map(converted);
            return Ok(Self::of(channels.collect::<Result<_>>()?, period));
        }
        // One stereo track of music is most of the wait, so its sides get a core each.
        let channels = thread::scope(|scope| {
            let spawn = |right| thread::Builder::new().spawn_scoped(scope, || converted(right));
            let right = right.map(spawn).transpose()?;
            let left = converted(left);
            let right =
                right.map(|it| it.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
            [left].into_iter().chain(right).collect::<Result<_>>()
        })?;
        Ok(Self::of(channels, period))
    }

    /// One with a length and no samples, for a dry run.
    pub fn empty(period: u64) -> Self {
        Self::of(Vec::new(), period)
    }

    pub(super) fn of(channels: Vec<Vec<f32>>, period: u64) -> Self {
        Self { channels, period, oversampled: Mutex::default() }
    }

    pub(super) fn period_of(decoded: &Decoded, sample_rate: SampleRate, repeats: bool) -> u64 {
        let scaled = (decoded.length() as u128 * u128::from(sample_rate.0)) << FRACTION_BITS;
        let exact = (scaled / u128::from(decoded.sample_rate.0)) as u64;
        if repeats { exact } else { (exact + ONE / 2) / ONE * ONE }.max(ONE)
    }

    /// The quicker way to play it as a loop, if it is short enough for that.
    pub fn oversampled(self: &Arc<Self>) -> Option<Arc<Oversampled>> {
        let mut shared = self.oversampled.lock().unwrap_or_else(PoisonError::into_inner);
        (self.period <= Oversampled::LONGEST).then(|| {
            let points = shared.upgrade().unwrap_or_else(|| Oversampled::new(self.clone()).into());
            *shared = Arc::downgrade(&points);
            points
        })
    }

    pub fn is_mono(&self) -> bool {
        self.channels.len() == 1
    }

    /// Left and right, which are the same for mono.
    pub fn sides(&self) -> [&[f32]; 2] {
        [&self.channels[0], &self.channels[self.channels.len() - 1]]
    }

    pub(super) fn bytes(&self) -> usize {
        self.channels.iter().map(|channel| size_of_val(channel.as_slice())).sum()
    }
}

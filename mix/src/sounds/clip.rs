//! A sound at the output's rate, ready to be played.

use super::decode::Decoded;
use crate::sinc::{FRACTION_BITS, ONE, REACH};
use anyhow::Result;
use retake_format::SampleRate;
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler, WindowFunction};

/// About how many samples are transformed at once: enough for a flat response to 96% of the band.
const CHUNK: u32 = 512;

pub(crate) struct Clip {
    /// Mono, or left and right. Each has [`REACH`] more samples at either end, so that a kernel
    /// never reads past it.
    channels: Vec<Vec<f32>>,
    /// The length in fixed point. Resampling leaves a fraction, and a loop that lost it would
    /// click at its seam and drift.
    pub period: u64,
}

impl Clip {
    pub(super) fn new(decoded: Decoded, sample_rate: SampleRate, repeats: bool) -> Result<Self> {
        let (from, to) = (decoded.sample_rate.0, sample_rate.0);
        let scaled = (decoded.length() as u128 * u128::from(to)) << FRACTION_BITS;
        let exact = (scaled / u128::from(from)) as u64;
        let period = if repeats { exact } else { (exact + ONE / 2) / ONE * ONE }.max(ONE);
        let length = period.div_ceil(ONE) as usize + 2 * REACH;

        let mut converter = (from != to).then(|| Converter::new(from, to)).transpose()?;
        let mut channels = decoded.channels;
        channels.resize(channels.len().max(1), Vec::new());
        for channel in &mut channels {
            let source = Source { samples: channel, repeats };
            let mut padded = Vec::new();
            padded.try_reserve_exact(length)?;
            match &mut converter {
                Some(converter) => converter.convert(source, length, &mut padded)?,
                None => source.read(-(REACH as isize), length, &mut padded),
            }
            *channel = padded;
        }
        Ok(Self { channels, period })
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

/// A channel with no ends: around it is silence, or itself again.
#[derive(Clone, Copy)]
struct Source<'a> {
    samples: &'a [f32],
    repeats: bool,
}

impl Source<'_> {
    fn read<T: From<f32>>(self, start: isize, length: usize, output: &mut Vec<T>) {
        let inside = usize::try_from(start).ok().and_then(|it| self.samples.get(it..it + length));
        match inside {
            Some(samples) => output.extend(samples.iter().copied().map(T::from)),
            None => output.extend((start..).take(length).map(|index| self.at(index).into())),
        }
    }

    fn at(self, index: isize) -> f32 {
        let length = self.samples.len().cast_signed();
        let wraps = self.repeats && length > 0 && !(0..length).contains(&index);
        let index = if wraps { index.rem_euclid(length) } else { index };
        self.samples.get(index.cast_unsigned()).copied().unwrap_or(0.0)
    }
}

/// In single precision rubato's filter has a ripple of its own: 120 dB at best, and 72 at odd rates.
struct Converter(Fft<f64>);

impl Converter {
    fn new(from: u32, to: u32) -> Result<Self> {
        let new = |chunk| {
            let window = WindowFunction::BlackmanHarris2;
            Fft::new_custom(from as usize, to as usize, chunk, 1, 1, window, FixedSync::Both)
        };
        // The delay is half a chunk, so it is whole only if both sides of a chunk are even.
        let smallest = new(1)?.input_frames_next();
        let wanted = (CHUNK * from / from.min(to)) as usize;
        Ok(Self(new(smallest * wanted.div_ceil(smallest).next_power_of_two().max(2))?))
    }

    /// Makes `length` samples, from [`REACH`] before the start of the source.
    fn convert(&mut self, source: Source, length: usize, output: &mut Vec<f32>) -> Result<()> {
        let Self(fft) = self;
        fft.reset();
        let (chunk_in, chunk_out) = (fft.input_frames_next(), fft.output_frames_next());
        // One more chunk fills the filter.
        let early_chunks = REACH.div_ceil(chunk_out) + 1;
        let mut unwanted = early_chunks * chunk_out + fft.output_delay() - REACH;
        let mut start = -(early_chunks * chunk_in).cast_signed();
        let (mut input, mut made) = (Vec::new(), vec![0.0; chunk_out]);
        while output.len() < length {
            input.clear();
            source.read(start, chunk_in, &mut input);
            fft.process_into_buffer(
                &InterleavedSlice::new(&input, 1, chunk_in)?,
                &mut InterleavedSlice::new_mut(&mut made, 1, chunk_out)?,
                None,
            )?;
            let wanted = &made[unwanted.min(chunk_out)..];
            output.extend(wanted.iter().take(length - output.len()).map(|&sample| sample as f32));
            unwanted = unwanted.saturating_sub(chunk_out);
            start += chunk_in.cast_signed();
        }
        Ok(())
    }
}

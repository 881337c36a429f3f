//! Bringing a whole channel to another rate, with no delay.

use crate::sinc::{FRACTION_BITS, Kernel, ONE, REACH};
use anyhow::Result;
use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler, WindowFunction};
use std::cell::Cell;

/// The fewest samples at the lower rate that are transformed at once, for a response that is flat
/// to over 90% of the band.
const SHORTEST_CHUNK: usize = 512;
/// A longer filter is slow to make, and rings for audibly long.
const LONGEST_CHUNK: usize = 4096;

/// The rates that a resampler goes from and to.
type Rates = (u32, u32);

thread_local! {
    /// Making one takes longer than a short sound does, and a game's sounds mostly share a rate.
    static LATEST_FFT: Cell<Option<(Rates, Fft<f64>)>> = const { Cell::new(None) };
}

/// A channel with no ends: around it is silence, or itself again.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub samples: &'a [f32],
    pub repeats: bool,
}

/// Makes `length` samples at the rate `to`, the first `early` of them from before the start.
pub(super) fn convert(
    source: Source,
    from: u32,
    to: u32,
    early: usize,
    length: usize,
) -> Result<Vec<f32>> {
    let mut output = Vec::new();
    output.try_reserve_exact(length)?;
    if from == to {
        source.read(-early.cast_signed(), length, &mut output);
    } else if let Some(chunk) = chunk(from, to) {
        let mut fft = match LATEST_FFT.take() {
            Some((rates, fft)) if rates == (from, to) => fft,
            _ => {
                // In single precision rubato's filter has a ripple of its own, at about -120 dB.
                let window = WindowFunction::BlackmanHarris2;
                Fft::new_custom(from as usize, to as usize, chunk, 1, 1, window, FixedSync::Both)?
            }
        };
        transform(&mut fft, source, early, length, &mut output)?;
        fft.reset();
        LATEST_FFT.set(Some(((from, to), fft)));
    } else {
        interpolate(source, from, to, early, length, &mut output)?;
    }
    Ok(output)
}

/// How many samples of input to transform at once, unless the rates have no small common period.
fn chunk(from: u32, to: u32) -> Option<usize> {
    let (from, to) = (from as usize, to as usize);
    let lower = from.min(to);
    let period = (1..=LONGEST_CHUNK / 2).find(|period| period * from.max(to) % lower == 0)?;
    // The delay is half a chunk, so it is whole only if both sides of a chunk are even.
    let periods = SHORTEST_CHUNK.div_ceil(period).next_power_of_two().max(2);
    Some(periods * period * from / lower)
}

fn transform(
    fft: &mut Fft<f64>,
    source: Source,
    early: usize,
    length: usize,
    output: &mut Vec<f32>,
) -> Result<()> {
    let (chunk_in, chunk_out) = (fft.input_frames_next(), fft.output_frames_next());
    // One more chunk fills the filter.
    let early_chunks = early.div_ceil(chunk_out) + 1;
    let mut unwanted = early_chunks * chunk_out + fft.output_delay() - early;
    let mut start = -(early_chunks * chunk_in).cast_signed();
    let (mut input, mut made) = (Vec::new(), vec![0.0; chunk_out]);
    let mut was_silent = true;
    while output.len() < length {
        input.clear();
        source.read(start, chunk_in, &mut input);
        // The filter rings for one chunk, and around a short sound lie many of silence.
        let is_silent = input.iter().all(|&sample| sample == 0.0);
        if is_silent && was_silent {
            made.fill(0.0);
        } else {
            fft.process_into_buffer(
                &InterleavedSlice::new(&input, 1, chunk_in)?,
                &mut InterleavedSlice::new_mut(&mut made, 1, chunk_out)?,
                None,
            )?;
        }
        was_silent = is_silent;
        let wanted = made.iter().skip(unwanted).take(length - output.len());
        output.extend(wanted.map(|&sample| sample as f32));
        unwanted = unwanted.saturating_sub(chunk_out);
        start += chunk_in.cast_signed();
    }
    Ok(())
}

/// For rates such as 11,127. Doubling the rate first keeps the sound clear of where a kernel's band
/// ends.
fn interpolate(
    source: Source,
    from: u32,
    to: u32,
    early: usize,
    length: usize,
    output: &mut Vec<f32>,
) -> Result<()> {
    let position =
        |index: usize| ((index as u128 * 2 * u128::from(from)) << FRACTION_BITS) / u128::from(to);
    let samples = |index| (position(index) >> FRACTION_BITS) as usize + 1;
    let margin = samples(early) + REACH;
    let doubled = convert(source, from, 2 * from, margin, samples(length) + 2 * margin)?;
    let first = ((margin as u128) << FRACTION_BITS) - position(early);
    // On the way up there is nothing that could alias.
    let kernel = Kernel::for_step(if from < to { ONE } else { position(1) as u64 });
    output.extend(
        (0..length).map(|index| kernel.read([&doubled], (first + position(index)) as u64)[0]),
    );
    Ok(())
}

impl Source<'_> {
    fn read<T: From<f32>>(self, start: isize, length: usize, output: &mut Vec<T>) {
        let end = start + length.cast_signed();
        let within =
            |index: isize| index.min(self.samples.len().cast_signed()).max(0).clamp(start, end);
        let (first, last) = (within(start), within(end));
        output.extend((start..first).map(|index| self.outside(index).into()));
        let inside = self.samples.get(first.cast_unsigned()..last.cast_unsigned());
        output.extend(inside.unwrap_or_default().iter().copied().map(T::from));
        output.extend((last..end).map(|index| self.outside(index).into()));
    }

    fn outside(self, index: isize) -> f32 {
        let wrapped = index.checked_rem_euclid(self.samples.len().cast_signed());
        wrapped.filter(|_| self.repeats).map_or(0.0, |index| self.samples[index.cast_unsigned()])
    }
}

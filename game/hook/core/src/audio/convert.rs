//! Converting sound to another format and rate, with the same result on every machine.

use super::Format;
use retake_events::SampleRate;
use std::collections::VecDeque;
use std::f32::consts::PI;
use std::iter::repeat_n;

/// How many zeros of the sinc lie to each side of a sample.
const LOBES: f32 = 6.0;
/// Between two samples. An odd pair of rates has more, and gets the nearest.
const MAX_PHASES: u64 = 512;
/// How much is converted at once. It grows up to 32 times on the way, and should stay in the cache.
const PIECE_BYTES: usize = 2048;

/// A format and a rate.
pub type Spec = (Format, SampleRate);

/// Takes sound in one form, and gives it in another.
pub struct Converter {
    from: Format,
    to: Format,
    resampler: Option<Resampler>,
    /// The start of an instant that has not all come yet.
    partial: Vec<u8>,
    /// What has been converted.
    pub output: VecDeque<u8>,
}

struct Resampler {
    channels: usize,
    from: u64,
    to: u64,
    phases: u64,
    taps: usize,
    /// For each phase, one for each tap and channel.
    weights: Vec<f32>,
    /// Starts with the oldest instant that is still needed.
    history: Vec<f32>,
    /// Where in `history` the next instant's taps begin, in parts of which an instant has `to`.
    position: u64,
}

impl Converter {
    /// Whether sound can have this form.
    pub fn accepts((format, rate): Spec) -> bool {
        format.is_valid() && (1..=*super::RATES.end()).contains(&rate.0)
    }

    /// `None` if a format or a rate is not valid.
    pub fn new((from, from_rate): Spec, (to, to_rate): Spec) -> Option<Self> {
        (Self::accepts((from, from_rate)) && Self::accepts((to, to_rate))).then(|| Self {
            from,
            to,
            resampler: (from_rate != to_rate)
                .then(|| Resampler::new(to.channels, from_rate, to_rate)),
            partial: Vec::new(),
            output: VecDeque::new(),
        })
    }

    /// Converts some more.
    pub fn put(&mut self, bytes: &[u8]) {
        if self.from == self.to && self.resampler.is_none() {
            return self.output.extend(bytes);
        }
        bytes.chunks(PIECE_BYTES).for_each(|piece| self.convert(piece));
    }

    fn convert(&mut self, bytes: &[u8]) {
        self.partial.extend_from_slice(bytes);
        let whole = self.partial.len() - self.partial.len() % self.from.bytes();
        let samples = self.from.to_channels(&self.partial[..whole], self.to.channels);
        self.partial.drain(..whole);
        let samples = self.resampler.as_mut().map(|it| it.put(&samples, 0)).unwrap_or(samples);
        self.output.extend(&self.to.encode(&samples));
    }

    /// Converts what was held back for want of what follows it, as if that were silence.
    pub fn flush(&mut self) {
        if let Some(resampler) = &mut self.resampler {
            let silence = vec![0.0; (resampler.taps / 2 + 1) * resampler.channels];
            self.output.extend(
                self.to.encode(&resampler.put(&silence, resampler.from + resampler.to - 1)),
            );
            resampler.restart();
        }
    }

    /// Forgets all that it has been given.
    pub fn clear(&mut self) {
        self.partial.clear();
        self.output.clear();
        self.resampler.iter_mut().for_each(Resampler::restart);
    }

    /// The bytes of one instant of the output.
    pub fn instant_bytes(&self) -> usize {
        self.to.bytes()
    }
}

impl Resampler {
    fn new(channels: usize, SampleRate(from): SampleRate, SampleRate(to): SampleRate) -> Self {
        let (from, to) = (u64::from(from), u64::from(to));
        let phases = (1..MAX_PHASES).find(|phases| phases * from % to == 0).unwrap_or(MAX_PHASES);
        let cutoff = (to as f32 / from as f32).min(1.0);
        let half = (LOBES / cutoff).ceil();
        let taps = 2 * half as usize;
        let sinc = |x: f32| if x == 0.0 { 1.0 } else { libm::sinf(PI * x) / (PI * x) };
        let mut weights = Vec::with_capacity(phases as usize * taps * channels);
        for phase in 0..phases {
            let distance = |tap: usize| tap as f32 - (half - 1.0) - phase as f32 / phases as f32;
            let row =
                Vec::from_iter((0..taps).map(distance).map(|x| sinc(x * cutoff) * sinc(x / half)));
            let sum: f32 = row.iter().sum();
            weights.extend(row.iter().flat_map(|weight| repeat_n(weight / sum, channels)));
        }
        let mut resampler =
            Self { channels, from, to, phases, taps, weights, history: Vec::new(), position: 0 };
        resampler.restart();
        resampler
    }

    fn restart(&mut self) {
        self.history = vec![0.0; (self.taps / 2 - 1) * self.channels];
        self.position = 0;
    }

    /// Gives every instant that has all its taps, with `spare` parts left over.
    fn put(&mut self, samples: &[f32], spare: u64) -> Vec<f32> {
        self.history.extend_from_slice(samples);
        let instants = self.history.len() / self.channels;
        let end = ((instants + 1).saturating_sub(self.taps) as u64 * self.to).saturating_sub(spare);
        let count = end.saturating_sub(self.position).div_ceil(self.from);
        let (mut out, width) =
            (vec![0.0; count as usize * self.channels], self.taps * self.channels);
        // The phases repeat, so each is worked out once, and the inner loop has no division.
        let period =
            if (self.phases * self.from).is_multiple_of(self.to) { self.phases } else { count };
        let stride = (period * self.from / self.to) as usize * self.channels;
        for index in 0..period.min(count) {
            let position = self.position + index * self.from;
            let phase = (position % self.to * self.phases / self.to) as usize;
            let weights = &self.weights[phase * width..][..width];
            let mut first = (position / self.to) as usize * self.channels;
            let instants = out.chunks_exact_mut(self.channels).skip(index as usize);
            for instant in instants.step_by(period as usize) {
                weigh(&self.history[first..][..width], weights, instant);
                first += stride;
            }
        }
        self.position += count * self.from;
        let passed = (self.position / self.to).min(instants as u64);
        self.history.drain(..passed as usize * self.channels);
        self.position -= passed * self.to;
        out
    }
}

/// Each channel's sum of samples times weights. The taps come in pairs, so stereo fills vectors.
fn weigh(samples: &[f32], weights: &[f32], out: &mut [f32]) {
    if let [left, right] = out {
        let pairs = samples.as_chunks::<4>().0.iter().zip(weights.as_chunks::<4>().0);
        let sums = pairs.fold([0.0; 4], |sums: [f32; 4], (samples, weights)| {
            std::array::from_fn(|lane| sums[lane] + samples[lane] * weights[lane])
        });
        (*left, *right) = (sums[0] + sums[2], sums[1] + sums[3]);
        return;
    }
    let channels = out.len();
    for (channel, out) in out.iter_mut().enumerate() {
        let pairs = samples.iter().zip(weights).skip(channel).step_by(channels);
        *out = pairs.map(|(sample, weight)| sample * weight).sum();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MONO: Format = Format { encoding: Format::F32, channels: 1 };

    fn tone(hertz: f32, rate: u32, length: u32) -> Vec<f32> {
        (0..length).map(|at| (2.0 * PI * hertz * at as f32 / rate as f32).sin() / 2.0).collect()
    }

    fn convert(samples: &[f32], from: u32, to: u32, piece_bytes: usize) -> Vec<f32> {
        let mut converter =
            Converter::new((MONO, SampleRate(from)), (MONO, SampleRate(to))).unwrap();
        bytemuck::cast_slice(samples).chunks(piece_bytes).for_each(|piece| converter.put(piece));
        converter.flush();
        MONO.to_channels(converter.output.make_contiguous(), 1)
    }

    #[test]
    fn a_tone_keeps_its_pitch_level_and_length_however_it_is_cut_up() {
        for (from, to) in [(11_025, 44_100), (44_100, 48_000), (48_000, 22_050), (8001, 44_100)] {
            let input = tone(1000.0, from, 1000);
            let (whole, right) =
                (convert(&input, from, to, 4000), tone(1000.0, to, 1000 * to / from));
            assert_eq!(whole.len(), right.len(), "{from} to {to}");
            let errors = whole.iter().zip(&right).map(|(got, right)| (got - right).abs());
            assert!(errors.skip(40).take(right.len() - 80).all(|it| it < 0.003), "{from} to {to}");
            assert!(convert(&input, from, to, 7) == whole, "{from} to {to}");
        }
    }

    #[test]
    fn each_side_of_stereo_gets_what_it_would_alone() {
        let sides = [tone(1000.0, 11_025, 300), tone(300.0, 11_025, 300)];
        let both = Vec::from_iter((0..600).map(|at| sides[at % 2][at / 2]));
        let stereo = |rate| (Format { channels: 2, ..MONO }, SampleRate(rate));
        let mut converter = Converter::new(stereo(11_025), stereo(48_000)).unwrap();
        converter.put(bytemuck::cast_slice(&both));
        converter.flush();
        let out = MONO.to_channels(converter.output.make_contiguous(), 1);
        let alone = sides.map(|side| convert(&side, 11_025, 48_000, 4000));
        assert_eq!(out.len(), 2 * alone[0].len());
        assert!(out.iter().enumerate().all(|(at, it)| (it - alone[at % 2][at / 2]).abs() < 1e-6));
    }

    #[test]
    fn what_the_new_rate_cannot_hold_is_left_out() {
        let out = convert(&tone(20_000.0, 48_000, 1000), 48_000, 22_050, 4000);
        assert!(out[40..400].iter().all(|sample| sample.abs() < 0.003));
    }
}

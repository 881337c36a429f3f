//! A few instruments, and a tape to play them onto.

use crate::Dice;
use anyhow::Result;
use std::f32::consts::TAU;
use std::path::Path;

const RATE: u32 = 32_000;

/// Mono sound. What runs past its end comes round to its start, so music loops with no seam.
pub struct Tape(Vec<f32>);

/// The sound of a note of `hertz`, `time` seconds after it began.
pub type Instrument = fn(f32, f32) -> f32;

/// Each partial is a ratio of the pitch, a loudness, and how fast it dies.
fn partials(hertz: f32, time: f32, partials: &[(f32, f32, f32)]) -> f32 {
    let partial = |&(ratio, level, decay): &(f32, f32, f32)| {
        level * (-decay * time).exp() * (TAU * (hertz * ratio * time).fract()).sin()
    };
    partials.iter().map(partial).sum()
}

pub fn music_box(hertz: f32, time: f32) -> f32 {
    partials(hertz, time, &[(1.0, 1.0, 2.4), (2.0, 0.25, 4.0), (4.02, 0.1, 9.0)])
}

pub fn bell(hertz: f32, time: f32) -> f32 {
    partials(hertz, time, &[(1.0, 1.0, 2.2), (1.19, 0.4, 3.0), (2.0, 0.5, 3.5), (2.74, 0.4, 6.0)])
}

pub fn strings(hertz: f32, time: f32) -> f32 {
    let tone = [(0.997, 0.5, 0.0), (1.003, 0.5, 0.0), (2.002, 0.3, 0.0), (2.995, 0.14, 0.0)];
    partials(hertz, time, &tone) * (time / 0.7).min(1.0)
}

pub fn horn(hertz: f32, time: f32) -> f32 {
    let tone =
        [(1.0, 0.8, 0.0), (2.0, 0.8, 0.0), (3.0, 0.5, 0.1), (4.0, 0.3, 0.2), (5.0, 0.15, 0.4)];
    partials(hertz, time, &tone) * (time / 0.15).min(1.0)
}

impl Tape {
    pub fn new(seconds: f32) -> Self {
        Self(vec![0.0; (seconds * RATE as f32) as usize])
    }

    /// Plays a key, where 60 is middle C.
    pub fn note(&mut self, instrument: Instrument, key: u8, start: f32, length: f32, level: f32) {
        let hertz = 440.0 * ((f32::from(key) - 69.0) / 12.0).exp2();
        self.add(start, length, |time| {
            let envelope = (time / 0.004).min(1.0) * ((length - time) / 0.6).min(1.0);
            level * envelope * instrument(hertz, time)
        });
    }

    /// Fills the tape with noise. `shape` gives its loudness and highest frequency at each time.
    pub fn noise(&mut self, shape: impl Fn(f32) -> (f32, f32)) {
        let (mut dice, mut smooth) = (Dice(self.0.len() as u32), [0.0; 2]);
        self.add(0.0, self.0.len() as f32 / RATE as f32, |time| {
            let (level, hertz) = shape(time);
            let follow = 1.0 - (-TAU * hertz / RATE as f32).exp();
            smooth[0] += follow * (dice.between(-1.0, 1.0) - smooth[0]);
            smooth[1] += follow * (smooth[0] - smooth[1]);
            level * smooth[1] / follow.sqrt()
        });
    }

    /// Writes it with its peak at half of full scale, so that the stage's volumes set the balance.
    pub fn save(self, path: &Path) -> Result<()> {
        let sample_format = hound::SampleFormat::Int;
        let spec =
            hound::WavSpec { channels: 1, sample_rate: RATE, bits_per_sample: 16, sample_format };
        let peak = self.0.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
        let mut wav = hound::WavWriter::create(path, spec)?;
        for sample in self.0 {
            wav.write_sample((sample / peak * 16_384.0) as i16)?;
        }
        Ok(wav.finalize()?)
    }

    fn add(&mut self, start: f32, length: f32, mut sound: impl FnMut(f32) -> f32) {
        let [start, length] = [start, length].map(|seconds| (seconds * RATE as f32) as usize);
        let end = self.0.len();
        for at in 0..length {
            self.0[(start + at) % end] += sound(at as f32 / RATE as f32);
        }
    }
}

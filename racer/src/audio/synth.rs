//! The parts of a small synthesiser. Its arithmetic is portable, so that a sound has the same
//! bytes, and so the same hash in a take, on every platform.

use std::f32::consts::TAU;
use std::io::Cursor;
use std::sync::Arc;

pub const RATE: f32 = 32_000.0;

/// A sound so many seconds long, from a function that is called with the time of each sample.
pub fn render(seconds: f32, mut sample: impl FnMut(f32) -> f32) -> Vec<f32> {
    (0..(seconds * RATE) as usize).map(|index| sample(index as f32 / RATE)).collect()
}

/// Like [`render`], with the very start and the end faded, so that neither clicks.
pub fn one_shot(seconds: f32, mut sample: impl FnMut(f32) -> f32) -> Vec<f32> {
    render(seconds, |time| sample(time) * (time / 0.002).min((seconds - time) / 0.03).min(1.0))
}

/// Like [`render`], with what would follow the end faded into the start, so that it loops.
pub fn seamless(seconds: f32, sample: impl FnMut(f32) -> f32) -> Vec<f32> {
    let mut sound = render(seconds + 0.1, sample);
    let overhang = sound.split_off((seconds * RATE) as usize);
    for (index, (start, end)) in sound.iter_mut().zip(&overhang).enumerate() {
        let share = index as f32 / overhang.len() as f32;
        *start = *start * share + end * (1.0 - share);
    }
    // A lasting offset from zero would thump whenever the gain changes.
    let offset = sound.iter().sum::<f32>() / sound.len() as f32;
    sound.into_iter().map(|sample| sample - offset).collect()
}

/// The frequency of a MIDI note.
pub fn hertz(note: u8) -> f32 {
    440.0 * libm::exp2f((f32::from(note) - 69.0) / 12.0)
}

/// Falls from 1, to about a third after `seconds`.
pub fn decay(time: f32, seconds: f32) -> f32 {
    let share = 1.0 / (1.0 + time / (4.0 * seconds));
    (share * share) * (share * share)
}

/// Rounds off peaks, and never passes 1.
pub fn saturate(sample: f32) -> f32 {
    sample / (1.0 + sample * sample).sqrt()
}

#[derive(Clone, Copy, Default)]
pub struct Oscillator {
    phase: f32,
}

impl Oscillator {
    pub fn sine(&mut self, hertz: f32) -> f32 {
        libm::sinf(TAU * self.advance(hertz))
    }

    /// A sawtooth, with its jump rounded over two samples against aliasing.
    pub fn saw(&mut self, hertz: f32) -> f32 {
        let (phase, step) = (self.advance(hertz), hertz / RATE);
        let (after, before) =
            ((1.0 - phase / step).max(0.0), (1.0 - (1.0 - phase) / step).max(0.0));
        2.0 * phase - 1.0 + after * after - before * before
    }

    fn advance(&mut self, hertz: f32) -> f32 {
        self.phase += hertz / RATE;
        self.phase -= f32::from(self.phase >= 1.0);
        self.phase
    }
}

/// A state-variable filter, good up to 5 kHz.
#[derive(Clone, Copy, Default)]
pub struct Filter {
    low: f32,
    band: f32,
}

impl Filter {
    pub fn low(&mut self, sample: f32, hertz: f32) -> f32 {
        self.band(sample, hertz, 1.0);
        self.low
    }

    /// The less `damping`, the narrower the band.
    pub fn band(&mut self, sample: f32, hertz: f32, damping: f32) -> f32 {
        let speed = TAU * hertz / RATE;
        self.low += speed * self.band;
        self.band += speed * (sample - self.low - damping * self.band);
        self.band * damping
    }
}

/// A 16-bit WAV file, with its peak at nine tenths of full scale.
pub fn wav(samples: Vec<f32>, channels: u16) -> Arc<[u8]> {
    const IN_MEMORY: &str = "writing to memory cannot fail";
    let peak =
        samples.iter().map(|sample| sample.abs().to_bits()).max().map_or(1.0, f32::from_bits);
    let gain = 0.9 * f32::from(i16::MAX) / peak;
    let sample_format = hound::SampleFormat::Int;
    let spec =
        hound::WavSpec { channels, sample_rate: RATE as u32, bits_per_sample: 16, sample_format };
    let mut file = Cursor::new(Vec::with_capacity(2 * samples.len() + 64));
    let mut writer = hound::WavWriter::new(&mut file, spec).expect(IN_MEMORY);
    for samples in samples.chunks(4096) {
        let mut block = writer.get_i16_writer(samples.len() as u32);
        samples.iter().for_each(|sample| block.write_sample((sample * gain) as i16));
        block.flush().expect(IN_MEMORY);
    }
    writer.finalize().expect(IN_MEMORY);
    // The music's samples are the largest thing that the game ever holds, and the file is now copied.
    drop(samples);
    file.into_inner().into()
}

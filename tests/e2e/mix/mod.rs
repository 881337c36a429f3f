//! `mix`, on cue sheets and on takes.

mod cue_sheets;
mod faults;
mod formats;
mod takes;
mod wavs;

use crate::support::Scratch;

/// Samples in a frame, at the default rates.
const FRAME: usize = 800;

/// Writes 48 kHz mono.
fn write_wav(scratch: &Scratch, name: &str, samples: impl IntoIterator<Item = i16>) {
    let sample_format = hound::SampleFormat::Int;
    let spec =
        hound::WavSpec { channels: 1, sample_rate: 48_000, bits_per_sample: 16, sample_format };
    let mut wav = hound::WavWriter::create(scratch.write(name, ""), spec).unwrap();
    samples.into_iter().for_each(|sample| wav.write_sample(sample).unwrap());
    wav.finalize().unwrap();
}

/// A folder with two sounds of constant level: `low.wav` is 1000 for a frame, and `high.wav` is
/// 4000 for three.
fn with_sounds() -> Scratch {
    let scratch = Scratch::new();
    write_wav(&scratch, "low.wav", [1000; FRAME]);
    write_wav(&scratch, "high.wav", [4000; 3 * FRAME]);
    scratch
}

#[track_caller]
fn stereo(wav: &[u8]) -> Vec<[i32; 2]> {
    let reader = hound::WavReader::new(wav).unwrap();
    let samples: Vec<i32> = reader.into_samples().map(Result::unwrap).collect();
    samples.as_chunks().0.to_vec()
}

/// The left level in the middle of each frame.
#[track_caller]
fn levels(wav: &[u8]) -> Vec<i32> {
    stereo(wav).iter().skip(FRAME / 2).step_by(FRAME).map(|pair| pair[0]).collect()
}

//! The library through its public calls, on sounds whose right mix can be worked out on paper.

mod events;
mod fidelity;
mod ranges;
mod wav;

use retake_format::{
    Event, Frame, Millis, Rate, SampleRate, SoundChange, SoundStart, SoundStop, Voice,
};
use retake_mix::{Error, Mixer, Options, Sounds};
use std::f64::consts::TAU;
use std::io::Cursor;

/// Samples in a frame, at the default rates.
const FRAME: usize = 800;
const DECLICK: usize = 240;

fn options() -> Options {
    Options::new(Rate::default())
}

fn sine(hertz: f64, sample_rate: u32, index: f64) -> f64 {
    0.5 * (TAU * hertz * index / f64::from(sample_rate) + 1.0).sin()
}

/// Offers a sound from memory, and gives the event that plays it once as it is.
fn sound(
    sounds: &Sounds,
    sample_rate: u32,
    channels: u16,
    samples: impl IntoIterator<Item = f32>,
) -> SoundStart {
    let sample_format = hound::SampleFormat::Float;
    let spec = hound::WavSpec { channels, sample_rate, bits_per_sample: 32, sample_format };
    let mut file = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut file, spec).unwrap();
    samples.into_iter().for_each(|sample| writer.write_sample(sample).unwrap());
    writer.finalize().unwrap();
    SoundStart {
        name: "sound.wav".into(),
        hash: sounds.insert(file.into_inner()),
        bus: "fx".into(),
        voice: Voice(1),
        gain: 1.0,
        pan: 0.0,
        pitch: 1.0,
        plays: 1,
        offset: Millis(0),
        fade_in: Millis(0),
    }
}

fn tone(sounds: &Sounds, hertz: f64, sample_rate: u32, length: u32) -> SoundStart {
    let samples = (0..length).map(|index| sine(hertz, sample_rate, index.into()) as f32);
    sound(sounds, sample_rate, 1, samples)
}

/// A constant 0.5, in which a mix shows its gains.
fn level(sounds: &Sounds, length: usize) -> SoundStart {
    sound(sounds, 48_000, 1, vec![0.5; length])
}

fn start(frame: u64, start: SoundStart) -> (u64, Event) {
    (frame, Event::SoundStart(start))
}

fn change(frame: u64, gain: f32, pan: f32, pitch: f32, glide: u32) -> (u64, Event) {
    let glide = Millis(glide);
    (frame, Event::SoundChange(SoundChange { voice: Voice(1), gain, pan, pitch, glide }))
}

fn stop(frame: u64, fade_out: u32) -> (u64, Event) {
    (frame, Event::SoundStop(SoundStop { voice: Voice(1), fade_out: Millis(fade_out) }))
}

fn drain(mixer: &mut Mixer, output: &mut Vec<[f32; 2]>) {
    while let Some(slice) = mixer.pull().unwrap() {
        output.extend(slice.samples().as_chunks().0);
    }
}

fn mix(options: &Options, sounds: &Sounds, events: &[(u64, Event)], frames: u64) -> Vec<[f32; 2]> {
    let (mut mixer, mut output) = (Mixer::new(options, sounds).unwrap(), Vec::new());
    for (frame, event) in events {
        mixer.event(Frame(*frame), event).unwrap();
    }
    mixer.finish(Frame(frames));
    drain(&mut mixer, &mut output);
    output
}

fn largest_step(output: &[[f32; 2]]) -> f32 {
    let steps = output.windows(2).flat_map(|pair| [0, 1].map(|side| pair[1][side] - pair[0][side]));
    steps.map(f32::abs).fold(0.0, f32::max)
}

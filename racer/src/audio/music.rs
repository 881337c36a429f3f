//! Sixteen bars in A minor at 150 beats a minute, which loop.

use super::synth::{Filter, Oscillator, RATE, decay, hertz, one_shot, saturate};
use crate::maths::Rng;
use std::collections::HashMap;

/// Seconds in a sixteenth note.
const TICK: f32 = 0.1;
const BARS: usize = 16;
/// A bass note and a triad for each bar: Am, F, C, G.
const CHORDS: [(u8, [u8; 3]); 4] =
    [(45, [57, 60, 64]), (41, [57, 60, 65]), (48, [55, 60, 64]), (43, [55, 59, 62])];
/// The tune of the last eight bars, as notes and their lengths in ticks.
#[rustfmt::skip]
const TUNE: [(u8, u8); 30] = [
    (76, 6), (74, 2), (72, 4), (69, 4),   (72, 6), (74, 2), (77, 4), (76, 4),
    (76, 6), (79, 6), (76, 4),            (74, 8), (71, 2), (72, 2), (74, 4),
    (76, 6), (74, 2), (72, 4), (81, 4),   (81, 6), (79, 2), (77, 4), (76, 4),
    (79, 6), (76, 6), (72, 4),            (74, 6), (76, 2), (74, 4), (71, 4),
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Note {
    Kick,
    Snare,
    Hat,
    Bass(u8),
    Pad([u8; 3]),
    Pluck(u8),
    /// A note and its length in ticks.
    Lead(u8, u8),
}

struct Tape {
    samples: Vec<[f32; 2]>,
    /// Each different note is made once.
    notes: HashMap<Note, Vec<f32>>,
}

/// Left and right in turn.
pub fn theme() -> Vec<f32> {
    let samples = vec![[0.0; 2]; Tape::sample_of(16 * BARS)];
    let mut tape = Tape { samples, notes: HashMap::new() };
    for tick in 0..16 * BARS {
        let (bar, (bass, triad)) = (tick / 16, CHORDS[tick / 16 % 4]);
        let is_fill = bar % 8 == 7 && tick % 16 >= 12;
        let arpeggio =
            [triad[0], triad[1], triad[2], triad[0] + 12][[0, 2, 3, 1, 2, 3, 2, 1][tick % 8]];
        let sway = if tick % 2 == 0 { -0.6 } else { 0.6 };
        let parts = [
            (tick % 4 == 0, Note::Kick, 0.8, 0.0),
            (tick % 8 == 4 || is_fill, Note::Snare, 0.42, 0.0),
            (tick % 2 == 0 || bar >= 8, Note::Hat, if tick % 4 == 2 { 0.17 } else { 0.07 }, 0.4),
            (tick % 4 >= 2, Note::Bass(bass - if tick % 4 == 2 { 12 } else { 0 }), 0.5, 0.0),
            (tick % 16 == 0, Note::Pad(triad), 0.11, -0.2),
            (true, Note::Pluck(arpeggio + 12), if bar < 8 { 0.26 } else { 0.14 }, sway),
        ];
        for (_, note, gain, pan) in parts.into_iter().filter(|(plays, ..)| *plays) {
            tape.add(tick, note, gain, pan);
        }
    }
    let mut tick = 16 * 8;
    for (note, ticks) in TUNE {
        // The note, and its echo.
        tape.add(tick, Note::Lead(note, ticks), 0.2, -0.1);
        tape.add(tick + 3, Note::Lead(note, ticks), 0.06, 0.7);
        tick += usize::from(ticks);
    }
    tape.samples.into_flattened()
}

impl Tape {
    fn sample_of(tick: usize) -> usize {
        tick * (TICK * RATE) as usize
    }

    /// What runs past the end comes in at the start.
    fn add(&mut self, tick: usize, note: Note, gain: f32, pan: f32) {
        let sound = self.notes.entry(note).or_insert_with(|| note.play());
        let (left, right) = (gain * (1.0 - pan).min(1.0), gain * (1.0 + pan).min(1.0));
        let start = Self::sample_of(tick) % self.samples.len();
        let (fits, wraps) = sound.split_at(sound.len().min(self.samples.len() - start));
        for (start, part) in [(start, fits), (0, wraps)] {
            for (frame, sample) in self.samples[start..].iter_mut().zip(part) {
                *frame = [frame[0] + sample * left, frame[1] + sample * right];
            }
        }
    }
}

impl Note {
    fn play(self) -> Vec<f32> {
        let (mut rng, mut filter) = (Rng::new(20), Filter::default());
        let mut voices = [Oscillator::default(); 6];
        let [first, second, ..] = &mut voices;
        match self {
            Self::Kick => one_shot(0.22, |time| {
                saturate(2.0 * first.sine(48.0 + 170.0 * decay(time, 0.016)) * decay(time, 0.07))
            }),
            Self::Snare => one_shot(0.2, |time| {
                let rattle = 1.6 * filter.band(rng.signed(), 3200.0, 1.1) * decay(time, 0.06);
                rattle + 0.7 * first.sine(190.0) * decay(time, 0.035)
            }),
            Self::Hat => one_shot(0.07, |time| {
                let noise = rng.signed();
                (noise - filter.low(noise, 4500.0)) * decay(time, 0.018)
            }),
            Self::Bass(note) => {
                let pitch = hertz(note);
                one_shot(0.11, |time| {
                    filter.low(first.saw(pitch), 300.0 + 1500.0 * decay(time, 0.04))
                })
            }
            Self::Pad(triad) => {
                let pitches =
                    [triad.map(|note| hertz(note) * 0.997), triad.map(|note| hertz(note) * 1.003)];
                one_shot(16.0 * TICK, |time| {
                    let saws = voices.iter_mut().zip(pitches.as_flattened());
                    // It ducks under each kick.
                    let pump = (time % (4.0 * TICK) / 0.2 + 0.25).min(1.0);
                    filter.low(
                        pump * saws.map(|(voice, &pitch)| voice.saw(pitch)).sum::<f32>(),
                        1300.0,
                    )
                })
            }
            Self::Pluck(note) => {
                let pitch = hertz(note);
                one_shot(0.18, |time| {
                    filter.low(first.saw(pitch), 700.0 + 3500.0 * decay(time, 0.04))
                        * decay(time, 0.08)
                })
            }
            Self::Lead(note, ticks) => {
                let pitch = hertz(note);
                one_shot(f32::from(ticks) * TICK, |time| {
                    let saws = first.saw(pitch * 0.996) + second.saw(pitch * 1.004);
                    filter.low(saws, 3200.0) * (0.6 + 0.4 * decay(time, 0.15))
                })
            }
        }
    }
}

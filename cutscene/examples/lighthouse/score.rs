//! The music and the sounds. All of it is in D: minor until the lamp is lit, and major after.

use crate::synth::{Tape, bell, horn, music_box, strings};
use std::f32::consts::TAU;

/// A sound's file name, and what plays it.
type Recording = (&'static str, fn() -> Tape);

pub const SOUNDS: &[Recording] = &[
    ("evening.wav", evening),
    ("storm.wav", storm),
    ("home.wav", home),
    ("surf.wav", surf),
    ("rain.wav", rain),
    ("thunder.wav", thunder),
    ("bell.wav", ship_bell),
    ("stairs.wav", stairs),
    ("lamp.wav", lamp),
    ("horn.wav", foghorn),
];

const BEAT: f32 = 0.6;
const REST: u8 = 0;

/// Bars of four beats: a chord held by strings, and a tune on the music box, with its echo.
fn tune(bars: &[([u8; 3], [u8; 4])]) -> Tape {
    let mut tape = Tape::new(bars.len() as f32 * 4.0 * BEAT);
    for (bar, (chord, melody)) in bars.iter().enumerate() {
        let start = bar as f32 * 4.0 * BEAT;
        chord.iter().for_each(|&key| tape.note(strings, key, start, 5.0 * BEAT, 0.2));
        for (beat, &key) in melody.iter().enumerate().filter(|&(_, &key)| key != REST) {
            for (delay, level) in [(0.0, 0.7), (0.75, 0.16)] {
                tape.note(music_box, key, start + (beat as f32 + delay) * BEAT, 2.0, level);
            }
        }
    }
    tape
}

fn evening() -> Tape {
    tune(&[
        ([50, 57, 65], [69, 74, 76, 77]),
        ([46, 53, 62], [74, REST, 70, 74]),
        ([43, 50, 58], [79, 77, 74, 70]),
        ([45, 52, 61], [76, REST, 73, REST]),
    ])
}

fn home() -> Tape {
    tune(&[
        ([50, 57, 66], [69, 74, 76, 78]),
        ([47, 54, 62], [74, REST, 71, 74]),
        ([43, 50, 59], [79, 78, 74, 71]),
        ([45, 52, 61], [76, REST, 81, 79]),
        ([47, 54, 62], [78, 74, 78, 83]),
        ([43, 50, 59], [81, 79, 78, 76]),
        ([38, 57, 66], [74, REST, 81, 86]),
        ([38, 57, 66], [REST; 4]),
    ])
}

fn storm() -> Tape {
    let mut tape = Tape::new(8.0 * BEAT);
    for (half_beat, key) in [38, 38, 50, 38, 38, 51, 38, 50].repeat(2).into_iter().enumerate() {
        tape.note(music_box, key, half_beat as f32 * BEAT / 2.0, 0.9, 0.8);
    }
    for (beat, key) in [(0.0, 57), (0.0, 62), (4.0, 58), (4.0, 63)] {
        tape.note(strings, key, beat * BEAT, 5.0 * BEAT, 0.25);
    }
    tape
}

fn surf() -> Tape {
    let mut tape = Tape::new(42.0);
    tape.noise(|time| {
        let swell = (0.5 - 0.5 * (TAU * time / 5.3).cos()).powi(2);
        (0.3 + swell, 350.0 + 900.0 * swell)
    });
    tape
}

fn rain() -> Tape {
    let mut tape = Tape::new(26.0);
    tape.noise(|time| (1.0 + 0.25 * (time * 1.7).sin(), 3800.0));
    tape
}

fn thunder() -> Tape {
    let mut tape = Tape::new(4.5);
    tape.noise(|time| {
        let roll = 1.0 + 0.4 * (time * 13.0).sin() * (time * 4.7).sin();
        (
            (time / 0.01).min(1.0) * (1.0 - time / 4.5).powi(3) * roll,
            110.0 + 2600.0 * (-time * 7.0).exp(),
        )
    });
    tape
}

fn ship_bell() -> Tape {
    let mut tape = Tape::new(3.5);
    [0.0, 0.3, 0.9, 1.2].into_iter().for_each(|start| tape.note(bell, 81, start, 2.2, 1.0));
    tape
}

/// A note for each window on the way up.
fn stairs() -> Tape {
    let mut tape = Tape::new(4.0);
    for (floor, key) in [69, 73, 76, 79].into_iter().enumerate() {
        tape.note(music_box, key, floor as f32 * BEAT, 2.0, 1.0);
    }
    tape
}

fn lamp() -> Tape {
    let mut tape = Tape::new(3.5);
    tape.noise(|time| ((time / 0.05).min(1.0) * (-time * 3.0).exp() * 3.0, 300.0 + 2500.0 * time));
    for (at, key) in [62, 69, 74, 78, 81, 86].into_iter().enumerate() {
        tape.note(music_box, key, at as f32 * 0.045, 3.0, 0.6);
    }
    tape
}

fn foghorn() -> Tape {
    let mut tape = Tape::new(3.2);
    for (start, level) in [(0.0, 1.0), (0.9, 0.2)] {
        [38, 45].into_iter().for_each(|key| tape.note(horn, key, start, 2.2, level));
    }
    tape
}

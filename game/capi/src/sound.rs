//! Sound events and samples.

use crate::boundary::{Strings, Text, Versioned, present};
use crate::status::quiet;
use crate::step::{Handle, on_step};
use retake_sdk::{self as sdk, Millis, SampleRate, SoundChange, SoundEvent, SoundStop, Voice};

const START: i32 = 0;
const CHANGE: i32 = 1;
const STOP: i32 = 2;

#[repr(C)]
pub struct Cue {
    size: usize,
    sound: Text,
    bus: Text,
    voice: u32,
    gain: f32,
    pan: f32,
    pitch: f32,
    offset_ms: u32,
    fade_ms: u32,
    looped: bool,
}

impl Cue {
    /// What to tell a game's `hear`.
    pub fn heard(sound: SoundEvent, strings: &Strings) -> Option<(i32, Self)> {
        let on = |Voice(voice), Millis(fade_ms)| Self {
            size: size_of::<Self>(),
            sound: Text::default(),
            bus: Text::default(),
            voice,
            gain: 1.0,
            pan: 0.0,
            pitch: 1.0,
            offset_ms: 0,
            fade_ms,
            looped: false,
        };
        Some(match sound {
            SoundEvent::Start(start) => {
                let cue = Self {
                    sound: strings.get(&*start.name),
                    bus: strings.get(&*start.bus),
                    gain: start.gain,
                    pan: start.pan,
                    pitch: start.pitch,
                    offset_ms: start.offset.0,
                    looped: start.plays == 0,
                    ..on(start.voice, start.fade_in)
                };
                (START, cue)
            }
            SoundEvent::Change(SoundChange { voice, gain, pan, pitch, glide }) => {
                (CHANGE, Self { gain, pan, pitch, ..on(voice, glide) })
            }
            SoundEvent::Stop(SoundStop { voice, fade_out }) => (STOP, on(voice, fade_out)),
            _ => return None,
        })
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_is_audible(step: Handle) -> bool {
    on_step(step, |step| step.is_audible())
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_play(step: Handle, cue: Versioned<Cue>) {
    quiet(|| {
        let cue = cue.read()?;
        let (sound, bus, voice) = (cue.sound.read(), cue.bus.read(), Voice(cue.voice));
        let mut start = sdk::Cue::new(&sound).gain(cue.gain).pan(cue.pan).pitch(cue.pitch);
        start = start.offset(Millis(cue.offset_ms)).fade_in(Millis(cue.fade_ms));
        start = if cue.looped { start.looped(voice) } else { start.voice(voice) };
        present(step)?.step.play(if bus.is_empty() { start } else { start.bus(&bus) });
        Ok(())
    });
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_change(step: Handle, cue: Versioned<Cue>) {
    quiet(|| {
        let Cue { voice, gain, pan, pitch, fade_ms, .. } = *cue.read()?;
        let (voice, glide) = (Voice(voice), Millis(fade_ms));
        present(step)?.step.change(SoundChange { voice, gain, pan, pitch, glide });
        Ok(())
    });
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_stop(step: Handle, voice: u32, fade_ms: u32) {
    on_step(step, |step| step.stop(Voice(voice), Millis(fade_ms)));
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_samples(step: Handle, rate: u32, count: Option<&mut usize>) -> *mut f32 {
    quiet(|| {
        let count = present(count)?;
        *count = 0;
        let samples = present(step)?.step.samples(SampleRate(rate));
        *count = samples.len();
        Ok(samples.as_mut_ptr())
    })
}

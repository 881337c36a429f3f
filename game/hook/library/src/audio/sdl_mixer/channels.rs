//! What each of SDL_mixer's channels is playing, and the events that say so.

use super::api;
use super::files::File;
use crate::os::core;
use retake_events::{Event, Millis, SoundChange, SoundStart, SoundStop, Voice};
use retake_hook_core::{Lock, backend};
use std::collections::BTreeMap;
use std::ffi::c_int;
use std::time::Duration;

/// SDL_mixer's loudest volume.
pub const FULL: f32 = 128.0;

pub static STATE: Lock<State> = Lock::new(State::NEW);

pub struct State {
    playing: BTreeMap<Slot, Playing>,
    /// SDL_mixer forgets these when a channel's sound ends.
    pub places: BTreeMap<Slot, Place>,
    pub master: f32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    Music,
    Channel(c_int),
}

#[derive(Clone, Copy)]
pub struct Place {
    pub left: f32,
    pub right: f32,
    pub nearness: f32,
}

struct Playing {
    /// Until it is logged, at the end of its first frame, when its level is known.
    start: Option<SoundStart>,
    level: SoundChange,
    /// When it will run out by itself, which needs no event.
    runs_out: Option<Duration>,
}

impl State {
    const NEW: Self = Self { playing: BTreeMap::new(), places: BTreeMap::new(), master: 1.0 };

    pub fn end(&mut self, slot: Slot, fade_out: Millis) {
        let Some(playing) = self.playing.remove(&slot) else { return };
        self.places.remove(&slot);
        let cut_short = playing.runs_out.is_none_or(|end| end > core().clock.now());
        if playing.start.is_none() && cut_short {
            core().outbox.log(Event::SoundStop(SoundStop { voice: slot.voice(), fade_out }));
        }
    }

    /// SDL_mixer has closed its device.
    pub fn end_all(&mut self) {
        let slots: Vec<_> = self.playing.keys().copied().collect();
        slots.into_iter().for_each(|slot| self.end(slot, Millis(0)));
        *self = Self::NEW;
    }

    pub fn end_silent(&mut self) {
        let silent: Vec<_> =
            self.playing.keys().copied().filter(|slot| !slot.is_playing()).collect();
        silent.into_iter().for_each(|slot| self.end(slot, Millis(0)));
    }

    fn level(&self, slot: Slot) -> SoundChange {
        let Place { left, right, nearness } =
            self.places.get(&slot).copied().unwrap_or(Place::CENTRE);
        let louder = left.max(right);
        let (volume, paused) = match slot {
            Slot::Music => (api::Mix_VolumeMusic(-1) as f32, api::Mix_PausedMusic()),
            Slot::Channel(channel) => {
                // SAFETY: only a channel that is playing has a level.
                let chunk = unsafe { api::Mix_GetChunk(channel) };
                let own = chunk.map_or(0.0, |chunk| f32::from(chunk.volume()) / FULL);
                let volume = api::Mix_Volume(channel, -1) as f32;
                (volume * own * self.master, api::Mix_Paused(channel))
            }
        };
        // Steps that nobody can hear would only fill the take.
        let coarse = |value: f32, steps: f32| (value * steps).round() / steps;
        SoundChange {
            voice: slot.voice(),
            gain: coarse(volume / FULL * louder * nearness, FULL),
            pan: if louder > 0.0 { coarse((right - left) / louder, 16.0) } else { 0.0 },
            pitch: if paused == 0 { 1.0 } else { 0.0 },
            glide: Millis(0),
        }
    }
}

impl Place {
    pub const CENTRE: Self = Self { left: 1.0, right: 1.0, nearness: 1.0 };
}

impl Slot {
    fn voice(self) -> Voice {
        match self {
            Self::Music => Voice(0),
            Self::Channel(channel) => Voice(channel as u32 + 1),
        }
    }

    fn is_playing(self) -> bool {
        0 != match self {
            Self::Music => api::Mix_PlayingMusic(),
            Self::Channel(channel) => api::Mix_Playing(channel),
        }
    }
}

/// Notes that a file has begun in a slot. `plays` is 0 for a loop.
pub fn begin(slot: Slot, file: File, plays: u32, offset: Millis, fade_in: Millis) {
    core().backends.mixer.register(&SdlMixer);
    let File { name, hash, length } = file;
    let (bus, voice) = (if slot == Slot::Music { "music" } else { "fx" }.into(), slot.voice());
    let start = SoundStart {
        name,
        hash,
        bus,
        voice,
        gain: 1.0,
        pan: 0.0,
        pitch: 1.0,
        plays,
        offset,
        fade_in,
    };
    let runs_out = length.filter(|_| plays > 0).map(|length| core().clock.now() + length * plays);
    let mut state = STATE.lock();
    // SDL_mixer may have got here by way of another of its own functions, which is no new sound.
    if state.playing.get(&slot).is_some_and(|playing| playing.start.is_none()) {
        state.end(slot, Millis(0));
    }
    let level = state.level(slot);
    state.playing.insert(slot, Playing { start: Some(start), level, runs_out });
}

struct SdlMixer;

impl backend::Mixer for SdlMixer {
    /// Logs what has changed in this frame.
    fn before_mixing(&self) {
        let mut state = STATE.lock();
        state.end_silent();
        let levels: Vec<_> = state.playing.keys().map(|&slot| state.level(slot)).collect();
        for (playing, level) in state.playing.values_mut().zip(levels) {
            let SoundChange { gain, pan, pitch, .. } = level;
            match playing.start.take() {
                Some(start) => {
                    core().outbox.log(Event::SoundStart(SoundStart { gain, pan, pitch, ..start }))
                }
                None if level != playing.level => core().outbox.log(Event::SoundChange(level)),
                None => {}
            }
            playing.level = level;
            playing.runs_out.take_if(|_| pitch == 0.0);
        }
    }

    /// Forgets what has run out in this frame.
    fn after_mixing(&self) {
        let mut state = STATE.lock();
        if state.playing.contains_key(&Slot::Music) && !Slot::Music.is_playing() {
            state.playing.remove(&Slot::Music);
        }
        state.end_silent();
    }
}

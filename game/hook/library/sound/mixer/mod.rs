//! What SDL_mixer plays, as sound events, so that it can be mixed again with other levels.
//!
//! Only the calls that start a sound, or set something that cannot be asked for, have stand-ins.
//! The rest is read from SDL_mixer once a frame, which also catches fades, groups and time limits.

mod files;
mod hooks;

use crate::os::{Handle, modules};
use crate::{Shared, session, time};
use files::File;
use retake_events::{Event, Millis, SoundChange, SoundStart, SoundStop, Voice};
use std::collections::BTreeMap;
use std::ffi::{CStr, c_int};
use std::time::Duration;

/// SDL_mixer's loudest volume.
const FULL: f32 = 128.0;

static STATE: Shared<State> = Shared::new(State::NEW);

struct State {
    playing: BTreeMap<Slot, Playing>,
    /// SDL_mixer forgets these when a channel's sound ends.
    places: BTreeMap<Slot, Place>,
    master: f32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Slot {
    Music,
    Channel(c_int),
}

#[derive(Clone, Copy)]
struct Place {
    left: f32,
    right: f32,
    nearness: f32,
}

struct Playing {
    /// Until it is logged, at the end of its first frame, when its level is known.
    start: Option<SoundStart>,
    level: SoundChange,
    /// When it will run out by itself, which needs no event.
    runs_out: Option<Duration>,
}

fn library(name: &CStr) -> Handle {
    modules::symbol_in(&["libSDL2_mixer", "libSDL_mixer"], name)
}

impl State {
    const NEW: Self = Self { playing: BTreeMap::new(), places: BTreeMap::new(), master: 1.0 };

    fn end(&mut self, slot: Slot, fade_out: Millis) {
        let Some(playing) = self.playing.remove(&slot) else { return };
        self.places.remove(&slot);
        let cut_short = playing.runs_out.is_none_or(|end| end > time::now());
        if playing.start.is_none() && cut_short {
            session::log(Event::SoundStop(SoundStop { voice: slot.voice(), fade_out }));
        }
    }

    fn end_silent(&mut self) {
        let silent: Vec<_> =
            self.playing.keys().copied().filter(|slot| !slot.is_playing()).collect();
        silent.into_iter().for_each(|slot| self.end(slot, Millis(0)));
    }

    fn level(&self, slot: Slot) -> SoundChange {
        let Place { left, right, nearness } =
            self.places.get(&slot).copied().unwrap_or(Place::CENTRE);
        let louder = left.max(right);
        let (volume, paused) = match slot {
            Slot::Music => (
                call!(library, Mix_VolumeMusic(-1) -> c_int) as f32,
                call!(library, Mix_PausedMusic() -> c_int),
            ),
            Slot::Channel(channel) => {
                let chunk = call!(library, Mix_GetChunk(channel) -> Handle);
                let own = call!(library, Mix_VolumeChunk(chunk, -1) -> c_int).max(0) as f32 / FULL;
                let volume = call!(library, Mix_Volume(channel, -1) -> c_int) as f32;
                (volume * own * self.master, call!(library, Mix_Paused(channel) -> c_int))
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
    const CENTRE: Self = Self { left: 1.0, right: 1.0, nearness: 1.0 };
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
            Self::Music => call!(library, Mix_PlayingMusic() -> c_int),
            Self::Channel(channel) => call!(library, Mix_Playing(channel) -> c_int),
        }
    }
}

/// Notes that a file has begun in a slot. `plays` is 0 for a loop.
fn begin(slot: Slot, file: File, plays: u32, offset: Millis, fade_in: Millis) {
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
    let runs_out = length.filter(|_| plays > 0).map(|length| time::now() + length * plays);
    let mut state = STATE.lock();
    // SDL_mixer may have got here by way of another of its own functions, which is no new sound.
    if state.playing.get(&slot).is_some_and(|playing| playing.start.is_none()) {
        state.end(slot, Millis(0));
    }
    let level = state.level(slot);
    state.playing.insert(slot, Playing { start: Some(start), level, runs_out });
}

/// Logs what has changed in this frame.
pub fn before_mixing() {
    let mut state = STATE.lock();
    state.end_silent();
    let levels: Vec<_> = state.playing.keys().map(|&slot| state.level(slot)).collect();
    for (playing, level) in state.playing.values_mut().zip(levels) {
        let SoundChange { gain, pan, pitch, .. } = level;
        match playing.start.take() {
            Some(start) => {
                session::log(Event::SoundStart(SoundStart { gain, pan, pitch, ..start }))
            }
            None if level != playing.level => session::log(Event::SoundChange(level)),
            None => {}
        }
        playing.level = level;
        playing.runs_out.take_if(|_| pitch == 0.0);
    }
}

/// Forgets what has run out in this frame.
pub fn after_mixing() {
    let mut state = STATE.lock();
    if state.playing.contains_key(&Slot::Music) && !Slot::Music.is_playing() {
        state.playing.remove(&Slot::Music);
    }
    state.end_silent();
}

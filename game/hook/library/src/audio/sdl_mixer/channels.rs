//! What each of SDL_mixer's channels is playing, and the events that say so.

use super::files::File;
use super::{api, omissions};
use crate::os::core;
use retake_events::{Event, Frame, Millis, SoundChange, SoundStart, SoundStop, Voice};
use retake_hook_core::audio::Track;
use retake_hook_core::{Lock, backend};
use std::collections::BTreeMap;
use std::ffi::c_int;
use std::time::Duration;

/// SDL_mixer's loudest volume.
pub const FULL: f32 = 128.0;

/// The channel that stands for the finished mix.
const POST: Slot = Slot::Channel(-2);
/// As long as `mix` takes over a stop.
const CROSS_FADE: Millis = Millis(5);

pub static STATE: Lock<State> = Lock::new(State::NEW);

pub struct State {
    playing: BTreeMap<Slot, Playing>,
    /// SDL_mixer forgets these when a channel's sound ends.
    pub places: BTreeMap<Slot, Place>,
    pub master: f32,
    /// Where the music is, if it is followed, and the event that began it.
    track: Option<(Track, SoundStart)>,
    /// When the music's fade-out ends. The game can still cut that short.
    fades_until: Option<Duration>,
    /// Whether the game's own synthesiser plays in the music's place.
    pub is_hooked: bool,
    /// How much SDL_mixer mixes at once, and so how far it may be ahead of the clock.
    pub buffer: Duration,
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
    const NEW: Self = Self {
        playing: BTreeMap::new(),
        places: BTreeMap::new(),
        master: 1.0,
        track: None,
        fades_until: None,
        is_hooked: false,
        buffer: Duration::ZERO,
    };

    pub fn end(&mut self, slot: Slot, fade_out: Millis) {
        self.end_by(core().clock.now(), slot, fade_out);
    }

    /// A sound that would have run out by that time needs no event.
    fn end_by(&mut self, time: Duration, slot: Slot, fade_out: Millis) {
        let Some(playing) = self.playing.remove(&slot) else { return };
        self.places.remove(&slot);
        if playing.start.is_none() && playing.runs_out.is_none_or(|end| end > time) {
            slot.log_stop(fade_out);
            if fade_out > Millis(0) && core().rules.follows_mixer {
                self.fades_until = Some(time + Duration::from_millis(fade_out.0.into()));
            }
        }
    }

    /// Follows the music that has just begun.
    pub fn follow(&mut self, track: Track) {
        let Some(start) = self.playing.get_mut(&Slot::Music).and_then(|it| it.start.as_mut())
        else {
            return;
        };
        (start.plays, start.offset) = (track.plays(), Millis(track.position.as_millis() as u32));
        self.track = Some((track, start.clone()));
    }

    /// The game has moved its music, which had been decoded so far.
    pub fn seek(&mut self, position: Duration, decoded: Option<Duration>) {
        if self.track.as_mut().is_some_and(|(track, _)| track.seek(position, decoded)) {
            self.restart_music(Millis(0));
        }
    }

    fn restart_music(&mut self, fade_in: Millis) {
        let Some((playing, (track, first))) =
            self.playing.get_mut(&Slot::Music).zip(self.track.as_ref())
        else {
            return;
        };
        let fade_in = playing.start.as_ref().map(|it| it.fade_in).unwrap_or_else(|| {
            Slot::Music.log_stop(Millis(0));
            fade_in
        });
        let offset = Millis(track.position.as_millis() as u32);
        playing.start = Some(SoundStart { plays: track.plays(), offset, fade_in, ..first.clone() });
    }

    /// Takes in what became of the music in the last frame.
    fn catch_up_with_music(&mut self) {
        let music = self.playing.get(&Slot::Music);
        let has_played = music.is_some_and(|it| it.start.is_none() && it.level.pitch != 0.0);
        if has_played && self.track.as_mut().is_some_and(|(track, _)| track.advance(frame_length()))
        {
            self.restart_music(CROSS_FADE);
        }
        if self.fades_until.is_some() && !Slot::Music.is_playing() {
            self.cut_fade();
        }
    }

    fn cut_fade(&mut self) {
        if self.fades_until.take().is_some_and(|end| end > core().clock.now()) {
            Slot::Music.log_stop(Millis(0));
        }
    }

    /// SDL_mixer has closed its device.
    pub fn end_all(&mut self) {
        let slots: Vec<_> = self.playing.keys().copied().collect();
        slots.into_iter().for_each(|slot| self.end(slot, Millis(0)));
        *self = Self::NEW;
    }

    pub fn end_silent(&mut self) {
        self.end_silent_by(core().clock.now());
    }

    fn end_silent_by(&mut self, time: Duration) {
        let silent: Vec<_> =
            self.playing.keys().copied().filter(|slot| !slot.is_playing()).collect();
        silent.into_iter().for_each(|slot| self.end_by(time, slot, Millis(0)));
    }

    fn level(&self, slot: Slot) -> SoundChange {
        let follows = core().rules.follows_mixer;
        let place = |slot| self.places.get(&slot).copied().unwrap_or(Place::CENTRE);
        let (own, all) = (place(slot), if follows { place(POST) } else { Place::CENTRE });
        let (left, right, nearness) =
            (own.left * all.left, own.right * all.right, own.nearness * all.nearness);
        let is_held =
            follows && (core().audio.playing() == 0 || slot == Slot::Music && self.is_hooked);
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
            pitch: if paused == 0 && !is_held { 1.0 } else { 0.0 },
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

    fn log_stop(self, fade_out: Millis) {
        core().outbox.log(Event::SoundStop(SoundStop { voice: self.voice(), fade_out }));
    }

    fn is_playing(self) -> bool {
        0 != match self {
            Self::Music => api::Mix_PlayingMusic(),
            Self::Channel(channel) => api::Mix_Playing(channel),
        }
    }
}

pub fn frame_length() -> Duration {
    core().settings.rate.time_of(Frame(1))
}

/// Notes that a file has begun in a slot. `plays` is 0 for a loop.
pub fn begin(slot: Slot, file: File, plays: u32, offset: Millis, fade_in: Millis) {
    core().backends.mixer.register(&SdlMixer);
    let File { name, hash, length, .. } = file;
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
    if slot == Slot::Music {
        state.cut_fade();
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
        state.catch_up_with_music();
        if core().audio.playing() > 1 {
            omissions::note("what the game plays on another sound device");
        }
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
        state.fades_until.take_if(|_| !Slot::Music.is_playing());
        // A sound is mixed from the start of its frame, whenever in that it began.
        let lead =
            if core().rules.follows_mixer { state.buffer + frame_length() } else { Duration::ZERO };
        state.end_silent_by(core().clock.now() + lead);
    }
}

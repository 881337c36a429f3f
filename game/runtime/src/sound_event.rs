//! What a game's speakers are told.

use crate::{Event, SoundChange, SoundStart, SoundStop};

/// What [`Game::hear`](crate::Game::hear) is to do on the speakers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SoundEvent {
    /// Start a sound.
    Start(SoundStart),
    /// Give a voice a new gain, pan and pitch.
    Change(SoundChange),
    /// Stop a voice.
    Stop(SoundStop),
}

impl SoundEvent {
    pub(crate) fn of(event: &Event) -> Option<Self> {
        match event {
            Event::SoundStart(start) => Some(Self::Start(start.clone())),
            Event::SoundChange(change) => Some(Self::Change(*change)),
            Event::SoundStop(stop) => Some(Self::Stop(*stop)),
            _ => None,
        }
    }
}

/// For a game that plays its sounds through `retake-mix`.
impl From<SoundEvent> for Event {
    fn from(sound: SoundEvent) -> Self {
        match sound {
            SoundEvent::Start(start) => Self::SoundStart(start),
            SoundEvent::Change(change) => Self::SoundChange(change),
            SoundEvent::Stop(stop) => Self::SoundStop(stop),
        }
    }
}

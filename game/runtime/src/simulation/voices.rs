//! The sounds that a game may still change or stop. A take that begins in the middle of play, or
//! a replay after a seek, starts them again from where they were.

use crate::cue::NO_VOICE;
use crate::{Millis, SoundChange, SoundStart, SoundStop, Voice};

/// How many voices are followed. The SDK cannot tell when a sound has played out, so past this the
/// oldest is taken to have done so, with loops going last.
pub const MAX_VOICES: usize = 256;

/// Oldest first.
#[derive(Debug)]
pub struct Voices(Vec<Playing>);

#[derive(Debug)]
struct Playing {
    /// With the latest gain, pan and pitch.
    start: SoundStart,
    /// How far it has come through its file since.
    seconds: f64,
}

impl Voices {
    pub fn new() -> Self {
        Self(Vec::with_capacity(MAX_VOICES))
    }

    pub fn start(&mut self, start: &SoundStart) {
        if start.voice == NO_VOICE {
            return;
        }
        if self.0.len() == MAX_VOICES {
            self.0.remove(self.0.iter().position(|old| old.start.plays != 0).unwrap_or(0));
        }
        self.0.push(Playing { start: start.clone(), seconds: 0.0 });
    }

    /// Whether the change makes a difference.
    pub fn change(&mut self, change: &SoundChange) -> bool {
        let Some(index) = self.find(change.voice) else { return false };
        let start = &mut self.0[index].start;
        let before = (start.gain, start.pan, start.pitch);
        (start.gain, start.pan, start.pitch) = (change.gain, change.pan, change.pitch);
        before != (change.gain, change.pan, change.pitch)
    }

    /// Whether there was a sound to stop.
    pub fn stop(&mut self, voice: Voice) -> bool {
        self.find(voice).map(|index| self.0.remove(index)).is_some()
    }

    pub fn advance(&mut self, seconds: f32) {
        for playing in &mut self.0 {
            playing.seconds += f64::from(seconds * playing.start.pitch);
        }
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// What starts each sound from where it is now.
    pub fn resumed(&self) -> impl ExactSizeIterator<Item = SoundStart> {
        self.0.iter().map(|Playing { start, seconds }| SoundStart {
            offset: Millis(start.offset.0.saturating_add((seconds * 1000.0).round() as u32)),
            fade_in: Millis(0),
            ..start.clone()
        })
    }

    /// What stops them all.
    pub fn stops(&self) -> impl Iterator<Item = SoundStop> {
        let voices = self.0.iter().map(|playing| playing.start.voice);
        voices.map(|voice| SoundStop { voice, fade_out: Millis(0) })
    }

    fn find(&self, voice: Voice) -> Option<usize> {
        self.0.iter().position(|playing| playing.start.voice == voice)
    }
}

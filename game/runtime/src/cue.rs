//! A sound to start.

use crate::{Millis, Voice};

/// The voice of sounds that nothing will change or stop.
pub(crate) const NO_VOICE: Voice = Voice(0);

/// A declared sound, and how to play it. A bare name plays it once, as it is, on the bus `fx`.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Cue<'a> {
    pub(crate) sound: &'a str,
    pub(crate) bus: &'a str,
    pub(crate) voice: Voice,
    pub(crate) gain: f32,
    pub(crate) pan: f32,
    pub(crate) pitch: f32,
    pub(crate) looped: bool,
    pub(crate) offset: Millis,
    pub(crate) fade_in: Millis,
}

impl<'a> Cue<'a> {
    /// The sound that was declared by this name.
    pub fn new(sound: &'a str) -> Self {
        Self {
            sound,
            bus: "fx",
            voice: NO_VOICE,
            gain: 1.0,
            pan: 0.0,
            pitch: 1.0,
            looped: false,
            offset: Millis(0),
            fade_in: Millis(0),
        }
    }

    /// Sets the group that it is mixed in, such as `music`.
    pub fn bus(self, bus: &'a str) -> Self {
        Self { bus, ..self }
    }

    /// Gives it a number of the game's choice, from 1, by which to change or stop it. A voice
    /// plays one sound at a time, so this stops the one before.
    pub fn voice(self, voice: Voice) -> Self {
        Self { voice, ..self }
    }

    /// Plays it on a voice, over and over until it is stopped.
    pub fn looped(self, voice: Voice) -> Self {
        Self { voice, looped: true, ..self }
    }

    /// Sets its loudness. Linear: 1 leaves it as it is.
    pub fn gain(self, gain: f32) -> Self {
        Self { gain, ..self }
    }

    /// Places it from -1 (left) to 1 (right).
    pub fn pan(self, pan: f32) -> Self {
        Self { pan, ..self }
    }

    /// Sets its speed: 2 is an octave up.
    pub fn pitch(self, pitch: f32) -> Self {
        Self { pitch, ..self }
    }

    /// Starts it this far into its file.
    pub fn offset(self, offset: Millis) -> Self {
        Self { offset, ..self }
    }

    /// Makes it rise from silence over this long.
    pub fn fade_in(self, fade_in: Millis) -> Self {
        Self { fade_in, ..self }
    }
}

impl<'a> From<&'a str> for Cue<'a> {
    fn from(sound: &'a str) -> Self {
        Self::new(sound)
    }
}

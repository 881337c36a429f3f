//! The start of a sound, whether a take or a cue sheet asks for it.

use crate::sounds::SoundName;
use retake_format::{Frame, Millis, Moment, Name, SoundStart, Voice};
use std::time::Duration;

/// One playing of a sound.
#[derive(Clone, Debug)]
pub(crate) struct Cue {
    pub at: Moment,
    pub sound: SoundName,
    pub bus: Name,
    /// What later events call it. A cue sheet has none.
    pub voice: Option<Voice>,
    pub params: Params,
    /// 0 is for ever.
    pub plays: u32,
    pub offset: Moment,
    pub length: Option<Moment>,
    pub fade_in: Moment,
    /// Ends where the sound does.
    pub fade_out: Option<Moment>,
}

/// What can change while a sound plays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Params {
    pub gain: f32,
    pub pan: f32,
    pub pitch: f32,
}

impl Cue {
    pub fn of(frame: Frame, start: &SoundStart) -> Self {
        Self {
            at: Moment::Frame(frame),
            sound: SoundName {
                path: start.name.clone(),
                hash: Some(start.hash),
                repeats: start.plays != 1,
            },
            bus: start.bus.clone(),
            voice: Some(start.voice),
            params: Params { gain: start.gain, pan: start.pan, pitch: start.pitch },
            plays: start.plays,
            offset: moment(start.offset),
            length: None,
            fade_in: moment(start.fade_in),
            fade_out: None,
        }
    }

    /// Whether it fades out, and has no end but that of the mix.
    pub fn is_a_fading_loop(&self) -> bool {
        self.plays == 0 && self.length.is_none() && self.fade_out.is_some()
    }
}

impl Params {
    pub const MAX_GAIN: f32 = 10_000.0;
    pub const MAX_PITCH: f32 = 100.0;

    /// The nearest settings that can be played. A game's own arithmetic can give anything.
    pub fn playable(self) -> Self {
        let within =
            |value: f32, low, high| if value.is_nan() { 0.0 } else { value.clamp(low, high) };
        Self {
            gain: within(self.gain, -Self::MAX_GAIN, Self::MAX_GAIN),
            pan: within(self.pan, -1.0, 1.0),
            pitch: within(self.pitch, 0.0, Self::MAX_PITCH),
        }
    }

    /// The gains of left and right. Panning only turns the far side down, and a paused sound is
    /// silent rather than stuck at a level.
    pub fn sides(self) -> [f32; 2] {
        let gain = if self.pitch == 0.0 { 0.0 } else { self.gain };
        [1.0 - self.pan, 1.0 + self.pan].map(|side| side.min(1.0) * gain)
    }
}

pub(crate) fn moment(millis: Millis) -> Moment {
    Moment::Time(Duration::from_millis(millis.0.into()))
}

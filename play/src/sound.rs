//! The sound that goes with a schedule: the game's own samples, its sound events, or both.

use crate::schedule::Schedule;
use anyhow::Result;
use retake_format::{Frame, SampleRate};
use retake_mix::{Options, Sounds};
use retake_movie::Soundtrack;
use retake_shell::note;
use std::ops::Range;

/// What is to be heard.
#[derive(Clone)]
pub struct Sources {
    /// For the take as a whole.
    pub options: Options,
    /// Whether the samples of the game's own mixer are.
    pub own_mixer: bool,
    /// Where the files are, if sound events are.
    pub events: Option<Sounds>,
}

impl Sources {
    /// The options for what passes during a schedule.
    pub fn options_for(&self, schedule: &Schedule) -> Options {
        let mut options = self.options.clone();
        (options.from, options.to) = (schedule.span().start, Some(schedule.span().end));
        options
    }

    pub fn soundtrack(&self, schedule: &Schedule) -> Result<Soundtrack> {
        Ok(Soundtrack::new(&self.options_for(schedule), self.own_mixer, self.events.as_ref())?)
    }

    /// The frames to replay. Filters reach a little to both sides of what is heard.
    pub fn frames_needed(&self, schedule: &Schedule) -> Range<Frame> {
        let mut options = self.options_for(schedule);
        options.tail = false;
        let (span, horizon) = (schedule.span(), options.horizon().unwrap_or(Frame::MAX));
        // Earlier events are in the take, but earlier samples come only from the game.
        let reach = if self.own_mixer { horizon.0 - span.end.0 } else { 0 };
        Frame(span.start.0.saturating_sub(reach))..horizon
    }
}

/// The rate for a game's own sound. It is kept if it is a usual one for video, and so good enough
/// for music that is laid under it later.
pub fn stream_rate(mixer: Option<SampleRate>) -> SampleRate {
    mixer.filter(|rate| [44_100, 88_200, 96_000].contains(&rate.0)).unwrap_or(SampleRate(48_000))
}

/// Only `mix` and `retake render` turn sound events into sound.
pub fn note_unheard_events(take: &str) {
    note(format_args!(
        "{take} has sound events, which are not in this output: use `retake render`, or `mix` and \
         then `mux --audio`"
    ));
}

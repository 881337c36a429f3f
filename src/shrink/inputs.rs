//! A take's input, and the ways to make it less.

use anyhow::Result;
use retake_format::{Event, Frame, InputState};
use retake_shell::TakeFile;
use std::fmt;
use std::ops::Range;

/// Input, and how long the game runs with it.
#[derive(Clone, Debug, PartialEq)]
pub struct Inputs {
    pub events: Vec<(Frame, Event)>,
    pub frames: Frame,
}

impl Inputs {
    pub fn of(take: &TakeFile) -> Result<Self> {
        let inputs = take.events()?.filter(|it| it.as_ref().map_or(true, |it| it.1.is_input()));
        Ok(Self { events: inputs.collect::<Result<_>>()?, frames: take.frames() })
    }

    /// Less input is better, and then less time.
    pub fn size(&self) -> (usize, Frame) {
        (self.events.len(), self.frames)
    }

    /// The same, for a run of another length.
    pub fn until(&self, frames: Frame) -> Self {
        let events = self.events.iter().take_while(|event| event.0 < frames).cloned().collect();
        Self { events, frames }
    }

    /// Without some of the events, and without any release that is left with no press. The state
    /// that the take starts from stays.
    pub fn without(&self, dropped: Range<usize>) -> Self {
        let (mut input_state, mut original_state) = (InputState::default(), InputState::default());
        let mut events = self.events.clone();
        let mut places = 0..;
        events.retain(|(_, event)| {
            let is_dropped = places.next().is_some_and(|place| dropped.contains(&place));
            let before = original_state.events().count();
            original_state.apply(event);
            // A key that stuck would change more than one that is missing.
            let lets_go = original_state.events().count() < before && dropped.len() > 1;
            (!is_dropped || lets_go || matches!(event, Event::Start(_))) && input_state.apply(event)
        });
        Self { events, frames: self.frames }
    }

    /// The frames before each event and, last, those up to the end.
    pub fn gaps(&self) -> Vec<u64> {
        let frames = self.events.iter().map(|event| event.0.0).chain([self.frames.0]);
        frames.scan(0, |last, frame| Some(frame - std::mem::replace(last, frame))).collect()
    }

    /// The same events, with these gaps. The last event still has a frame to act in.
    pub fn with_gaps(&self, gaps: &[u64]) -> Self {
        let mut shifted = self.clone();
        let mut frame = 0;
        for (event, gap) in shifted.events.iter_mut().zip(gaps) {
            frame += gap;
            event.0 = Frame(frame);
        }
        shifted.frames = Frame(frame + gaps[self.events.len()].max(1));
        shifted
    }
}

impl fmt::Display for Inputs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} inputs in {} frames", self.events.len(), self.frames)
    }
}

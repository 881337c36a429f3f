//! A script's lines as events at frames.

use super::input::{self, Input};
use super::{Controls, Script, ScriptError};
use crate::{Event, Frame, InputState, MouseMove, Rate};
use std::collections::VecDeque;
use std::time::Duration;

/// How long `tap` and `click` hold.
const TAP: Duration = Duration::from_millis(100);

/// A script's input for one game.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Resolved {
    /// Input and markers, in order. What changes nothing is left out.
    pub events: Vec<(Frame, Event)>,
    /// The frame of the first `end` line.
    pub end: Option<Frame>,
}

impl Script {
    /// Resolves the script's moments and names. Its lines may come in any order.
    pub fn resolve(&self, rate: Rate, controls: Controls) -> Result<Resolved, ScriptError> {
        let mut inputs = Vec::with_capacity(self.lines.len());
        for line in &self.lines {
            let wrong = |cause| ScriptError { line: line.number, cause };
            let frame = line.when.frame(rate);
            if frame > Frame::MAX {
                return Err(wrong(format!("a take has at most {} frames", Frame::MAX)));
            }
            inputs.push((frame, input::parse(line.verb, &line.rest, controls).map_err(wrong)?));
        }
        inputs.sort_by_key(|input| input.0);

        let mut builder = Builder::default();
        for (frame, input) in inputs {
            builder.release_taps(frame);
            match input {
                Input::Once(event) => builder.push(frame, event),
                Input::Tap(press) => builder.tap(frame, press, rate.frame_at(TAP)),
                Input::MouseTo { x, y } => {
                    let (dx, dy) =
                        (x.wrapping_sub(builder.mouse.0), y.wrapping_sub(builder.mouse.1));
                    builder.push(frame, Event::MouseMove(MouseMove { x, y, dx, dy }));
                }
                Input::End => _ = builder.resolved.end.get_or_insert(frame),
            }
        }
        builder.release_taps(Frame(u64::MAX));
        Ok(builder.resolved)
    }
}

#[derive(Default)]
struct Builder {
    resolved: Resolved,
    input_state: InputState,
    /// The releases that taps still owe, soonest first.
    taps: VecDeque<(Frame, Event)>,
    mouse: (i32, i32),
}

impl Builder {
    fn push(&mut self, frame: Frame, event: Event) {
        // A later line about a key overrules a tap that still holds it.
        let release = event.release().unwrap_or_else(|| event.clone());
        self.taps.retain(|tap| tap.1 != release);
        if let Event::MouseMove(motion) = event {
            self.mouse = (motion.x, motion.y);
        }
        if self.input_state.apply(&event) {
            self.resolved.events.push((frame, event));
        }
    }

    fn tap(&mut self, frame: Frame, press: Event, length: Frame) {
        if let Some(release) = press.release() {
            // Letting go first makes each of two quick taps count.
            self.push(frame, release.clone());
            self.push(frame, press);
            self.taps.push_back((Frame(frame.0 + length.0), release));
        }
    }

    fn release_taps(&mut self, until: Frame) {
        while let Some((frame, release)) = self.taps.pop_front_if(|tap| tap.0 <= until) {
            self.push(frame, release);
        }
    }
}

//! Where a recording's input comes from.

use crate::GameArgs;
use anyhow::{Context, Result};
use retake_format::script::{Controls, Script};
use retake_format::{Event, Frame, NamedValue, Rate};
use retake_wire::{Hello, Integration};
use std::iter::{self, Peekable};
use std::mem;

type Events<'a> = Box<dyn Iterator<Item = Result<(Frame, Event)>> + 'a>;

/// Who plays. Unless it is live, the game runs headless at full speed.
pub enum Input<'a> {
    /// A person, in real time.
    Live,
    /// The same, with a script of devices to stand in for the person.
    Rehearsal(Script),
    /// A script.
    Script {
        /// What messages call it.
        name: String,
        /// Its lines.
        script: Script,
        /// Whether, with no `end` line, the game runs until it quits. Otherwise it is stopped a
        /// second after the last line.
        until_exit: bool,
    },
    /// Input and markers, in order.
    Events(Events<'a>),
}

/// Events, handed out a frame at a time.
pub(crate) struct EventQueue<'a> {
    events: Peekable<Events<'a>>,
    /// Where the game is stopped.
    pub end: Frame,
}

impl<'a> Input<'a> {
    /// Nobody plays.
    pub fn none() -> Self {
        Self::Events(Box::new(iter::empty()))
    }

    /// Itself, and a copy if the same input can be given again.
    pub(super) fn with_copy(self) -> (Self, Option<Self>) {
        /// More events than this are not worth their memory.
        const MOST_EVENTS: usize = 1 << 16;
        match self {
            Self::Script { name, script, until_exit } => {
                let copy = Self::Script { name: name.clone(), script: script.clone(), until_exit };
                (Self::Script { name, script, until_exit }, Some(copy))
            }
            Self::Events(events) => {
                let mut rest = events.peekable();
                let next = || rest.next_if(Result::is_ok)?.ok();
                let first = Vec::from_iter(iter::from_fn(next).take(MOST_EVENTS));
                let copy = rest.peek().is_none().then(|| first.clone().into_iter().map(Ok));
                let all = first.into_iter().map(Ok).chain(rest);
                (Self::Events(Box::new(all)), copy.map(|it| Self::Events(Box::new(it))))
            }
            live => (live, None),
        }
    }

    /// What a hooked game will get, as far as that is known before it starts.
    pub(super) fn preview(&mut self, rate: Rate, frames: Option<Frame>) -> EventQueue<'static> {
        let (events, end) = match self {
            Self::Live => (Vec::new(), None),
            Self::Rehearsal(script) | Self::Script { script, .. } => {
                // A script that is wrong, or is an SDK game's, is judged once the game has joined.
                let resolved = script.resolve(rate, Controls::Devices).unwrap_or_default();
                let last = resolved.events.last().map(|last| last.0.next());
                (resolved.events, resolved.end.or(frames).or(last))
            }
            Self::Events(events) => {
                let mut rest = mem::replace(events, Box::new(iter::empty())).peekable();
                let next = || rest.next_if(|it| matches!(it, Ok((Frame(0), _))))?.ok();
                let first = Vec::from_iter(iter::from_fn(next));
                *events = Box::new(first.clone().into_iter().map(Ok).chain(rest));
                (first, None)
            }
        };
        let end = end.unwrap_or_default().min(frames.unwrap_or(Frame::MAX));
        EventQueue::new(Box::new(events.into_iter().map(Ok)), end)
    }

    pub(super) fn queue(
        self,
        game: &GameArgs,
        hello: &Hello,
        rate: Rate,
        frames: Option<Frame>,
    ) -> Result<EventQueue<'a>> {
        let (events, end): (Events, _) = match self {
            Self::Live => (Box::new(iter::empty()), frames),
            Self::Rehearsal(script) => {
                let events = script.resolve(rate, Controls::Devices)?.events;
                (Box::new(events.into_iter().map(Ok)), frames)
            }
            Self::Events(events) => (events, frames),
            Self::Script { name, script, until_exit } => {
                let Hello { buttons, axes, tweaks, .. } = hello;
                let controls = match hello.integration {
                    Integration::Hook => Controls::Devices,
                    Integration::Sdk => Controls::Named { buttons, axes, tweaks },
                };
                let resolved = script.resolve(rate, controls).with_context(|| name.clone())?;
                let end = [frames, resolved.end].into_iter().flatten().min().or_else(|| {
                    if resolved.events.is_empty() && !until_exit {
                        game.note(format_args!(
                            "{name} has no events, so the game runs until it quits"
                        ));
                    }
                    let last = resolved.events.last().filter(|_| !until_exit)?.0;
                    game.note(format_args!(
                        "{name} has no `end`, so it ends a second after its last event"
                    ));
                    Some(Frame(last.0 + u64::from(rate.frames_in_a_second())))
                });
                (Box::new(resolved.events.into_iter().map(Ok)), end)
            }
        };
        Ok(EventQueue::new(events, end.unwrap_or(Frame::MAX)))
    }
}

impl<'a> EventQueue<'a> {
    pub fn new(events: Events<'a>, end: Frame) -> Self {
        Self { events: events.peekable(), end: end.min(Frame::MAX) }
    }

    /// The tweaks of frame 0.
    pub fn first_tweaks(mut self) -> Result<Vec<NamedValue>> {
        let tweak = |event| if let Event::Tweak(tweak) = event { Some(tweak) } else { None };
        Ok(self.at(Frame(0))?.into_iter().filter_map(tweak).collect())
    }

    /// The next event, unless it comes after a frame.
    pub fn next_by(&mut self, frame: Frame) -> Result<Option<(Frame, Event)>> {
        self.events.next_if(|next| !next.as_ref().is_ok_and(|next| next.0 > frame)).transpose()
    }

    /// The events up to a frame's last.
    pub fn at(&mut self, frame: Frame) -> Result<Vec<Event>> {
        iter::from_fn(|| self.next_by(frame).transpose()).map(|next| Ok(next?.1)).collect()
    }
}

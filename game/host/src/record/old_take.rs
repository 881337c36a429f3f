//! The take that a recording continues: its input is given again, and its checks must hold.

use super::EventQueue;
use crate::runner::Runner;
use crate::{CheckArgs, GameArgs, ReplayOptions, replay};
use anyhow::{Result, ensure};
use retake_format::{Aspect, Event, Exit, Frame, HookRules, Marker, MouseMove, NamedValue, Window};
use retake_replay::Verifier;
use retake_shell::TakeFile;
use retake_wire::HandOver;
use std::collections::VecDeque;

/// How F12's markers are named, before their number.
const PLAYERS_MARKER: &str = "mark";
/// After the hurry, live play is ordered this part of a second ahead, and no fewer frames than this.
const LOOKAHEAD: u32 = 4;

/// What to go on from.
#[derive(Clone, Copy)]
pub struct Continuation<'a> {
    /// The old take.
    pub take: &'a TakeFile,
    /// The first frame that is played anew.
    pub at: Frame,
    /// Which of its checks count.
    pub checks: &'a CheckArgs,
    /// Hears how many of its frames have run, until they all have.
    pub on_the_way: &'a dyn Fn(Frame),
}

/// The error of a run that did not reach the hand-over as the old take had.
#[derive(Debug, thiserror::Error)]
#[error("{0}; nothing is written")]
pub struct Astray(String);

pub(super) struct OldTake<'a> {
    continuation: Continuation<'a>,
    hand_over: HandOver,
    /// Whether the game itself hands over, to a player.
    is_live: bool,
    queue: EventQueue<'static>,
    /// The events of each frame that has been ordered and has not come back.
    recorded: VecDeque<Vec<Event>>,
    verifier: Verifier,
    next: Frame,
    last_marker: u64,
    /// Where the take has left the mouse, until a script moves it.
    mouse: Option<(i32, i32)>,
}

impl<'a> OldTake<'a> {
    pub fn new(continuation: Continuation<'a>, is_live: bool) -> Result<Self> {
        let Continuation { take, at, checks, .. } = continuation;
        checks.require_some_in(take)?;
        // A take from before the game reported its state still checks all else.
        let mut aspects = checks.aspects();
        aspects.retain(|&aspect| aspect != Aspect::State || take.has_checks_of(aspect));
        let verifier = Verifier::new(take.header(), Frame(0)).only(&aspects);
        Ok(Self {
            continuation,
            hand_over: HandOver::new(at, take.header().rate),
            is_live,
            queue: EventQueue::new(Box::new(take.events()?), at),
            recorded: VecDeque::new(),
            verifier: verifier.until(take.frames(), take.ending()),
            next: Frame(0),
            last_marker: 0,
            mouse: None,
        })
    }

    pub fn left_at(&self) -> Frame {
        self.hand_over.at
    }

    /// Its events, from the start.
    pub fn events<'b>(&self) -> Result<EventQueue<'b>> {
        Ok(EventQueue::new(Box::new(self.continuation.take.events()?), self.left_at()))
    }

    /// Adds what the game must know as it starts.
    pub fn add_options(&self, options: &mut Vec<NamedValue>) {
        let take = self.continuation.take;
        let reads_back = take.header().hook.is_some() && take.remarks().reads_back;
        options.extend(reads_back.then(|| NamedValue::new(HookRules::READS_BACK, true)));
        options.extend(self.is_live.then(|| self.hand_over.option()));
    }

    /// Fails unless this game, in a run that ends at that frame, can go on from it.
    pub fn suits(&self, runner: &Runner, end: Frame) -> Result<()> {
        let at = self.left_at();
        ensure!(
            end >= at,
            "the run would end at frame {end}, before the hand-over at frame {at}. --frames and a \
             script's times count from the start of the take, not from the hand-over"
        );
        replay::suits(self.continuation.take, &ReplayOptions::default(), &runner.hello)
    }

    /// Whether the next frame to come back is still the old take's.
    pub fn is_running(&self) -> bool {
        self.next < self.hand_over.at
    }

    /// Live play that hurries is ordered far ahead. Past that, Ctrl-C would have to wait for as long.
    pub fn is_too_early_for(&self, frame: Frame) -> bool {
        let second = self.continuation.take.header().rate.frames_in_a_second();
        let ahead = self.next.0 + u64::from((second / LOOKAHEAD).max(LOOKAHEAD));
        self.is_live
            && self.is_running()
            && frame >= self.hand_over.countdown_from.max(Frame(ahead))
    }

    /// What to order for a frame, in which a script has these events.
    pub fn input(&mut self, frame: Frame, mut scripted: Vec<Event>) -> Result<Vec<Event>> {
        if frame < self.hand_over.at {
            let events = self.queue.at(frame)?;
            let input = Vec::from_iter(events.iter().filter(|event| event.is_input()).cloned());
            self.recorded.push_back(events);
            for event in &input {
                if let Event::MouseMove(MouseMove { x, y, .. }) = *event {
                    self.mouse = Some((x, y));
                }
            }
            scripted.retain(|event| !matches!(event, Event::MouseMove(_) | Event::Action(_)));
            self.hand_over.admit(frame, &input, scripted);
            return Ok(input);
        } else if self.is_live {
            return Ok(scripted);
        }
        // A script's first move to a place is counted from the corner.
        for event in &mut scripted {
            if let Event::MouseMove(MouseMove { x, y, dx, dy }) = event
                && let Some(from) = self.mouse.take().filter(|_| (*x, *y) == (*dx, *dy))
            {
                (*dx, *dy) = (x.wrapping_sub(from.0), y.wrapping_sub(from.1));
            }
        }
        Ok(self.hand_over.admit(frame, &[], scripted))
    }

    /// Checks a frame that has come back, and sees to its markers.
    pub fn follow(&mut self, frame: Frame, events: &mut Vec<Event>, runner: &Runner) -> Result<()> {
        if !self.is_running() {
            self.renumber(events);
            return Ok(());
        }
        let Continuation { take, on_the_way, .. } = self.continuation;
        let recorded = self.recorded.pop_front().unwrap_or_default();
        let close = Event::Window(Window::Close);
        ensure!(
            recorded.contains(&close) || !events.contains(&close),
            Astray(format!("the window was closed at frame {frame}, before it was your turn"))
        );
        if runner.is_gone() {
            return Ok(());
        }
        let mut now = events.clone();
        let has_last_checks = recorded.iter().any(|event| matches!(event, Event::Check(_)));
        if frame.next() == take.frames() && has_last_checks {
            now.extend(runner.log.last_checks());
        }
        self.next = frame.next();
        let desync = self.verifier.compare(frame, &recorded, &now);
        if let Some(desync) =
            desync.or_else(|| (!self.is_running()).then(|| self.verifier.finish())?)
        {
            let causes = runner.likely_causes.iter().map(|cause| format!("; {cause}"));
            return Err(
                Astray(format!("{}: {desync}{}", take.name(), String::from_iter(causes))).into()
            );
        }
        for event in recorded {
            let Event::Marker(Marker { name }) = &event else { continue };
            self.last_marker = self.last_marker.max(number_of(name).unwrap_or(0));
            // A game's own markers have come again.
            if !now.contains(&event) {
                events.push(event);
            }
        }
        on_the_way(self.next);
        Ok(())
    }

    /// Has the player's markers count on from the old ones.
    fn renumber(&self, events: &mut [Event]) {
        for event in events.iter_mut().filter(|_| self.is_live) {
            if let Event::Marker(Marker { name }) = event
                && let Some(number) = number_of(name)
            {
                *name = format!("{PLAYERS_MARKER}{}", number + self.last_marker).into();
            }
        }
    }

    /// Fails if the run has ended before the hand-over.
    pub fn conclude(&self, exit: Exit, game: &GameArgs) -> Result<()> {
        let (name, frame, at) = (self.continuation.take.name(), self.next, self.hand_over.at);
        let ended =
            format!("the game {exit} at frame {frame}, before {name} hands over at frame {at}");
        ensure!(!self.is_running(), Astray(ended));
        if at > Frame(0) && !self.verifier.has_compared() {
            game.note(format_args!(
                "{name} has no check before frame {at}, so Retake cannot tell whether the game \
                 reached that frame as it did in the take"
            ));
        }
        Ok(())
    }
}

fn number_of(marker: &str) -> Option<u64> {
    marker.strip_prefix(PLAYERS_MARKER)?.parse::<u32>().ok().map(u64::from)
}

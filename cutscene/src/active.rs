//! A scene being played. Steps start and end at exact times, in the order of those times and then
//! of the document; a frame only decides how many of them have happened yet.

use crate::step::{Kind, Length, SceneStep};
use crate::tween::Interval;
use crate::{Element, Frame, Rate, Scene, SoundRequest, World};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::time::Duration;

/// Something that happened in a frame.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum SceneEvent {
    /// A step started. An instant one ends in the next event.
    Started(ActiveStep),
    /// A step ended.
    Ended(ActiveStep),
    /// There is something for the game's mixer to do.
    Sound(SoundRequest),
}

/// A step that has started.
#[derive(Clone)]
pub struct ActiveStep {
    scene: Scene,
    index: usize,
    start: Duration,
    end: Option<Duration>,
}

/// A scene being played. A clone carries on by itself, so it serves as a snapshot.
#[derive(Clone, Debug)]
pub struct ActiveScene {
    scene: Scene,
    world: World,
    rate: Rate,
    /// The frame that [`Self::advance`] runs next.
    frame: Frame,
    /// The time of each start and end that is known to be coming, and the step's index.
    agenda: BTreeSet<(Duration, usize)>,
    active: BTreeMap<usize, ActiveStep>,
}

impl ActiveStep {
    /// Its place among all the steps of the file, from 0.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Its `type`, as the format or the game spells it.
    pub fn kind(&self) -> &str {
        &self.step().kind_name
    }

    /// What it acts on.
    pub fn target(&self) -> Option<&Element> {
        self.step().target.as_ref()
    }

    /// An attribute of a step of the game's own kind. Letter case in the name does not matter.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        let attributes = &self.step().attributes;
        attributes.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, it)| &**it)
    }

    /// Its name, if it is a marker.
    pub fn marker(&self) -> Option<&str> {
        (self.step().kind == Kind::Marker).then_some(&self.step().text)
    }

    /// When it started, from the start of the scene.
    pub fn start(&self) -> Duration {
        self.start
    }

    /// When it ends, unless that is up to the game.
    pub fn end(&self) -> Option<Duration> {
        self.end
    }

    pub(crate) fn step(&self) -> &SceneStep {
        &self.scene.steps()[self.index]
    }

    pub(crate) fn interval(&self) -> Interval {
        Interval { start: self.start, end: self.end.unwrap_or(self.start) }
    }
}

impl fmt::Debug for ActiveStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} #{} {:?}..{:?}", self.kind(), self.index, self.start, self.end)
    }
}

impl ActiveScene {
    /// A scene before its first frame, with the cast where `world` has it.
    pub fn new(scene: Scene, mut world: World, rate: Rate) -> Self {
        world.rewind();
        let agenda = scene.children(None).map(|index| (Duration::ZERO, index)).collect();
        Self { scene, world, rate, frame: Frame(0), agenda, active: BTreeMap::new() }
    }

    /// Runs the next frame. The first is at time 0.
    pub fn advance(&mut self) -> Vec<SceneEvent> {
        self.advance_to(self.frame)
    }

    /// Runs all the frames up to and including `frame`, at a cost that depends only on the steps
    /// among them. This rebuilds an active scene from the number of its last frame.
    pub fn advance_to(&mut self, frame: Frame) -> Vec<SceneEvent> {
        self.frame = self.frame.max(frame.next());
        self.world
            .begin_frame(self.rate.time_of(Frame(frame.0.saturating_sub(1))).max(self.time()));
        self.world.begin_frame(self.rate.time_of(frame).max(self.time()));
        let mut events = Vec::new();
        while self.agenda.first().is_some_and(|&(time, _)| time <= self.world.now()) {
            events.extend(self.run_next());
        }
        events.extend(self.world.take_sounds().into_iter().map(SceneEvent::Sound));
        events
    }

    /// The steps that have started and not ended, in document order.
    pub fn active_steps(&self) -> impl Iterator<Item = &ActiveStep> {
        self.active.values()
    }

    /// Ends a step now, if it is active. Its target jumps to where the step would have left it;
    /// its end and its children are among the next frame's events.
    pub fn finish(&mut self, step: &ActiveStep) {
        let Some(active) = self.active.get_mut(&step.index) else { return };
        self.world.finish(active.step(), active.interval());
        if let Some(end) = active.end.replace(self.world.now()) {
            self.agenda.remove(&(end, step.index));
        }
        self.agenda.insert((self.world.now(), step.index));
    }

    /// Runs the rest at once, and leaves the world as playing it would. Steps that wait for the
    /// game end when nothing else is left, in document order. The events have every step, so that
    /// the game can do the same for its own kinds, but of the sounds only the music that remains.
    pub fn skip(&mut self) -> Vec<SceneEvent> {
        let (music, mut events) = (self.world.heard_music(), Vec::new());
        loop {
            let time = self.agenda.first().map_or(self.time(), |&(time, _)| time.max(self.time()));
            self.world.begin_frame(time);
            match (self.run_next(), self.active.values().next().cloned()) {
                (Some(event), _) => events.push(event),
                (None, Some(waiting)) => self.finish(&waiting),
                (None, None) => break,
            }
        }
        self.world.skip_sounds(music);
        events.extend(self.world.take_sounds().into_iter().map(SceneEvent::Sound));
        events
    }

    /// Whether every step has ended.
    pub fn is_over(&self) -> bool {
        self.agenda.is_empty() && self.active.is_empty()
    }

    /// The time of the frame that ran last.
    pub fn time(&self) -> Duration {
        self.world.now()
    }

    /// The cast, as of the frame that ran last.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Starts or ends the step that is first on the agenda.
    fn run_next(&mut self) -> Option<SceneEvent> {
        let (time, index) = self.agenda.pop_first()?;
        if let Some(ended) = self.active.remove(&index) {
            self.agenda.extend(self.scene.children(Some(index)).map(|child| (time, child)));
            return Some(SceneEvent::Ended(ended));
        }
        let step = &self.scene.steps()[index];
        let length = match step.length {
            Length::Instant => Some(Duration::ZERO),
            Length::Fixed(length) => Some(length),
            Length::AtSpeed => Some(self.world.travel_time(step, time)),
            Length::Open => None,
        };
        let end = length.map(|length| time.saturating_add(length));
        let started = ActiveStep { scene: self.scene.clone(), index, start: time, end };
        self.world.apply(step, started.interval());
        self.agenda.extend(end.map(|end| (end, index)));
        self.active.insert(index, started.clone());
        Some(SceneEvent::Started(started))
    }
}

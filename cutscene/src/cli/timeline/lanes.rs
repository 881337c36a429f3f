//! Sorting a scene's steps into lanes, and a lane's steps into rows.

use crate::cli::staged_scene::StagedScene;
use crate::step::Kind;
use crate::tween::Interval;
use crate::{ActiveStep, Element, Role};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};
use std::time::Duration;

/// All that happens to one element, or all the steps of one kind that have no target.
#[derive(Default)]
pub struct Lane<'a> {
    pub name: String,
    /// When it is shown or, for music, playing.
    pub active: Vec<Interval>,
    /// Each with its row. Steps that last never share a row and a time.
    pub steps: Vec<(&'a ActiveStep, usize)>,
    pub rows: usize,
}

/// The order of the lanes. Shorter IDs come first, which puts 2 before 10.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key<'a> {
    Markers,
    Element(Role, usize, &'a Element),
    Kind(&'a str),
}

impl<'a> Key<'a> {
    fn of(element: &'a Element) -> Self {
        let digits =
            if element.id().parse::<u64>().is_ok() { element.id().len() } else { usize::MAX };
        Self::Element(element.role(), digits, element)
    }
}

pub fn lanes(staged: &StagedScene) -> Vec<Lane<'_>> {
    let (world, end) = (&staged.stage.world, staged.length());
    let mut lanes: BTreeMap<Key, Lane> = BTreeMap::new();
    let mut since: BTreeMap<&Element, Duration> = BTreeMap::new();
    let cast = staged.stage.members.keys();
    let mut music = cast.clone().find(|&element| world.music() == Some(element));
    for element in cast.chain(staged.steps.iter().filter_map(ActiveStep::target)) {
        lanes.entry(Key::of(element)).or_insert_with(|| {
            if world.actor(element, 1.0).active && element.role() != Role::Fx {
                since.insert(element, Duration::ZERO);
            }
            Lane { name: element.to_string(), ..Lane::default() }
        });
    }

    for step in &staged.steps {
        let (kind, start) = (step.step().kind, step.start());
        let activates = matches!(kind, Kind::Activate | Kind::ActivateAt);
        let mut target = step.target();
        if let Some(element) = target.filter(|_| activates || kind == Kind::Deactivate) {
            let ends = match element.role() {
                Role::Music => std::mem::replace(&mut music, activates.then_some(element)),
                _ => (!activates).then_some(element),
            };
            if let Some((ended, since)) = ends.and_then(|ends| since.remove_entry(ends)) {
                let lane = lanes.entry(Key::of(ended)).or_default();
                lane.active.push(Interval { start: since, end: start });
                // Deactivating any music stops the one that plays.
                target = if activates { target } else { ends };
            }
            if activates && element.role() != Role::Fx {
                since.entry(element).or_insert(start);
            }
        }
        let key = match target {
            Some(target) => Key::of(target),
            None if kind == Kind::Marker => Key::Markers,
            None => Key::Kind(step.kind()),
        };
        let named = || Lane { name: step.kind().to_owned(), ..Lane::default() };
        lanes.entry(key).or_insert_with(named).steps.push((step, 0));
    }
    for (element, start) in since {
        lanes.entry(Key::of(element)).or_default().active.push(Interval { start, end });
    }
    lanes.into_values().filter(|lane| !lane.steps.is_empty()).map(Lane::stacked).collect()
}

impl Lane<'_> {
    /// Gives each step that lasts the first row that is free when it starts.
    fn stacked(mut self) -> Self {
        let mut busy: BinaryHeap<Reverse<(Duration, usize)>> = BinaryHeap::new();
        let mut free = BTreeSet::from([0]);
        self.rows = 1;
        for (step, row) in &mut self.steps {
            let Interval { start, end } = step.interval();
            while let Some(&Reverse((_, row))) = busy.peek().filter(|first| first.0.0 <= start) {
                busy.pop();
                free.insert(row);
            }
            if start < end {
                *row = free.pop_first().unwrap_or(self.rows);
                self.rows = self.rows.max(*row + 1);
                busy.push(Reverse((end, *row)));
            }
        }
        self
    }
}

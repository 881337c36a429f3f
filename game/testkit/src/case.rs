//! Random input for a game's buttons and axes.

use proptest::prelude::*;
use retake_format::{Axis, Button, InputState};
use retake_runtime::Manifest;
use retake_sdk::{Event, Frame, Name, Setup};

/// About how many frames lie between two presses in the busiest cases.
const FRAMES_PER_PRESS: u32 = 4;

/// The longest that a press lasts, in frames, unless it is one of the few that are held on.
const SHORT_PRESS: u32 = 30;

/// A seed, a length, and input.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    seed: u64,
    frames: Frame,
    inputs: Vec<(Frame, Event)>,
}

/// A control that is pushed, and later let go. Shrinking drops it whole.
#[derive(Clone, Debug)]
struct Press {
    start: u32,
    length: u32,
    /// The events that push it and let it go.
    events: [Event; 2],
}

impl Case {
    /// What the game's randomness comes from.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// How many frames it lasts.
    pub fn frames(&self) -> Frame {
        self.frames
    }

    /// The changes of buttons and axes, in order.
    pub fn inputs(&self) -> &[(Frame, Event)] {
        &self.inputs
    }

    fn new(seed: u64, frames: u32, presses: Vec<Press>) -> Self {
        let changes = presses.into_iter().flat_map(|Press { start, length, events }| {
            [start, start.saturating_add(length)].into_iter().zip(events)
        });
        let mut inputs: Vec<_> = changes
            .filter(|&(frame, _)| frame < frames)
            .map(|(frame, event)| (Frame(frame.into()), event))
            .collect();
        inputs.sort_by_key(|&(frame, _)| frame);
        let mut input_state = InputState::default();
        inputs.retain(|(_, event)| input_state.apply(event));
        Self { seed, frames: Frame(frames.into()), inputs }
    }
}

/// Cases of up to so many frames: taps and holds of the setup's buttons, and pushes of its
/// axes, often to their ends. They shrink to fewer and earlier presses in fewer frames.
pub fn cases(setup: &Setup, frames: u32) -> impl Strategy<Value = Case> + use<> {
    let frames = frames.max(1);
    let Manifest { buttons, axes, .. } = Manifest::of(setup);
    let controls = buttons.iter().map(button).chain(axes.iter().map(axis)).collect::<Vec<_>>();
    let presses = if controls.is_empty() {
        Just(Vec::new()).boxed()
    } else {
        let length = prop_oneof![3 => 1..=SHORT_PRESS, 1 => 1..=frames];
        let press = (proptest::strategy::Union::new(controls), 0..frames, length)
            .prop_map(|(events, start, length)| Press { start, length, events });
        prop::collection::vec(press, 0..=frames.div_ceil(FRAMES_PER_PRESS) as usize).boxed()
    };
    // Nearly always `frames`, which shrinks to 1.
    let whole = (1..=frames.saturating_mul(64)).prop_map(move |count| count.min(frames));
    // Parts shrink in order: the presses, the idle time before them all, and the time after them.
    (presses, whole.clone(), any::<u64>(), whole).prop_map(
        move |(mut presses, idle, seed, length)| {
            presses
                .iter_mut()
                .for_each(|press| press.start = press.start.saturating_sub(frames - idle));
            Case::new(seed, length, presses)
        },
    )
}

fn button(name: &Name) -> BoxedStrategy<[Event; 2]> {
    Just([true, false].map(|down| Event::Button(Button { name: name.clone(), down }))).boxed()
}

fn axis(name: &Name) -> BoxedStrategy<[Event; 2]> {
    let name = name.clone();
    let value = prop_oneof![Just(Axis::FULL), Just(-Axis::FULL), -Axis::FULL..=Axis::FULL];
    value
        .prop_map(move |value| {
            [value, 0].map(|value| Event::Axis(Axis { name: name.clone(), value }))
        })
        .boxed()
}

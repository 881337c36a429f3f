//! The player's real input, on its way to becoming events.

use crate::simulation::{Controls, Simulation};
use crate::{Action, Event, Result, Setup};
use retake_format::Axis;
use retake_wire::Report;

/// How far an axis must move to count as the player's doing, not a stick's drift.
const DELIBERATE: u16 = Axis::FULL as u16 / 2;

/// What the player does between two steps.
#[derive(Debug)]
pub struct Devices {
    now: Controls,
    /// The buttons that went down since the last step. A tap between two steps still counts.
    tapped: u128,
    actions: Vec<Action>,
    /// The events of the coming step.
    events: Vec<Event>,
}

impl Devices {
    /// Devices at rest.
    pub fn new(setup: &Setup) -> Self {
        let events = Vec::with_capacity(setup.buttons.len() + setup.axes.len() + 16);
        Self { now: Controls::at_rest(setup), tapped: 0, actions: Vec::with_capacity(16), events }
    }

    /// Presses or releases a declared button.
    pub fn set_button(&mut self, setup: &Setup, name: &str, down: bool) -> Result<()> {
        let bit = setup.button_bit(name)?;
        if down {
            self.tapped |= bit & !self.now.buttons;
            self.now.buttons |= bit;
        } else {
            self.now.buttons &= !bit;
        }
        Ok(())
    }

    /// Moves a declared axis.
    pub fn set_axis(&mut self, setup: &Setup, name: &str, position: f32) -> Result<()> {
        self.now.axes[setup.axis_index(name)?] = Axis::quantise(position);
        Ok(())
    }

    /// Queues an action.
    pub fn send(&mut self, action: Action) {
        self.actions.push(action);
    }

    /// Feeds what changed to the simulation, as the same events that `report` gets for the take.
    pub fn feed(&mut self, simulation: &mut Simulation, mut report: impl FnMut(&Report)) {
        let held = self.now.buttons;
        self.now.buttons |= self.tapped;
        simulation.input.controls.changes(&self.now, &simulation.setup, &mut self.events);
        (self.now.buttons, self.tapped) = (held, 0);
        for event in self.events.drain(..).chain(self.actions.drain(..).map(Event::Action)) {
            let reported = Report::Event(event);
            report(&reported);
            if let Report::Event(event) = reported {
                simulation.input.apply(event, &simulation.setup);
            }
        }
    }

    /// Drops what happened since the last step.
    pub fn discard(&mut self) {
        self.tapped = 0;
        self.actions.clear();
    }

    /// Where the axes are.
    pub fn axes(&self) -> &[i16] {
        &self.now.axes
    }

    /// Whether a button went down since the last step, or an axis is well away from `axes`.
    pub fn is_touched(&self, axes: &[i16]) -> bool {
        let moved = |(now, before): (&i16, &i16)| now.abs_diff(*before) >= DELIBERATE;
        self.tapped != 0 || self.now.axes.iter().zip(axes).any(moved)
    }
}

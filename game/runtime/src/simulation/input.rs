//! The input as the game sees it, which changes only by events.

use crate::{Action, Event, NamedValue, Setup, Value};
use retake_format::{Axis, Button};

/// Buttons and axes, in the order of their declaration.
#[derive(Clone, Debug, PartialEq)]
pub struct Controls {
    pub buttons: u128,
    pub axes: Vec<i16>,
}

#[derive(Debug)]
pub struct Input {
    pub controls: Controls,
    /// The buttons that were down in the step before.
    pub buttons_before: u128,
    pub tweaks: Vec<Value>,
    pub actions: Vec<Action>,
}

impl Controls {
    pub fn at_rest(setup: &Setup) -> Self {
        Self { buttons: 0, axes: vec![0; setup.axes.len()] }
    }

    /// Gives the events that lead from these controls to those.
    pub fn changes(&self, to: &Self, setup: &Setup, out: &mut Vec<Event>) {
        for (index, name) in setup.buttons.iter().enumerate() {
            let down = to.buttons >> index & 1 == 1;
            if down != (self.buttons >> index & 1 == 1) {
                out.push(Event::Button(Button { name: name.clone(), down }));
            }
        }
        for ((name, &before), &value) in setup.axes.iter().zip(&self.axes).zip(&to.axes) {
            if value != before {
                out.push(Event::Axis(Axis { name: name.clone(), value }));
            }
        }
    }
}

impl Input {
    pub fn at_rest(setup: &Setup) -> Self {
        Self {
            controls: Controls::at_rest(setup),
            buttons_before: 0,
            tweaks: setup.tweaks.iter().map(|tweak| tweak.value.clone()).collect(),
            actions: Vec::with_capacity(16),
        }
    }

    /// Input that the game does not declare is dropped: it may be of another build, and whether
    /// that matters is for the checks to say.
    pub fn apply(&mut self, event: Event, setup: &Setup) {
        match event {
            Event::Button(Button { name, down }) => {
                let (buttons, bit) = (self.controls.buttons, setup.button_bit(&name).unwrap_or(0));
                self.controls.buttons = if down { buttons | bit } else { buttons & !bit };
            }
            Event::Axis(Axis { name, value }) => {
                if let Ok(index) = setup.axis_index(&name) {
                    self.controls.axes[index] = value;
                }
            }
            Event::Tweak(NamedValue { name, value }) => {
                if let Ok(index) = setup.tweak_index(&name)
                    && let Some(value) = in_type_of(&self.tweaks[index], value)
                {
                    self.tweaks[index] = value;
                }
            }
            Event::Action(action) => self.actions.push(action),
            _ => {}
        }
    }

    pub fn end_step(&mut self) {
        self.buttons_before = self.controls.buttons;
        self.actions.clear();
    }
}

/// A tweak never changes its type, and is never NaN or infinite.
fn in_type_of(declared: &Value, value: Value) -> Option<Value> {
    let value = match (declared, &value) {
        (Value::F32(_), _) => Value::F32(value.as_f64()? as f32),
        (Value::F64(_), _) => Value::F64(value.as_f64()?),
        (Value::Bool(_), Value::Bool(_))
        | (Value::Int(_), Value::Int(_))
        | (Value::Text(_), Value::Text(_)) => value,
        _ => return None,
    };
    value.as_f64().is_none_or(f64::is_finite).then_some(value)
}

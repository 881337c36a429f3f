//! The values of the state that a step named.

use super::slots::Slots;
use crate::{Event, ToValue};
use retake_format::Trace;
use retake_wire::Report;
use std::mem;

/// A game names the same values in the same order in nearly every step, so each takes the place of
/// the last. That spares two atomic counts of references to its name.
#[derive(Debug, Default)]
pub struct States {
    /// This step's, and then what is left of earlier steps'.
    events: Vec<Event>,
    count: usize,
    slots: Slots,
}

impl States {
    pub fn clear(&mut self) {
        self.count = 0;
    }

    pub fn add(&mut self, name: &str, value: impl ToValue) {
        match self.events.get_mut(self.count) {
            Some(Event::State(last)) if *last.name == *name => {
                last.value = value.to_value(Some(&last.value));
            }
            Some(other) => *other = Event::State(self.slots.slot(name).set(value)),
            None => self.events.push(Event::State(self.slots.slot(name).set(value))),
        }
        self.count += 1;
    }

    pub fn events(&self) -> &[Event] {
        &self.events[..self.count]
    }

    pub fn report(&mut self, report: &mut impl FnMut(&Report)) {
        for event in &mut self.events[..self.count] {
            let lent = Report::Event(mem::replace(event, Event::Trace(Trace(0))));
            report(&lent);
            if let Report::Event(state) = lent {
                *event = state;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::NamedValue;

    #[test]
    fn a_step_has_just_its_own_values_however_the_names_change() {
        let mut states = States::default();
        for (step, names) in [&["a", "b"][..], &["a", "c", "b"], &["b"], &[]].iter().enumerate() {
            states.clear();
            names.iter().for_each(|name| states.add(name, step));
            let state = |name: &&str| Event::State(NamedValue::new(*name, step as i64));
            assert_eq!(states.events(), names.iter().map(state).collect::<Vec<_>>());
        }
    }
}

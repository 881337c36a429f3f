//! The state that a game has reported.
//!
//! A take has values only where a check ends, and the game need not report in that very frame. So a
//! value holds until the game reports its name again, or the check ends.

use super::has_room;
use retake_format::{Event, Name, NamedValue, Value};
use std::collections::HashMap;

const MAX_VALUES: usize = 10_000;

#[derive(Default)]
pub struct State {
    entries: Vec<Entry>,
    places: HashMap<Name, usize>,
    count: usize,
}

struct Entry {
    name: Name,
    /// All that the game gave this name in one frame, such as each car's `x`.
    values: Vec<Value>,
    is_of_this_frame: bool,
}

impl State {
    pub fn set(&mut self, NamedValue { name, value }: NamedValue) -> Result<(), String> {
        let place = self.places.get(&name).copied();
        if let Some(old) = place.map(|at| &mut self.entries[at]).filter(|it| !it.is_of_this_frame) {
            self.count -= old.values.drain(..).count();
            old.is_of_this_frame = true;
        }
        has_room(self.count, MAX_VALUES, "values of state in one check")?;
        self.count += 1;
        match place {
            Some(place) => self.entries[place].values.push(value),
            None => {
                self.places.insert(name.clone(), self.entries.len());
                self.entries.push(Entry { name, values: vec![value], is_of_this_frame: true });
            }
        }
        Ok(())
    }

    pub fn end_frame(&mut self, ends_check: bool) -> Vec<Event> {
        let mut events = Vec::with_capacity(self.count);
        for Entry { name, values, is_of_this_frame } in &mut self.entries {
            let named = values.iter().map(|value| NamedValue::new(name.clone(), value.clone()));
            events.extend(named.map(Event::State));
            *is_of_this_frame = false;
        }
        if ends_check {
            *self = Self::default();
        }
        events
    }
}

#[test]
fn a_value_holds_until_its_name_comes_again_or_the_check_ends() {
    let mut state = State::default();
    let mut frame = |values: &[(&str, i64)], ends_check| {
        values.iter().for_each(|&(name, value)| state.set(NamedValue::new(name, value)).unwrap());
        let text = |event| match event {
            Event::State(it) => format!("{}{} ", it.name, it.value),
            other => panic!("{other:?}"),
        };
        String::from_iter(state.end_frame(ends_check).into_iter().map(text))
    };
    assert_eq!(frame(&[("x", 1), ("y", 2), ("x", 3)], false), "x1 x3 y2 ");
    assert_eq!(frame(&[("x", 4)], false), "x4 y2 ");
    assert_eq!(frame(&[], true), "x4 y2 ");
    assert_eq!(frame(&[("y", 5)], false), "y5 ");
}

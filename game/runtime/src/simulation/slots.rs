//! The names that a game has used, so that using one again does not allocate.

use crate::{Name, NamedValue, ToValue, Value};
use std::collections::HashMap;

/// Names, each with its last value.
#[derive(Debug, Default)]
pub struct Slots {
    slots: Vec<Slot>,
    indices: HashMap<Name, usize>,
    last: usize,
}

#[derive(Debug)]
pub struct Slot {
    pub name: Name,
    value: Option<Value>,
}

impl Slots {
    pub fn slot(&mut self, name: &str) -> &mut Slot {
        // A game names its values in the same order in every step, which saves the hashing.
        let next = self.last + 1;
        self.last = if self.slots.get(next).is_some_and(|slot| *slot.name == *name) {
            next
        } else if let Some(&index) = self.indices.get(name) {
            index
        } else {
            let name = Name::from(name);
            self.indices.insert(name.clone(), self.slots.len());
            self.slots.push(Slot { name, value: None });
            self.slots.len() - 1
        };
        &mut self.slots[self.last]
    }

    /// Makes the next value of every name a change.
    pub fn forget_values(&mut self) {
        self.slots.iter_mut().for_each(|slot| slot.value = None);
    }
}

impl Slot {
    pub fn set(&mut self, value: impl ToValue) -> NamedValue {
        let value = value.to_value(self.value.as_ref());
        self.value = Some(value.clone());
        NamedValue { name: self.name.clone(), value }
    }

    /// Sets the value, unless it is the same as the last.
    pub fn change(&mut self, value: impl ToValue) -> Option<NamedValue> {
        let value = value.to_value(self.value.as_ref());
        let is_same = self.value.as_ref().is_some_and(|last| last.is_identical_to(&value));
        (!is_same).then(|| self.set(value))
    }
}

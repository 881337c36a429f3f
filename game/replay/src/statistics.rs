//! The last value of each statistic.

use retake_format::{Name, NamedValue};
use std::collections::HashMap;

#[derive(Debug, Default)]
pub struct Statistics {
    /// In the order in which the game first named them.
    pub values: Vec<NamedValue>,
    places: HashMap<Name, usize>,
}

impl Statistics {
    pub fn set(&mut self, statistic: NamedValue) {
        let place = *self.places.entry(statistic.name.clone()).or_insert(self.values.len());
        match self.values.get_mut(place) {
            Some(value) => *value = statistic,
            None => self.values.push(statistic),
        }
    }
}

//! Sorts frames by the cells that say whose they are.

use anyhow::{Result, ensure};
use std::collections::HashMap;

const MAX_GROUPS: usize = 10_000;

pub struct Groups<const N: usize, Frames> {
    /// What a message calls the groups.
    plural: &'static str,
    /// In the order they were met.
    pub all: Vec<([String; N], Frames)>,
    places: HashMap<[String; N], usize>,
    /// Where the last frame went, as the next one nearly always does.
    latest: usize,
}

impl<const N: usize, Frames: Default> Groups<N, Frames> {
    pub fn new(plural: &'static str) -> Self {
        Self { plural, all: Vec::new(), places: HashMap::new(), latest: 0 }
    }

    pub fn of(&mut self, key: [&str; N]) -> Result<&mut Frames> {
        if self.all.get(self.latest).is_none_or(|(latest, _)| *latest != key) {
            self.latest = *self.places.entry(key.map(str::to_owned)).or_insert_with_key(|key| {
                self.all.push((key.clone(), Frames::default()));
                self.all.len() - 1
            });
            ensure!(
                self.all.len() <= MAX_GROUPS,
                "a file has at most {MAX_GROUPS} {}",
                self.plural
            );
        }
        Ok(&mut self.all[self.latest].1)
    }
}

//! Hashing which texture, program or list a call draws with. Their names are the driver's choice,
//! and an engine makes more or fewer as it probes the driver, so they are numbered in the order of
//! first drawing.

use crate::os::core;
use retake_hook_core::Lock;
use std::collections::BTreeMap;

pub static TEXTURES: Lock<Names> = Lock::new(Names::NEW);
pub static PROGRAMS: Lock<Names> = Lock::new(Names::NEW);
pub static LISTS: Lock<Names> = Lock::new(Names::NEW);

pub struct Names {
    /// The texture that is bound, or the base of the lists.
    pub current: u32,
    numbers: BTreeMap<u32, u64>,
    drawn: u64,
}

impl Names {
    const NEW: Self = Self { current: 0, numbers: BTreeMap::new(), drawn: 0 };

    pub fn delete(&mut self, names: impl IntoIterator<Item = u32>) {
        names.into_iter().for_each(|name| _ = self.numbers.remove(&name));
    }

    /// Whether the game has drawn with the current one.
    pub fn is_in_use(&self) -> bool {
        self.numbers.contains_key(&self.current)
    }

    /// Hashes the one that is so far after the current one.
    pub fn hash(&mut self, offset: u32) {
        self.hash_name(self.current.wrapping_add(offset));
    }

    pub fn hash_name(&mut self, name: u32) {
        core().drawn.word(*self.numbers.entry(name).or_insert_with(|| {
            self.drawn += 1;
            self.drawn
        }));
    }
}

/// A new context gives out the old names again.
pub fn forget() {
    for names in [&TEXTURES, &PROGRAMS, &LISTS] {
        let mut names = names.lock();
        names.current = 0;
        names.numbers.clear();
    }
}

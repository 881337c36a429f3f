//! Hashing which texture a call draws with. A texture's name is the driver's choice, and an engine
//! makes more or fewer as it probes the driver, so they are numbered in the order of first drawing.

use crate::os::core;
use retake_hook_core::Lock;
use std::collections::BTreeMap;

static STATE: Lock<State> = Lock::new(State { bound: 0, numbers: BTreeMap::new(), drawn: 0 });

struct State {
    bound: u32,
    numbers: BTreeMap<u32, u64>,
    drawn: u64,
}

pub fn bind(name: u32) {
    STATE.lock().bound = name;
}

pub fn delete(names: &[u32]) {
    let numbers = &mut STATE.lock().numbers;
    names.iter().for_each(|name| _ = numbers.remove(name));
}

/// A new context gives out the old names again.
pub fn forget() {
    let mut state = STATE.lock();
    state.bound = 0;
    state.numbers.clear();
}

/// Whether the game has drawn with the texture that is bound.
pub fn is_in_use() -> bool {
    let state = STATE.lock();
    state.numbers.contains_key(&state.bound)
}

pub fn hash_bound() {
    let State { bound, numbers, drawn } = &mut *STATE.lock();
    core().drawn.word(*numbers.entry(*bound).or_insert_with(|| {
        *drawn += 1;
        *drawn
    }));
}

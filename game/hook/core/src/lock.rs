//! A mutex for state that any of the game's threads may reach.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A mutex that cannot be poisoned, since a panic in the hook ends the process.
#[derive(Default)]
pub struct Lock<T>(Mutex<T>);

impl<T> Lock<T> {
    /// A lock that nobody holds.
    pub const fn new(state: T) -> Self {
        Self(Mutex::new(state))
    }

    /// Waits for the state.
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

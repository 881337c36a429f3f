//! Randomness from the take's seed.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use xxhash_rust::xxh64::xxh64;

/// Two streams of numbers, so that a driver does not draw from the game's.
pub struct Entropy {
    seed: u64,
    drawn_by_game: AtomicU64,
    drawn_by_system: AtomicU64,
}

impl Entropy {
    pub(crate) fn new(seed: u64) -> Self {
        Self { seed, drawn_by_game: AtomicU64::new(0), drawn_by_system: AtomicU64::new(0) }
    }

    /// The game's next number.
    pub fn for_game(&self) -> u64 {
        self.draw(&self.drawn_by_game)
    }

    /// The next number for a driver.
    pub fn for_system(&self) -> u64 {
        self.draw(&self.drawn_by_system)
    }

    /// The game's next bytes.
    pub fn bytes(&self) -> impl Iterator<Item = u8> {
        std::iter::repeat_with(|| self.for_game()).flat_map(u64::to_le_bytes)
    }

    fn draw(&self, count: &AtomicU64) -> u64 {
        xxh64(&count.fetch_add(1, Relaxed).to_le_bytes(), self.seed)
    }
}

//! Which threads can only be woken by a signal that the hook sees. Asking the system whether a
//! thread is asleep is slow, and engines have many that sleep nearly all of the time.

use crate::Key;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

/// Keys that share a count only cost a needless look.
const COUNTS: usize = 1021;

/// Keys are addresses, so these are the process's.
pub static SIGNALS: Signals = Signals::new();

/// How often each key has been signalled.
pub struct Signals([AtomicUsize; COUNTS]);

/// What a thread tells of its own waits.
#[derive(Default)]
pub struct Sleep {
    /// Odd while it waits.
    turns: AtomicUsize,
    keys: [AtomicUsize; 2],
}

/// While this stays the same, a thread that was asleep still is.
#[derive(Clone, Copy, PartialEq)]
pub struct Stamp(usize, [usize; 2]);

impl Signals {
    const fn new() -> Self {
        Self([const { AtomicUsize::new(0) }; COUNTS])
    }

    /// Counts a signal.
    pub fn count(&self, key: Key) {
        self.0[key.0 % COUNTS].fetch_add(1, SeqCst);
    }

    /// `None` unless the thread is in such a wait.
    pub fn stamp(&self, sleep: &Sleep) -> Option<Stamp> {
        let turns = Some(sleep.turns.load(SeqCst)).filter(|turns| turns % 2 == 1)?;
        let count = |key: &AtomicUsize| self.0[key.load(SeqCst) % COUNTS].load(SeqCst);
        Some(Stamp(turns, sleep.keys.each_ref().map(count)))
    }
}

impl Sleep {
    pub fn is_on(&self, key: Key) -> bool {
        self.turns.load(SeqCst) % 2 == 1 && self.keys[0].load(SeqCst) == key.0
    }

    pub fn during<T>(&self, keys: [Key; 2], wait: impl FnOnce() -> T) -> T {
        self.keys.iter().zip(keys).for_each(|(place, key)| place.store(key.0, SeqCst));
        self.turns.fetch_add(1, SeqCst);
        let result = wait();
        self.turns.fetch_add(1, SeqCst);
        result
    }
}

#[test]
fn a_stamp_lasts_until_its_own_signal_or_the_end_of_its_wait() {
    let (signals, sleep) = (Signals::new(), Sleep::default());
    let first = sleep.during([Key(8), Key(24)], || {
        let first = signals.stamp(&sleep);
        signals.count(Key(16));
        assert!(first.is_some() && signals.stamp(&sleep) == first);
        signals.count(Key(8));
        assert!(signals.stamp(&sleep) != first);
        signals.stamp(&sleep)
    });
    assert!(signals.stamp(&sleep).is_none());
    assert!(sleep.during([Key(8), Key(24)], || signals.stamp(&sleep)) != first);
}

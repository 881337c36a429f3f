//! Having the game's threads take turns. One that wakes another waits until that has blocked again.

use crate::workers::Settler;
use crate::{Core, Key, thread};
use std::sync::atomic::Ordering::SeqCst;

/// Dropping this waits for the other threads. It is made before they are woken, so that they cannot
/// get ahead of the thread that wakes them. That thread must not block while it has this.
#[must_use]
pub struct Handover<'a> {
    core: &'a Core,
    settler: Option<Settler>,
}

impl Drop for Handover<'_> {
    fn drop(&mut self) {
        self.settler.iter().for_each(|it| self.core.workers.settle(it, &self.core.outbox));
    }
}

impl Core {
    /// Waits until every other worker has blocked or ended.
    pub fn settle(&self) {
        drop(self.join_settling());
    }

    /// Begins to wake other threads.
    pub fn hand_over(&self) -> Handover<'_> {
        self.let_sleeper_drop_off();
        self.join_settling()
    }

    /// Runs a worker's wait for a condition, which lets go of a mutex as it begins. If that
    /// `wakes_another`, the two run side by side for a moment.
    pub fn sleep_on_condition<T>(
        &self,
        [condition, mutex]: [Key; 2],
        wakes_another: impl FnOnce() -> bool,
        wait: impl FnOnce() -> T,
    ) -> T {
        self.let_sleeper_drop_off();
        self.workers.one_is_dropping_off.fetch_or(self.rules.take_turns && wakes_another(), SeqCst);
        self.workers.note_signal(mutex);
        self.workers.sleep_on([condition, mutex], wait)
    }

    /// Before a signal that wakes several, wakes them one at a time, so that they do not race.
    /// `wake_one` has the system wake one of those that sleep there. This says how many woke.
    pub fn wake_in_turn(&self, key: Key, most: usize, wake_one: impl Fn() -> usize) -> usize {
        if !self.rules.take_turns || most < 2 {
            return 0;
        }
        self.let_sleeper_drop_off();
        let (real, own) = (self.workers.sleepers_on(key), self.waits.count(key));
        let wake = |turn| {
            let _handover = self.hand_over();
            self.workers.note_signal(key);
            if turn < real { wake_one() } else { self.waits.wake(key, 1) }
        };
        (0..most.min(real + own)).map(wake).sum()
    }

    /// The same, when the other thread is held back in another way.
    pub fn join_settling(&self) -> Handover<'_> {
        Handover { core: self, settler: self.workers.join_settling(self.rules.take_turns) }
    }

    /// Who is woken next depends on who is asleep.
    fn let_sleeper_drop_off(&self) {
        if self.workers.one_is_dropping_off.swap(false, SeqCst) && !thread::is_main() {
            self.settle();
        }
    }
}

//! Having the game's threads take turns. One that wakes another waits until that has blocked again.

use crate::workers::Settler;
use crate::{Core, Key, thread};
use std::cell::Cell;
use std::sync::atomic::Ordering::SeqCst;

/// What a worker waits for that has given up its turn. No address is so low.
const NEXT_TURN: Key = Key(1);
/// How many waits in a row may end at once before a worker counts as spinning.
const HASTY_WAITS: u32 = 50;

thread_local! {
    static WAITS_THAT_ENDED_AT_ONCE: Cell<u32> = const { Cell::new(0) };
}

/// Dropping this waits for the other threads. It is made before they are woken, so that they cannot
/// get ahead of the thread that wakes them. That thread must not block while it has this.
#[must_use]
pub struct Waking<'a> {
    core: &'a Core,
    settler: Option<Settler>,
}

impl Drop for Waking<'_> {
    fn drop(&mut self) {
        self.settler.iter().for_each(|it| self.core.workers.settle(it, &self.core.outbox));
    }
}

impl Core {
    /// Waits until every other worker has blocked or ended.
    pub fn settle(&self) {
        if self.workers.any() {
            drop(self.join_settling());
        }
    }

    /// Begins to wake other threads.
    pub fn begin_waking(&self) -> Waking<'_> {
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
            let _waking = self.begin_waking();
            self.workers.note_signal(key);
            if turn < real { wake_one() } else { self.waits.wake(key, 1) }
        };
        (0..most.min(real + own)).map(wake).sum()
    }

    /// As [`begin_waking`](Self::begin_waking), for a thread that is held back by something other than
    /// a signal, as a new one is.
    pub fn join_settling(&self) -> Waking<'_> {
        let settler = self.workers.join_settling(self.rules.take_turns);
        if settler.is_some() {
            self.waits.wake(NEXT_TURN, usize::MAX);
        }
        Waking { core: self, settler }
    }

    /// Notes whether a wait for files ended at once. If a worker's keep doing so, the data is for
    /// another thread, as when two share a connection to X, and that thread must go first. This
    /// says whether it let it.
    pub fn note_file_wait(&self, ended_at_once: bool) -> bool {
        let count = if ended_at_once { WAITS_THAT_ENDED_AT_ONCE.get() + 1 } else { 0 };
        WAITS_THAT_ENDED_AT_ONCE.set(count % HASTY_WAITS);
        let gives_way = count == HASTY_WAITS && self.rules.take_turns && !thread::is_main();
        gives_way && self.waiter(Some(NEXT_TURN), None).wait(|| false)
    }

    /// Waits for a worker that is on its way to sleep, since who is woken next depends on who is asleep.
    fn let_sleeper_drop_off(&self) {
        if self.workers.one_is_dropping_off.swap(false, SeqCst) && !thread::is_main() {
            self.settle();
        }
    }
}

//! The queue of threads that wait in virtual time.

use crate::Lock;
use crate::signals::SIGNALS;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// The address of something that is signalled, such as a semaphore.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key(pub usize);

/// The waits that have begun, oldest first.
#[derive(Default)]
pub struct Waits {
    queue: Lock<Vec<Arc<Wait>>>,
    /// How many have a key, so that waking nobody takes no lock.
    keyed: AtomicUsize,
    /// Odd while the main thread is in a wait; it changes whenever that begins or ends one.
    pub(crate) main_turns: AtomicUsize,
}

pub(crate) type Alarm = Box<dyn Fn() + Send + Sync>;

pub(crate) struct Wait {
    key: Option<Key>,
    pub deadline: Option<Duration>,
    /// What wakes a worker. The main thread never sleeps.
    pub worker: Option<Alarm>,
    /// Once it has ended, whether that was by a signal.
    pub signalled: OnceLock<bool>,
}

impl Waits {
    /// Wakes up to `count` of those that wait for `key`, and says how many there were.
    pub fn wake(&self, key: Key, count: usize) -> usize {
        if self.keyed.load(SeqCst) == 0 {
            return 0;
        }
        let queue = self.queue.lock();
        queue.iter().filter(|wait| wait.key == Some(key) && wait.end(true)).take(count).count()
    }

    pub(crate) fn count(&self, key: Key) -> usize {
        self.queue.lock().iter().filter(|wait| wait.key == Some(key)).count()
    }

    pub(crate) fn enter(
        &self,
        key: Option<Key>,
        deadline: Option<Duration>,
        worker: Option<Alarm>,
    ) -> Arc<Wait> {
        let wait = Arc::new(Wait { key, deadline, worker, signalled: OnceLock::new() });
        self.keyed.fetch_add(key.is_some().into(), SeqCst);
        self.queue.lock().push(wait.clone());
        wait
    }

    pub(crate) fn leave(&self, wait: &Arc<Wait>) {
        self.queue.lock().retain(|other| !Arc::ptr_eq(other, wait));
        self.keyed.fetch_sub(wait.key.is_some().into(), SeqCst);
    }

    pub(crate) fn next_deadline(&self) -> Option<Duration> {
        let queue = self.queue.lock();
        queue
            .iter()
            .filter(|wait| wait.signalled.get().is_none())
            .filter_map(|it| it.deadline)
            .min()
    }

    /// Wakes one worker whose time has come, if there is one.
    pub(crate) fn wake_due_worker(&self, now: Duration) -> bool {
        let queue = self.queue.lock();
        queue.iter().any(|wait| wait.worker.is_some() && wait.is_due(now) && wait.end(false))
    }
}

impl Wait {
    pub fn is_due(&self, now: Duration) -> bool {
        self.deadline.is_some_and(|deadline| deadline <= now)
    }

    /// What is signalled as it ends.
    pub fn own_key(&self) -> Key {
        Key(std::ptr::from_ref(self).addr())
    }

    /// Ends the wait, if nothing has yet.
    fn end(&self, signalled: bool) -> bool {
        let ended = self.signalled.set(signalled).is_ok();
        if let Some(ring) = self.worker.as_ref().filter(|_| ended) {
            ring();
            SIGNALS.count(self.own_key());
        }
        ended
    }
}

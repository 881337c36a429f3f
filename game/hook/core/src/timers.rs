//! Timers, which run on the main thread as the clock reaches them.

use crate::{Clock, Lock, thread};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

type Callback = Arc<dyn Fn(u32, Duration) -> Duration + Send + Sync>;

#[derive(Clone)]
struct Timer {
    id: u32,
    due: Duration,
    interval: Duration,
    callback: Callback,
}

/// The timers that are running.
#[derive(Default)]
pub struct Timers {
    running: Lock<Vec<Timer>>,
    last_id: AtomicU32,
}

impl Timers {
    /// Starts a timer, and gives its number. `callback` takes that and the interval, and gives the
    /// next interval, or zero to end it.
    pub fn add(
        &self,
        clock: &Clock,
        interval: Duration,
        callback: impl Fn(u32, Duration) -> Duration + Send + Sync + 'static,
    ) -> u32 {
        let (id, callback) = (self.last_id.fetch_add(1, Relaxed) + 1, Arc::new(callback));
        self.running.lock().push(Timer { id, due: clock.after(interval), interval, callback });
        id
    }

    /// Ends a timer, and says whether it was running.
    pub fn remove(&self, id: u32) -> bool {
        self.running.lock().extract_if(.., |timer| timer.id == id).count() > 0
    }

    pub(crate) fn next(&self) -> Option<Duration> {
        self.running.lock().iter().map(|timer| timer.due).min()
    }

    pub(crate) fn run_due(&self, clock: &Clock) {
        let due = || self.running.lock().iter().find(|timer| timer.due <= clock.now()).cloned();
        while let Some(Timer { id, interval, callback, .. }) = due() {
            let interval = thread::call_back(|| callback(id, interval));
            if interval.is_zero() {
                self.remove(id);
            } else if let Some(timer) = self.running.lock().iter_mut().find(|it| it.id == id) {
                (timer.due, timer.interval) = (clock.after(interval), interval);
            }
        }
    }
}

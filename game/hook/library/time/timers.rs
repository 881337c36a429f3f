//! SDL's timers, which run on the main thread as the clock reaches them.

use super::now;
use crate::{Shared, world};
use std::sync::Arc;
use std::time::Duration;

/// Takes a timer's number and interval, and gives the next interval, or zero to end it.
type Callback = Arc<dyn Fn(u32, Duration) -> Duration>;

#[derive(Clone)]
struct Timer {
    id: u32,
    due: Duration,
    interval: Duration,
    callback: Callback,
}

static TIMERS: Shared<Vec<Timer>> = Shared::new(Vec::new());
static LAST_ID: Shared<u32> = Shared::new(0);

pub fn add(interval: Duration, callback: impl Fn(u32, Duration) -> Duration + 'static) -> u32 {
    let mut id = LAST_ID.lock();
    *id += 1;
    let callback = Arc::new(callback);
    TIMERS.lock().push(Timer { id: *id, due: now() + interval, interval, callback });
    *id
}

pub fn remove(id: u32) -> bool {
    TIMERS.lock().extract_if(.., |timer| timer.id == id).count() > 0
}

pub fn clear() {
    TIMERS.lock().clear();
}

pub fn next() -> Option<Duration> {
    TIMERS.lock().iter().map(|timer| timer.due).min()
}

pub fn run_due() {
    let due = || TIMERS.lock().iter().find(|timer| timer.due <= now()).cloned();
    while let Some(Timer { id, interval, callback, .. }) = due() {
        let interval = world::call_back(|| callback(id, interval));
        if interval.is_zero() {
            remove(id);
        } else if let Some(timer) = TIMERS.lock().iter_mut().find(|timer| timer.id == id) {
            (timer.due, timer.interval) = (now() + interval, interval);
        }
    }
}

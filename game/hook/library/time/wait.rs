//! Waiting in virtual time. A worker parks; the main thread moves the clock from one thing that is
//! due to the next, and lets the workers settle after each.

use super::{advance_to, now, timers};
use crate::os::Handle;
use crate::{Shared, session, threads, world};
use retake_wire::NoticeKind;
use std::cell::Cell;
use std::sync::Arc;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread::{self, Thread};
use std::time::Duration;

/// How long, in real time, the main thread may be stuck out of our sight before a worker that it
/// may be waiting for is let go.
const PATIENCE: Duration = Duration::from_secs(3);
/// How often, in real time, to look again when nothing in virtual time can end a wait.
const NAP: Duration = Duration::from_micros(500);

static WAITING: Shared<Vec<Arc<Wait>>> = Shared::new(Vec::new());
/// How many waits have a key, so that waking nobody takes no lock.
static KEYED: AtomicUsize = AtomicUsize::new(0);
/// Odd while the main thread is in a wait of ours; it changes whenever that begins or ends one.
static MAIN_WAITS: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static MOVING_CLOCK: Cell<bool> = const { Cell::new(false) };
}

struct Wait {
    key: usize,
    deadline: Option<Duration>,
    /// Who to unpark; the main thread never parks.
    worker: Option<Thread>,
    woken: OnceLock<bool>,
}

/// A thread's place in the queue, which it takes before it lets go of any mutex.
pub struct Waiter(Arc<Wait>);

impl Waiter {
    /// `key` is the address of what will be signalled, or null.
    pub fn enter(key: Handle, deadline: Option<Duration>) -> Self {
        let worker = (!world::on_main_thread()).then(thread::current);
        let wait = Arc::new(Wait { key: key.addr(), deadline, worker, woken: OnceLock::new() });
        KEYED.fetch_add(usize::from(wait.key != 0), SeqCst);
        WAITING.lock().push(wait.clone());
        Self(wait)
    }

    /// Returns `true` when the key is signalled or `done` holds, and `false` at the deadline.
    pub fn wait(self, mut done: impl FnMut() -> bool) -> bool {
        world::as_system(|| match self.0.worker {
            Some(_) => done() || self.park(),
            None if MOVING_CLOCK.get() => self.wait_in_callback(done),
            None => {
                MAIN_WAITS.fetch_add(1, SeqCst);
                MOVING_CLOCK.set(true);
                let woken = self.move_clock(done);
                MOVING_CLOCK.set(false);
                MAIN_WAITS.fetch_add(1, SeqCst);
                woken
            }
        })
    }

    fn park(&self) -> bool {
        while self.0.woken.get().is_none() && !self.0.is_due() {
            let (waits, start) = (MAIN_WAITS.load(SeqCst), std::time::Instant::now());
            thread::park_timeout(PATIENCE);
            let unseen = waits % 2 == 0 && waits == MAIN_WAITS.load(SeqCst);
            if unseen && start.elapsed() >= PATIENCE && threads::main_is_blocked() {
                session::notice(
                    NoticeKind::Threads,
                    "the game's main thread waits for a sleeping thread in a way that Retake cannot \
                     follow, so a replay may differ; if it does, record with --capture",
                );
                advance_to(self.0.deadline.unwrap_or_default());
                break;
            }
        }
        self.0.woken.get() == Some(&true)
    }

    fn move_clock(&self, mut done: impl FnMut() -> bool) -> bool {
        threads::settle();
        loop {
            if self.0.woken.get().is_some() || done() {
                return true;
            }
            if self.0.is_due() {
                return false;
            }
            let sleepers = WAITING.lock().iter().filter_map(|wait| wait.pending_deadline()).min();
            let boundary = session::next_boundary();
            let next = [sleepers, timers::next(), boundary].into_iter().flatten().min();
            // Until it joins the host this may be a launcher, whose sleeps must be real.
            if boundary.is_none() {
                thread::sleep(next.map_or(NAP, |next| next.saturating_sub(now())));
            }
            advance_to(next.unwrap_or_default());
            if boundary.is_some_and(|boundary| boundary <= now()) {
                session::cross_boundary();
            }
            timers::run_due();
            threads::settle();
            while wake_due_worker() {
                threads::settle();
            }
        }
    }

    /// A sound or timer callback cannot move the clock that is calling it.
    fn wait_in_callback(&self, mut done: impl FnMut() -> bool) -> bool {
        loop {
            threads::settle();
            let woken = self.0.woken.get().is_some() || done();
            if woken || self.0.deadline.is_some() {
                return woken;
            }
            thread::sleep(NAP);
        }
    }
}

impl Drop for Waiter {
    fn drop(&mut self) {
        WAITING.lock().retain(|wait| !Arc::ptr_eq(wait, &self.0));
        KEYED.fetch_sub(usize::from(self.0.key != 0), SeqCst);
    }
}

impl Wait {
    fn pending_deadline(&self) -> Option<Duration> {
        self.deadline.filter(|_| self.woken.get().is_none())
    }

    fn is_due(&self) -> bool {
        self.deadline.is_some_and(|deadline| deadline <= now())
    }

    /// Ends the wait, if nothing has yet.
    fn end(&self, woken: bool) -> bool {
        let ended = self.woken.set(woken).is_ok();
        self.worker.iter().filter(|_| ended).for_each(Thread::unpark);
        ended
    }
}

/// Wakes up to `count` of those that wait for `key`, and says how many there were.
pub fn wake(key: Handle, count: usize) -> usize {
    if KEYED.load(SeqCst) == 0 || !world::is_active() {
        return 0;
    }
    let waiting = WAITING.lock();
    waiting.iter().filter(|wait| wait.key == key.addr() && wait.end(true)).take(count).count()
}

fn wake_due_worker() -> bool {
    WAITING.lock().iter().any(|wait| wait.worker.is_some() && wait.is_due() && wait.end(false))
}

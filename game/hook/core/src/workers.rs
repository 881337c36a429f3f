//! The game's other threads. Whenever the main thread may have given them work, and before the
//! clock moves, it waits until all of them have blocked or ended. So their work takes no virtual
//! time, and always ends in the same frame.

use crate::backend::ThreadProbe;
use crate::thread::{self, Role};
use crate::{Lock, Outbox};
use retake_wire::NoticeKind;
use std::cell::{Cell, OnceCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

/// How much work a thread may do without blocking before it counts as one that never will.
const LONGEST_RUN: Duration = Duration::from_secs(5);
/// How long, in real time, a thread may sleep inside a driver before it counts as blocked.
const LONGEST_DRIVER_WAIT: Duration = Duration::from_secs(10);

thread_local! {
    /// A worker's number, from 1.
    static NUMBER: Cell<usize> = const { Cell::new(0) };
    static DRIVER_CALLS: OnceCell<Arc<AtomicUsize>> = const { OnceCell::new() };
    static RUNS_LOOP: Cell<bool> = const { Cell::new(false) };
}

/// The threads that the game has started.
#[derive(Default)]
pub struct Workers {
    running: Lock<Vec<Worker>>,
    /// Threads that have been created but are not yet running.
    starting: AtomicUsize,
    enlisted: AtomicUsize,
    loop_is_known: AtomicBool,
    loop_is_settling: AtomicBool,
}

struct Worker {
    number: usize,
    probe: Box<dyn ThreadProbe>,
    /// Its CPU time when it was last seen to be blocked.
    rested_at: Duration,
    /// How many calls of a driver it is in.
    driver_calls: Arc<AtomicUsize>,
    /// Since when it has been seen asleep in one.
    stuck_since: Option<Instant>,
    /// Its CPU time at the last look.
    seen_at: Duration,
}

impl Workers {
    /// Notes that a thread is being created. It must [enlist](Self::enlist), or else its creator
    /// must [give it up](Self::give_up).
    pub fn expect(&self) {
        self.starting.fetch_add(1, SeqCst);
    }

    /// Notes that an expected thread will not come.
    pub fn give_up(&self) {
        self.starting.fetch_sub(1, SeqCst);
    }

    /// Makes the calling thread a worker. With no probe, nobody waits for it.
    pub fn enlist(&self, probe: Option<Box<dyn ThreadProbe>>) {
        let number = self.enlisted.fetch_add(1, SeqCst) + 1;
        NUMBER.set(number);
        let driver_calls = DRIVER_CALLS.with(|calls| calls.get_or_init(Arc::default).clone());
        let worker = probe.map(|probe| Worker::new(number, probe, driver_calls));
        self.running.lock().extend(worker);
        thread::assume(Role::Worker);
        self.starting.fetch_sub(1, SeqCst);
    }

    /// Has another process, such as the X server, waited for as a worker is.
    pub fn add_server(&self, probe: Box<dyn ThreadProbe>) {
        self.running.lock().push(Worker::new(usize::MAX, probe, Arc::default()));
    }

    /// Runs a driver's work in the real world. A worker that sleeps there is waiting for the
    /// graphics card or the driver's own threads, so it still counts as busy.
    pub fn in_driver<T>(&self, work: impl FnOnce() -> T) -> T {
        let calls = DRIVER_CALLS.try_with(|calls| calls.get().cloned()).ok().flatten();
        calls.as_ref().inspect(|calls| _ = calls.fetch_add(1, SeqCst));
        let result = thread::as_system(work);
        calls.inspect(|calls| _ = calls.fetch_sub(1, SeqCst));
        result
    }

    /// Whether there are any.
    pub fn any(&self) -> bool {
        self.starting.load(SeqCst) > 0 || !self.running.lock().is_empty()
    }

    /// Notes that the game's loop is on the calling thread, which need not be the main one.
    pub fn note_loop(&self) {
        if !self.loop_is_known.swap(true, SeqCst) {
            RUNS_LOOP.set(true);
        }
    }

    /// On the main thread or the loop's, waits until every other worker has blocked or ended.
    pub(crate) fn settle(&self, outbox: &Outbox) {
        let is_main = thread::is_main();
        if !is_main && !RUNS_LOOP.get() {
            return;
        }
        self.loop_is_settling.fetch_or(!is_main, SeqCst);
        thread::as_system(|| {
            for looks in 0u32.. {
                match looks {
                    _ if self.are_settled(is_main, outbox) => break,
                    ..20 => std::thread::yield_now(),
                    _ => std::thread::sleep(Duration::from_micros(looks.min(500).into())),
                }
            }
        });
        self.loop_is_settling.fetch_and(is_main, SeqCst);
    }

    /// A worker that has run since the last look may have woken one that was looked at before it,
    /// so only a look in which none has run counts.
    fn are_settled(&self, is_main: bool, outbox: &Outbox) -> bool {
        let own = NUMBER.get();
        let mut settled = self.starting.load(SeqCst) == 0;
        let mut workers = self.running.lock();
        workers.retain_mut(|worker| {
            if worker.number == own {
                return true;
            }
            let (Some(blocked), used) = (worker.probe.is_blocked(), worker.probe.cpu_time()) else {
                settled = false;
                return false;
            };
            let blocked = blocked && !worker.awaits_driver(used);
            settled &= blocked && used == worker.rested_at;
            if blocked {
                worker.rested_at = used;
            }
            let spins = used.saturating_sub(worker.rested_at) > LONGEST_RUN;
            if spins {
                outbox.notice(
                    NoticeKind::Threads,
                    "one of the game's threads never waits, so a replay may differ; if it does, \
                     record with --capture",
                );
            }
            !spins
        });
        // The loop's thread naps while it settles, which is not being blocked.
        settled &= !(is_main && self.loop_is_settling.load(SeqCst));
        settled && workers.iter().all(|it| it.number == own || it.probe.cpu_time() == it.rested_at)
    }
}

impl Worker {
    fn new(number: usize, probe: Box<dyn ThreadProbe>, driver_calls: Arc<AtomicUsize>) -> Self {
        Self {
            number,
            probe,
            rested_at: Duration::ZERO,
            driver_calls,
            stuck_since: None,
            seen_at: Duration::ZERO,
        }
    }

    /// Asked of a worker that is asleep. In the end it may be waiting for the main thread after all.
    fn awaits_driver(&mut self, used: Duration) -> bool {
        if self.driver_calls.load(SeqCst) == 0 || used != self.seen_at {
            self.stuck_since = None;
        }
        self.seen_at = used;
        self.driver_calls.load(SeqCst) > 0
            && self.stuck_since.get_or_insert_with(Instant::now).elapsed() < LONGEST_DRIVER_WAIT
    }
}

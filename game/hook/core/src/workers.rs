//! The game's other threads. Whenever the main thread may have given them work, and before the
//! clock moves, it waits until all of them have blocked or ended. So their work takes no virtual
//! time, and always ends in the same frame.

use crate::backend::ThreadProbe;
use crate::thread::{self, Role};
use crate::{Lock, Outbox};
use retake_wire::NoticeKind;
use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

/// How much work a thread may do without blocking before it counts as one that never will.
const LONGEST_RUN: Duration = Duration::from_secs(5);

thread_local! {
    /// A worker's number, from 1.
    static NUMBER: Cell<usize> = const { Cell::new(0) };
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
        let worker = probe.map(|probe| Worker { number, probe, rested_at: Duration::ZERO });
        self.running.lock().extend(worker);
        thread::assume(Role::Worker);
        self.starting.fetch_sub(1, SeqCst);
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

//! The game's other threads. Whenever the main thread may have given them work, and before the
//! clock moves, it waits until all of them have blocked or ended. So their work takes no virtual
//! time, and always ends in the same frame. A worker that wakes another waits in the same way, so
//! the threads take turns, in an order that repeats.

use crate::backend::ThreadProbe;
use crate::signals::{SIGNALS, Sleep, Stamp};
use crate::thread::{self, Role};
use crate::{Key, Lock, Outbox};
use retake_wire::NoticeKind;
use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed, Ordering::SeqCst};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// How much work a thread may do without blocking before it counts as one that never will.
const LONGEST_RUN: Duration = Duration::from_secs(5);
/// The same, for one that is seen to be building something, such as a shader.
const LONGEST_WORK: Duration = Duration::from_secs(25);
/// How long, in real time, a thread may sleep inside a driver before it counts as blocked.
const LONGEST_DRIVER_WAIT: Duration = Duration::from_secs(10);

thread_local! {
    /// A worker's number, from 1.
    static NUMBER: Cell<usize> = const { Cell::new(0) };
    /// It is never freed, so that `malloc` can reach it at no cost.
    static ACTIVITY: Cell<Option<&'static Activity>> = const { Cell::new(None) };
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
    /// The workers that are waiting for the others. Only the last looks, and the rest wait for it.
    settling: Mutex<Vec<usize>>,
    one_has_settled: Condvar,
    /// How many waits for workers or for a driver the main thread is in.
    main_awaits_work: AtomicUsize,
    /// Whether a worker has woken another on its way to sleep, and may not be there yet.
    pub(crate) one_is_dropping_off: AtomicBool,
}

/// A thread that is to wait for the others: a worker by its number, or else the main one.
pub(crate) struct Settler(Option<usize>);

/// What a worker tells of itself.
#[derive(Default)]
struct Activity {
    /// How many calls of a driver it is in.
    driver_calls: AtomicUsize,
    sleep: Sleep,
    has_allocated: AtomicBool,
}

struct Worker {
    number: usize,
    probe: Box<dyn ThreadProbe>,
    /// Its CPU time when it was last seen to be blocked.
    rested_at: Duration,
    /// And when it was last seen to have allocated.
    allocated_at: Duration,
    activity: &'static Activity,
    /// As of the last look.
    stamp: Option<Stamp>,
    /// That of a wait in which it has been seen asleep.
    asleep_in: Option<Stamp>,
    /// Since when it has been seen asleep in a driver.
    stuck_since: Option<Instant>,
    /// Its CPU time at the last look.
    seen_at: Duration,
}

impl Workers {
    /// Notes that a thread is being created. It must [enlist](Self::enlist), or else its creator
    /// must [cancel](Self::cancel_expected) it.
    pub fn expect(&self) {
        self.starting.fetch_add(1, SeqCst);
    }

    /// Notes that an expected thread will not come.
    pub fn cancel_expected(&self) {
        self.starting.fetch_sub(1, SeqCst);
    }

    /// Makes the calling thread a worker. With no probe, nobody waits for it.
    pub fn enlist(&self, probe: Option<Box<dyn ThreadProbe>>) {
        let number = self.enlisted.fetch_add(1, SeqCst) + 1;
        NUMBER.set(number);
        let activity = &*Box::leak(Box::default());
        ACTIVITY.set(Some(activity));
        let worker = probe.map(|probe| Worker::new(number, probe, activity));
        self.running.lock().extend(worker);
        thread::assume(Role::Worker);
        self.starting.fetch_sub(1, SeqCst);
    }

    /// Has another process, such as the X server, waited for as a worker is.
    pub fn add_server(&self, probe: Box<dyn ThreadProbe>) {
        self.running.lock().push(Worker::new(usize::MAX, probe, Box::leak(Box::default())));
    }

    /// Runs a driver's work in the real world. A worker that sleeps there is waiting for the
    /// graphics card or the driver's own threads, so it still counts as busy.
    pub fn in_driver<T>(&self, work: impl FnOnce() -> T) -> T {
        let activity = ACTIVITY.get();
        activity.inspect(|it| _ = it.driver_calls.fetch_add(1, SeqCst));
        let result = self.await_work(work);
        activity.inspect(|it| _ = it.driver_calls.fetch_sub(1, SeqCst));
        result
    }

    /// Runs a wait that only a [signal](Self::note_signal) of one of these keys can stir.
    pub fn sleep_on<T>(&self, keys: [Key; 2], wait: impl FnOnce() -> T) -> T {
        match ACTIVITY.get() {
            Some(activity) => activity.sleep.during(keys, wait),
            None => wait(),
        }
    }

    /// Notes that the calling thread is waking those that sleep on a key.
    pub fn note_signal(&self, key: Key) {
        SIGNALS.count(key);
    }

    /// Notes that the calling thread has asked for memory, which a thread that only spins does not.
    pub fn note_allocation(&self) {
        ACTIVITY.get().inspect(|activity| activity.has_allocated.store(true, Relaxed));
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

    /// How many are in a wait that this key ends.
    pub fn sleepers_on(&self, key: Key) -> usize {
        self.running.lock().iter().filter(|worker| worker.activity.sleep.is_on(key)).count()
    }

    /// Whether the main thread is only waiting for work to be done, however long that takes.
    pub(crate) fn main_awaits_work(&self) -> bool {
        self.main_awaits_work.load(SeqCst) > 0
    }

    fn await_work<T>(&self, wait: impl FnOnce() -> T) -> T {
        let count = usize::from(thread::is_main());
        self.main_awaits_work.fetch_add(count, SeqCst);
        let result = thread::as_system(wait);
        self.main_awaits_work.fetch_sub(count, SeqCst);
        result
    }

    /// Takes the calling thread's place among those that wait for the others, if it is one that
    /// does. Unless they `take_turns`, only the main thread and the loop's do.
    pub(crate) fn join_settling(&self, take_turns: bool) -> Option<Settler> {
        let own = (thread::role() == Role::Worker).then(|| NUMBER.get());
        let settles = thread::is_main() || own.is_some() && take_turns || RUNS_LOOP.get();
        settles.then_some(Settler(own)).inspect(|_| self.settling().extend(own))
    }

    /// Waits until every other worker has blocked or ended, but for those that wait for this one.
    pub(crate) fn settle(&self, &Settler(own): &Settler, outbox: &Outbox) {
        let _pause = crate::profile::pause();
        self.await_work(|| {
            for looks in 0u32.. {
                let is_behind = |settling: &mut Vec<usize>| settling.last().copied() != own;
                let turn = self.one_has_settled.wait_while(self.settling(), is_behind);
                let waiting = turn.unwrap_or_else(PoisonError::into_inner).clone();
                if self.are_settled(&waiting, outbox) && *self.settling() == waiting {
                    break;
                }
                crate::back_off(looks);
            }
            if own.is_some() {
                self.settling().retain(|&number| Some(number) != own);
                self.one_has_settled.notify_all();
            }
        });
    }

    fn settling(&self) -> MutexGuard<'_, Vec<usize>> {
        self.settling.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A worker that has run since the last look may have woken one that was looked at before it,
    /// so only a look in which none has run counts.
    fn are_settled(&self, waiting: &[usize], outbox: &Outbox) -> bool {
        let mut settled = self.starting.load(SeqCst) == 0;
        let mut workers = self.running.lock();
        workers.retain_mut(|worker| {
            worker.stamp = SIGNALS.stamp(&worker.activity.sleep);
            worker.asleep_in.take_if(|known| Some(*known) != worker.stamp);
            if waiting.contains(&worker.number) || worker.asleep_in.is_some() {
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
            let spins = worker.spins(used);
            if spins {
                outbox.warn_of_desync(
                    NoticeKind::Threads,
                    "one of the game's threads never waits or sleeps, so Retake cannot keep it in step \
                     with the frames",
                );
            }
            !spins
        });
        let has_not_run = |it: &Worker| match it.asleep_in {
            Some(stamp) => SIGNALS.stamp(&it.activity.sleep) == Some(stamp),
            None => it.probe.cpu_time() == it.rested_at,
        };
        settled =
            settled && workers.iter().all(|it| waiting.contains(&it.number) || has_not_run(it));
        // A thread that is still running may have counted a signal that it has yet to give.
        workers.iter_mut().filter(|_| settled).for_each(|it| it.asleep_in = it.stamp);
        settled
    }
}

impl Worker {
    fn new(number: usize, probe: Box<dyn ThreadProbe>, activity: &'static Activity) -> Self {
        let [rested_at, allocated_at, seen_at] = [Duration::ZERO; 3];
        Self {
            number,
            probe,
            rested_at,
            allocated_at,
            activity,
            stamp: None,
            asleep_in: None,
            stuck_since: None,
            seen_at,
        }
    }

    fn spins(&mut self, used: Duration) -> bool {
        if self.activity.has_allocated.swap(false, Relaxed) {
            self.allocated_at = used;
        }
        let since = |time| used.saturating_sub(time);
        since(self.rested_at) > LONGEST_WORK
            || since(self.rested_at.max(self.allocated_at)) > LONGEST_RUN
    }

    /// Whether a worker that is asleep still counts as busy in a driver. That has a time limit, since
    /// the driver may be waiting for the main thread.
    fn awaits_driver(&mut self, used: Duration) -> bool {
        if self.activity.driver_calls.load(SeqCst) == 0 || used != self.seen_at {
            self.stuck_since = None;
        }
        self.seen_at = used;
        self.activity.driver_calls.load(SeqCst) > 0
            && self.stuck_since.get_or_insert_with(Instant::now).elapsed() < LONGEST_DRIVER_WAIT
    }
}

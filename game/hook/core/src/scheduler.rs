//! Waiting in virtual time. A worker parks; the main thread moves the clock from one thing that is
//! due to the next, and lets the workers settle after each.

use crate::waits::Wait;
use crate::{Core, Key, Target, Vsync, thread};
use retake_wire::NoticeKind;
use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

/// How long, in real time, the main thread may be stuck out of our sight before a worker that it
/// may be waiting for is let go.
const PATIENCE: Duration = Duration::from_secs(3);
/// How often, in real time, to look again when nothing in virtual time can end a wait.
const NAP: Duration = Duration::from_micros(500);
/// The least that the clock creeps. It goes on by a sixteenth of how far it has crept.
const FIRST_CREEP: Duration = Duration::from_micros(20);

thread_local! {
    static LOOKS_SINCE_SLEEP: Cell<u32> = const { Cell::new(0) };
    static CREPT: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    static NOTHING_TO_DO_UNTIL: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    static MOVING_CLOCK: Cell<bool> = const { Cell::new(false) };
}

impl Core {
    /// Notes that the game read a clock, or looked for something else to have changed. If it does
    /// little else, it is in a busy-wait, which would never end unless the clock crept.
    pub fn idle(&self) {
        let rules = &self.settings.rules;
        let looks = LOOKS_SINCE_SLEEP.get().saturating_add(1);
        LOOKS_SINCE_SLEEP.set(looks);
        if looks > rules.creep_after_reads {
            let (crept, longest) =
                (CREPT.get(), Duration::from_micros(rules.creep_micros.max(1).into()));
            let mut until = self.clock.after(longest);
            if self.rules.fine_creep {
                let frame_end = self.frame_end().filter(|&end| end > self.clock.now());
                until = until.min(self.clock.after((crept / 16).max(FIRST_CREEP)));
                until = until.min(frame_end.unwrap_or(until));
            }
            let step = until - self.clock.now().min(until);
            self.pass_until(until);
            CREPT.set(crept + step);
        }
    }

    /// Notes that the game has updated so many pixels of its screen. In a busy-wait that stands for
    /// many looks, which would take the game long to make.
    pub fn note_update(&self, pixels: u64) {
        const PIXELS_IN_A_LOOK: u64 = 256;
        if self.rules.fine_creep && !CREPT.get().is_zero() {
            let looks = (pixels / PIXELS_IN_A_LOOK).try_into().unwrap_or(u32::MAX);
            LOOKS_SINCE_SLEEP.set(LOOKS_SINCE_SLEEP.get().saturating_add(looks));
        }
    }

    /// Notes that the calling thread has got something done, and so is not in a busy-wait.
    pub fn note_progress(&self) {
        LOOKS_SINCE_SLEEP.set(0);
    }

    /// The clock, as the game reads it.
    pub fn read_clock(&self) -> &crate::Clock {
        self.idle();
        &self.clock
    }

    /// Sleeps, as the game asked to.
    pub fn sleep(&self, length: Duration) {
        if length.is_zero() {
            return self.idle();
        }
        if thread::is_main() {
            self.pictures.note_sleep(length);
        }
        self.pass_until(self.clock.after(length).max(NOTHING_TO_DO_UNTIL.take()));
    }

    /// Notes that the calling thread is waiting for something that cannot come before this time. If
    /// it naps in order to look again, it is spared the looks until then.
    pub fn expect_nothing_until(&self, time: Duration) {
        NOTHING_TO_DO_UNTIL.set(if thread::is_main() { Duration::ZERO } else { time });
    }

    /// Whether a drawing call is to be carried out. A picture is drawn whole or not at all.
    pub fn wants_drawing(&self, target: Target) -> bool {
        self.drawn.has_read_back() || self.read_back.is_expected() || self.needs(target)
    }

    fn needs(&self, target: Target) -> bool {
        let Some(skipping) = &self.skipping else { return self.pictures.is_wanted(target) };
        skipping.lock().needs_picture(self.clock.now(), self.frame_end())
            || target == Target::Texture
    }

    /// Whether the game's picture is to be [kept](crate::Pictures::keep).
    pub fn wants_picture(&self) -> bool {
        self.pictures.are_sent() && self.needs(Target::Window)
    }

    /// Ends the game's picture. If it was drawn, `read` may [keep](crate::Pictures::keep) it and
    /// `show` shows it. This then waits as the display would.
    pub fn present(&self, vsync: Vsync, read: impl FnOnce(), show: impl FnOnce()) {
        let is_kept = self.wants_picture();
        let _pause = crate::profile::end_picture();
        if self.wants_drawing(Target::Window) {
            self.workers.in_driver(|| {
                if is_kept {
                    read();
                }
                show();
            });
        }
        self.skipping.iter().for_each(|it| it.lock().end_picture(self.clock.now(), is_kept));
        self.own_pixels.end_picture();
        self.targets.lock().end_picture();
        if self.rules.every_wait {
            self.pictures.note_time(self.clock.now());
        }
        let frame_end = self.frame_end();
        let waits = self.pictures.end(vsync, frame_end);
        if let Some(refresh) = frame_end.filter(|_| waits) {
            self.pass_until(refresh);
        }
        self.pictures.begin(self.clock.now(), self.frame_end());
    }

    /// Whether a wait with no deadline must be virtual, because the calling thread moves the clock
    /// and whoever it waits for may need time to pass.
    pub fn must_move_clock(&self) -> bool {
        let has_timers = || self.rules.every_wait && self.timers.next().is_some();
        thread::is_main() && (self.frame_end().is_some() || self.workers.any() || has_timers())
    }

    /// Takes a place in the queue. A thread does so before it lets go of any mutex.
    pub fn waiter(&self, key: Option<Key>, deadline: Option<Duration>) -> Waiter<'_> {
        let worker = (!thread::is_main()).then(std::thread::current);
        let alarm = worker.map(|worker| Box::new(move || worker.unpark()) as _);
        Waiter { core: self, wait: self.waits.enter(key, deadline, alarm) }
    }

    /// On a worker, waits until `done` holds or the deadline comes. `block` sleeps in the kernel for
    /// at most a given real time, until `done` may hold or `ring` is called.
    pub fn wait_in_kernel(
        &self,
        deadline: Option<Duration>,
        ring: impl Fn() + Send + Sync + 'static,
        done: impl FnMut() -> bool,
        block: impl FnMut(Duration),
    ) {
        let waiter =
            Waiter { core: self, wait: self.waits.enter(None, deadline, Some(Box::new(ring))) };
        let _pause = crate::profile::pause();
        thread::as_system(|| waiter.park(done, block));
    }

    /// Lets the X server do what the game has just asked of it, and the game's threads what follows.
    pub fn sync_display(&self) {
        let _pause = crate::profile::pause();
        // A worker naps while the server works, and must not be taken for one that has blocked.
        self.workers.in_driver(|| self.backends.display.get().inspect(|display| display.sync()));
        self.settle();
    }

    fn pass_until(&self, deadline: Duration) {
        LOOKS_SINCE_SLEEP.set(0);
        CREPT.set(Duration::ZERO);
        self.waiter(None, Some(deadline)).wait(|| false);
    }

    /// Moves the clock to the next thing that is due, and does it. Until the game has joined, that
    /// takes real time, and is given up if `done` comes to hold.
    fn advance(&self, done: &mut impl FnMut() -> bool) -> bool {
        let frame_end = self.frame_end();
        let next = [self.waits.next_deadline(), self.timers.next(), frame_end];
        let next = next.into_iter().flatten().min();
        // Until it joins the host this may be a launcher, whose sleeps must be real.
        if frame_end.is_none() {
            let (start, length) =
                (Instant::now(), next.map_or(NAP, |it| it.saturating_sub(self.clock.now())));
            while let Some(left) = length.checked_sub(start.elapsed()) {
                let slice = (start.elapsed() / 8).max(NAP);
                std::thread::sleep(if self.rules.every_wait { left.min(slice) } else { left });
                if self.rules.every_wait && done() {
                    return true;
                }
            }
        }
        self.clock.advance_to(next.unwrap_or_default());
        let is_due = |time: Option<Duration>| time.is_some_and(|time| time <= self.clock.now());
        if frame_end.is_none() || is_due(frame_end) || is_due(self.timers.next()) {
            if is_due(frame_end) {
                self.next_frame();
            }
            self.timers.run_due(&self.clock);
            self.settle();
        }
        while self.waits.wake_due_worker(self.clock.now()) {
            self.settle();
        }
        false
    }
}

/// A thread's place in the queue.
pub struct Waiter<'a> {
    core: &'a Core,
    wait: Arc<Wait>,
}

impl Waiter<'_> {
    /// Returns `true` when the key is signalled or `done` holds, and `false` at the deadline.
    pub fn wait(self, mut done: impl FnMut() -> bool) -> bool {
        let _pause = crate::profile::pause();
        thread::as_system(|| match self.wait.worker {
            Some(_) => done() || self.park(|| false, |patience| self.doze(patience)),
            None if MOVING_CLOCK.get() => self.wait_in_callback(done),
            None => {
                self.core.waits.main_turns.fetch_add(1, SeqCst);
                MOVING_CLOCK.set(true);
                let signalled = self.move_clock(done);
                MOVING_CLOCK.set(false);
                self.core.waits.main_turns.fetch_add(1, SeqCst);
                signalled
            }
        })
    }

    fn is_due(&self) -> bool {
        self.wait.is_due(self.core.clock.now())
    }

    /// Parks a worker until its wait ends, or for at most `patience` in real time.
    fn doze(&self, patience: Duration) {
        let doze = || std::thread::park_timeout(patience);
        self.core.workers.sleep_on([self.wait.own_key(); 2], doze);
    }

    fn park(&self, mut done: impl FnMut() -> bool, mut block: impl FnMut(Duration)) -> bool {
        let Self { core, wait } = self;
        while wait.signalled.get().is_none() && !self.is_due() && !done() {
            let (turns, start) = (core.waits.main_turns.load(SeqCst), Instant::now());
            block(PATIENCE);
            let unseen = turns % 2 == 0 && turns == core.waits.main_turns.load(SeqCst);
            let is_stuck = || !core.workers.main_awaits_work() && core.os.main_is_blocked();
            if unseen && start.elapsed() >= PATIENCE && is_stuck() {
                core.outbox.warn_of_desync(
                    NoticeKind::Threads,
                    "the game's main thread is blocked on a sleeping thread in a way that Retake cannot \
                     see, such as a mutex that is held during the sleep",
                );
                core.clock.advance_to(wait.deadline.unwrap_or_default());
                break;
            }
        }
        wait.signalled.get() == Some(&true)
    }

    fn move_clock(&self, mut done: impl FnMut() -> bool) -> bool {
        self.core.settle();
        loop {
            if self.wait.signalled.get().is_some() || done() {
                return true;
            }
            if self.is_due() {
                return false;
            }
            if self.core.rules.every_wait && self.core.os.children_have_run() {
                self.core.settle();
            } else if self.core.advance(&mut done) {
                return true;
            }
        }
    }

    /// A sound or timer callback cannot move the clock that is calling it.
    fn wait_in_callback(&self, mut done: impl FnMut() -> bool) -> bool {
        loop {
            self.core.settle();
            let signalled = self.wait.signalled.get().is_some() || done();
            if signalled || self.wait.deadline.is_some() {
                return signalled;
            }
            std::thread::sleep(NAP);
        }
    }
}

impl Drop for Waiter<'_> {
    fn drop(&mut self) {
        self.core.waits.leave(&self.wait);
    }
}

//! The clock, timers and threads.

use crate::fake::{Game, settings};
use retake_events::Event;
use retake_hook_core::backend::{Display, FrameEnd, ThreadProbe};
use retake_hook_core::{Key, Lock};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

const MS: Duration = Duration::from_millis(1);

#[test]
fn a_busy_wait_ends_because_the_clock_creeps() {
    for (behaviour, micros) in [(2, 100), (1, 1000)] {
        let mut settings = settings();
        settings.rules.behaviour = behaviour;
        let game = Game::start(settings, &[]);
        while game.core.read_clock().now() < MS / 10 {}
        assert_eq!(game.core.clock.now().as_micros(), micros);
    }
}

#[test]
fn a_timer_runs_on_time_until_it_gives_no_interval() {
    let game = Game::start(settings(), &[]);
    let (core, times) = (game.core, Arc::new(Lock::new(Vec::new())));
    let log = times.clone();
    core.timers.add(&core.clock, 7 * MS, move |_, interval| {
        log.lock().push(core.clock.now().as_millis());
        if interval < 28 * MS { 2 * interval } else { Duration::ZERO }
    });
    core.sleep(1000 * MS);
    assert_eq!(*times.lock(), [7, 21, 49]);
}

#[test]
fn a_wait_ends_at_its_signal_or_else_at_its_deadline() {
    let game = Game::start(settings(), &[]);
    let core = game.core;
    core.timers.add(&core.clock, 30 * MS, move |_, _| {
        core.waits.wake(Key(8), 1);
        Duration::ZERO
    });
    let wait = |key| (core.waiter(Some(Key(key)), Some(100 * MS)).wait(|| false), game.millis());
    assert_eq!([wait(8), wait(8)], [(true, 30), (false, 100)]);
}

/// A thread that is busy until it says that it has ended.
struct Busy(Arc<AtomicBool>);

impl ThreadProbe for Busy {
    fn is_blocked(&self) -> Option<bool> {
        (!self.0.load(SeqCst)).then_some(false)
    }

    fn cpu_time(&self) -> Duration {
        Duration::ZERO
    }
}

/// A server, and the thread that naps until it has answered.
struct Napping;

impl ThreadProbe for Napping {
    fn is_blocked(&self) -> Option<bool> {
        Some(!IS_AWAKE.load(SeqCst))
    }

    fn cpu_time(&self) -> Duration {
        Duration::ZERO
    }
}

static IS_AWAKE: AtomicBool = AtomicBool::new(true);

impl Display for Napping {
    fn sync(&self) {
        IS_AWAKE.store(false, SeqCst);
        std::thread::sleep(50 * MS);
        IS_AWAKE.store(true, SeqCst);
    }

    fn poll_player(&self) -> Vec<Event> {
        Vec::new()
    }

    fn begin_frame(&self, _: &[Event]) {}

    fn end_frame(&self, _: FrameEnd) {}
}

#[test]
fn the_clock_stands_still_while_a_worker_waits_for_the_x_server() {
    let game = Game::start(settings(), &[]);
    let core = game.core;
    core.backends.display.register(&Napping);
    core.workers.expect();
    let worker = std::thread::spawn(move || {
        core.workers.enlist(Some(Box::new(Napping)));
        core.sync_display();
        let answered_at = core.clock.now();
        IS_AWAKE.store(false, SeqCst);
        answered_at
    });
    core.sleep(100 * MS);
    assert_eq!(worker.join().unwrap(), Duration::ZERO);
}

#[test]
fn the_clock_stands_still_while_a_worker_works() {
    let game = Game::start(settings(), &[]);
    let (core, ended) = (game.core, Arc::new(AtomicBool::new(false)));
    core.workers.expect();
    let worker = std::thread::spawn(move || {
        core.workers.enlist(Some(Box::new(Busy(ended.clone()))));
        std::thread::sleep(50 * MS);
        let finished_at = core.clock.now();
        ended.store(true, SeqCst);
        finished_at
    });
    core.sleep(100 * MS);
    assert_eq!((worker.join().unwrap(), game.millis()), (Duration::ZERO, 100));
}

//! What each picture really costs the game, for `play --profile`.
//!
//! Each of the game's threads has a stopwatch on its own CPU clock, which stands still while the
//! thread works for Retake. Unless a profile is being made there are no stopwatches.

use crate::Lock;
use retake_wire::{ProfileRow, Report, Yardstick};
use std::cell::RefCell;
use std::mem;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// How long a thread or a process has run.
pub type CpuClock = Box<dyn Fn() -> Duration + Send>;

static IS_ON: AtomicBool = AtomicBool::new(false);
static COSTS: Lock<Option<Costs>> = Lock::new(None);

thread_local! {
    static STOPWATCH: RefCell<Option<Owned>> = const { RefCell::new(None) };
}

/// What draws a game's pictures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gpu {
    /// A graphics card. Its time is how long the game must wait for it.
    Card,
    /// A driver's threads. Their CPU time counts, which other programs disturb less.
    Software,
}

struct Costs {
    process: CpuClock,
    threads: Vec<Arc<Lock<Stopwatch>>>,
    /// The CPU time of the game's threads that have ended.
    ended: Duration,
    /// That of the threads that are not the game's, as of the last picture.
    foreign: Duration,
    /// What has been waited for since then, and for how long.
    gpu: Option<(Gpu, Duration)>,
    /// The CPU's and the GPU's time for each picture of this frame.
    pictures: Vec<(Duration, Option<Duration>)>,
    has_presented: bool,
}

struct Stopwatch {
    /// None once the thread has ended.
    clock: Option<CpuClock>,
    /// What a reading itself takes.
    overhead: Duration,
    is_running: bool,
    last_reading: Duration,
    counted: Duration,
}

/// A thread's hold on its own stopwatch, which takes the last reading as the thread ends.
struct Owned(Arc<Lock<Stopwatch>>);

/// Dropping this has the thread's stopwatch run or stand as it did before.
#[must_use]
pub struct Switch(Option<bool>);

/// Begins to profile a process. Its threads are still to be [added](add_thread).
pub fn start(process: CpuClock) {
    *COSTS.lock() = Some(Costs {
        process,
        threads: Vec::new(),
        ended: Duration::ZERO,
        foreign: Duration::ZERO,
        gpu: None,
        pictures: Vec::new(),
        has_presented: false,
    });
    IS_ON.store(true, Relaxed);
}

/// Counts the calling thread's work from now on.
pub fn add_thread(clock: CpuClock) {
    let readings = [(); 8].map(|()| clock());
    let overhead = readings.windows(2).map(|it| it[1].saturating_sub(it[0])).min();
    let stopwatch = Arc::new(Lock::new(Stopwatch {
        last_reading: clock(),
        clock: Some(clock),
        overhead: overhead.unwrap_or_default(),
        is_running: true,
        counted: Duration::ZERO,
    }));
    COSTS.lock().iter_mut().for_each(|costs| costs.threads.push(stopwatch.clone()));
    STOPWATCH.set(Some(Owned(stopwatch)));
}

/// Begins work that the game would not do without Retake, and that no profile counts.
#[inline]
pub fn pause() -> Switch {
    Switch(set_running(false))
}

/// Begins the game's own work, in the middle of Retake's.
pub(crate) fn resume() -> Switch {
    Switch(set_running(true))
}

/// Times `finish`, which waits until the GPU has done all that it was given.
pub fn wait_for(gpu: Gpu, finish: impl FnOnce()) {
    let _pause = pause();
    let own_time = || own_stopwatch(Stopwatch::read).unwrap_or_default();
    let (start, own_start) = (Instant::now(), own_time());
    finish();
    // With one core, a software renderer draws on the calling thread.
    let time = if gpu == Gpu::Card { start.elapsed() } else { own_time() - own_start };
    if let Some(costs) = &mut *COSTS.lock() {
        costs.gpu.get_or_insert((gpu, Duration::ZERO)).1 += time;
    }
}

/// Charges a picture with all work since the last one, and [`pause`]s while it is shown.
pub(crate) fn end_picture() -> Switch {
    let pause = pause();
    if let Some(costs) = &mut *COSTS.lock() {
        costs.has_presented = true;
        costs.add_picture();
    }
    pause
}

/// A row for each picture of this frame. A game that never presents, as when it draws with X's own
/// requests, has one for each frame.
pub(crate) fn end_frame() -> Vec<Report> {
    let Some(costs) = &mut *COSTS.lock() else { return Vec::new() };
    if !costs.has_presented {
        costs.add_picture();
    }
    let yardstick = Yardstick::measure();
    let row = |(cpu, gpu)| Report::Profile(ProfileRow::measured(cpu, gpu, yardstick));
    costs.pictures.drain(..).map(row).collect()
}

/// Says whether it was running.
#[inline]
fn set_running(runs: bool) -> Option<bool> {
    own_stopwatch(|stopwatch| {
        if runs != stopwatch.is_running {
            stopwatch.read();
        }
        mem::replace(&mut stopwatch.is_running, runs)
    })
}

#[inline]
fn own_stopwatch<T>(visit: impl FnOnce(&mut Stopwatch) -> T) -> Option<T> {
    // A thread's first use of `STOPWATCH` allocates, which a game that is not profiled is spared.
    if !IS_ON.load(Relaxed) {
        return None;
    }
    // The thread may be ending, or in a signal's handler that has interrupted a reading.
    let visit = |own: &RefCell<Option<Owned>>| {
        own.try_borrow_mut().ok()?.as_ref().map(|own| visit(&mut own.0.lock()))
    };
    STOPWATCH.try_with(visit).ok().flatten()
}

impl Costs {
    fn add_picture(&mut self) {
        let (mut cpu, mut living) = (Duration::ZERO, Duration::ZERO);
        self.threads.retain(|thread| {
            let mut thread = thread.lock();
            let lives = thread.clock.is_some();
            *if lives { &mut living } else { &mut self.ended } += thread.read();
            cpu += mem::take(&mut thread.counted);
            lives
        });
        let foreign = (self.process)().saturating_sub(living + self.ended);
        let drivers = foreign.saturating_sub(mem::replace(&mut self.foreign, foreign));
        let gpu = self.gpu.take().map(|(gpu, waited)| match gpu {
            Gpu::Card => waited,
            Gpu::Software => waited + drivers,
        });
        self.pictures.push((cpu, gpu));
    }
}

impl Stopwatch {
    /// Gives all of the thread's CPU time so far.
    fn read(&mut self) -> Duration {
        if let Some(clock) = &self.clock {
            let now = clock().max(self.last_reading);
            let passed = now - mem::replace(&mut self.last_reading, now);
            if self.is_running {
                self.counted += passed.saturating_sub(self.overhead);
            }
        }
        self.last_reading
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        let mut stopwatch = self.0.lock();
        stopwatch.read();
        stopwatch.clock = None;
    }
}

impl Drop for Switch {
    #[inline]
    fn drop(&mut self) {
        self.0.map(set_running);
    }
}

//! The game's other threads. Whenever the main thread may have given them work, and before the
//! clock moves, it waits until all of them have blocked or ended. So their work takes no virtual
//! time, and always ends in the same frame.

mod hooks;

use crate::os::{self, Timespec, next};
use crate::{Shared, session, world};
use retake_wire::NoticeKind;
use std::cell::Cell;
use std::ffi::c_int;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

/// How much work a thread may do without blocking before it counts as one that never will.
const LONGEST_RUN: Duration = Duration::from_secs(5);

static WORKERS: Shared<Vec<Worker>> = Shared::new(Vec::new());
/// Threads that have been created but are not yet in [`WORKERS`].
static STARTING: AtomicUsize = AtomicUsize::new(0);

static LOOP_IS_SETTLING: AtomicBool = AtomicBool::new(false);

thread_local! {
    static LEADS: Cell<bool> = const { Cell::new(false) };
}

struct Worker {
    id: c_int,
    status: File,
    /// Its CPU time when it was last seen to be blocked.
    rested_at: Duration,
}

/// Makes the calling thread a worker.
fn enlist() {
    let id = os::gettid();
    if let Ok(status) = File::open("/proc/thread-self/stat") {
        WORKERS.lock().push(Worker { id, status, rested_at: Duration::ZERO });
    }
    world::THREAD.set(world::Thread::Worker);
    STARTING.fetch_sub(1, SeqCst);
}

fn any_workers() -> bool {
    STARTING.load(SeqCst) > 0 || !WORKERS.lock().is_empty()
}

/// Notes that the game's loop is on the calling thread, which need not be the main one.
pub fn lead() {
    static LED: AtomicBool = AtomicBool::new(false);
    if !LED.swap(true, SeqCst) {
        LEADS.set(true);
    }
}

/// On the main thread or the loop's, waits until every other worker has blocked or ended.
pub fn settle() {
    let is_main = world::on_main_thread();
    if !is_main && !LEADS.get() {
        return;
    }
    LOOP_IS_SETTLING.fetch_or(!is_main, SeqCst);
    world::as_system(|| {
        for looks in 0u32.. {
            match looks {
                _ if are_settled(is_main) => break,
                ..20 => thread::yield_now(),
                _ => thread::sleep(Duration::from_micros(looks.min(500).into())),
            }
        }
    });
    LOOP_IS_SETTLING.fetch_and(is_main, SeqCst);
}

/// A worker that has run since the last look may have woken one that was looked at before it, so
/// only a look in which none has run counts.
fn are_settled(is_main: bool) -> bool {
    let own = if is_main { 0 } else { os::gettid() };
    let mut settled = STARTING.load(SeqCst) == 0;
    let mut workers = WORKERS.lock();
    workers.retain_mut(|worker| {
        if worker.id == own {
            return true;
        }
        let (Some(blocked), used) = (is_blocked(&worker.status), worker.cpu_time()) else {
            settled = false;
            return false;
        };
        settled &= blocked && used == worker.rested_at;
        if blocked {
            worker.rested_at = used;
        }
        let spins = used.saturating_sub(worker.rested_at) > LONGEST_RUN;
        if spins {
            session::notice(
                NoticeKind::Threads,
                "one of the game's threads never waits, so a replay may differ; if it does, \
                 record with --capture",
            );
        }
        !spins
    });
    // The loop's thread naps while it settles, which is not being blocked.
    settled &= !(is_main && LOOP_IS_SETTLING.load(SeqCst));
    settled && workers.iter().all(|it| it.id == own || it.cpu_time() == it.rested_at)
}

pub fn main_is_blocked() -> bool {
    File::open("/proc/self/stat").is_ok_and(|status| is_blocked(&status) == Some(true))
}

/// `None` once the thread has ended. Waiting for the disk is not being blocked.
fn is_blocked(status: &File) -> Option<bool> {
    let mut line = [0; 64];
    let length = status.read_at(&mut line, 0).ok()?;
    let name_end = line[..length].iter().rposition(|&byte| byte == b')')?;
    Some(*line.get(name_end + 2)? == b'S')
}

impl Worker {
    fn cpu_time(&self) -> Duration {
        // How Linux numbers the clock of one thread's running time.
        let clock = (!self.id << 3) | 6;
        let mut time = Timespec::default();
        call!(next, clock_gettime(clock, &raw mut time) -> c_int);
        time.into()
    }
}

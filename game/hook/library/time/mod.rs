//! The virtual clock. It stands still while the game works, and moves while its main thread waits.

mod hooks;
pub mod timers;
mod wait;

pub use wait::{Waiter, wake};

use crate::world;
use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// The monotonic clock when the process starts. It is not zero, which games take for "never".
const UPTIME: Duration = Duration::from_secs(100);

static NANOS: AtomicU64 = AtomicU64::new(0);

thread_local! {
    static READS_SINCE_SLEEP: Cell<u32> = const { Cell::new(0) };
}

/// The time since the process started.
pub fn now() -> Duration {
    Duration::from_nanos(NANOS.load(Relaxed))
}

fn advance_to(time: Duration) {
    NANOS.fetch_max(time.as_nanos().try_into().unwrap_or(u64::MAX), Relaxed);
}

/// [`now`], for the game.
pub fn read() -> Duration {
    idle();
    now()
}

/// The game's monotonic clock.
pub fn read_monotonic() -> Duration {
    UPTIME + read()
}

fn epoch() -> Duration {
    Duration::from_secs(world::settings().rules.epoch_seconds)
}

/// When the game's wall clock or its monotonic one will show this, which are decades apart.
pub fn deadline(shown: Duration) -> Duration {
    shown.checked_sub(epoch()).unwrap_or(shown.saturating_sub(UPTIME))
}

/// Notes that the game looked for something to have changed. If it does little else, it is in a
/// busy-wait, which would never end unless the clock crept.
pub fn idle() {
    let rules = &world::settings().rules;
    let reads = READS_SINCE_SLEEP.get().saturating_add(1);
    READS_SINCE_SLEEP.set(reads);
    if reads > rules.creep_after_reads {
        pass_until(now() + Duration::from_micros(rules.creep_micros.max(1).into()));
    }
}

/// Sleeps, as the game asked to.
pub fn sleep(length: Duration) {
    if length.is_zero() {
        return idle();
    }
    if world::on_main_thread() {
        crate::picture::note_sleep(length);
    }
    pass_until(now().saturating_add(length));
}

/// Lets time pass.
pub fn pass_until(deadline: Duration) {
    READS_SINCE_SLEEP.set(0);
    Waiter::enter(std::ptr::null_mut(), Some(deadline)).wait(|| false);
}

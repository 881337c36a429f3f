//! Pausing between two looks at another thread.

use std::cell::Cell;
use std::thread;
use std::time::{Duration, Instant};

const YIELDS: u32 = 20;
const LONGEST_NAP: Duration = Duration::from_micros(500);
/// A yield that takes this long has given the core to another program.
const SLOW_YIELD: Duration = Duration::from_millis(1);
const NAPS_AFTER_SLOW_YIELD: u32 = 200;

thread_local! {
    static NAPS_LEFT: Cell<u32> = const { Cell::new(0) };
}

/// Pauses after so many looks in vain. Yielding is quickest on an idle machine. On a busy one it
/// costs a whole time slice, whereas a thread that has napped goes first.
pub fn back_off(looks: u32) {
    if looks >= YIELDS || NAPS_LEFT.get() > 0 {
        NAPS_LEFT.set(NAPS_LEFT.get().saturating_sub(1));
        return thread::sleep(Duration::from_micros(u64::from(looks) + 1).min(LONGEST_NAP));
    }
    let start = Instant::now();
    thread::yield_now();
    if start.elapsed() > SLOW_YIELD {
        NAPS_LEFT.set(NAPS_AFTER_SLOW_YIELD);
    }
}

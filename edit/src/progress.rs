//! Progress for another program to read.

use retake_shell::Progress;
use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

/// The most lines that are printed after the first.
const STEPS: u64 = 1000;

/// Prints `DONE TOTAL` on stdout.
#[derive(Default)]
pub struct ProgressLines(Mutex<Count>);

#[derive(Default)]
struct Count {
    done: u64,
    total: u64,
}

impl Progress for ProgressLines {
    fn start(&self, total: Option<u64>) {
        let mut count = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        count.total = total.unwrap_or_default();
        count.print();
    }

    fn advance(&self, frames: u64) {
        let mut count = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let before = count.step();
        count.done = count.total.min(count.done + frames);
        if count.step() != before {
            count.print();
        }
    }
}

impl Count {
    fn step(&self) -> u64 {
        self.done * STEPS / self.total.max(1)
    }

    /// The video is still wanted if the reader has gone.
    fn print(&self) {
        writeln!(io::stdout(), "{} {}", self.done, self.total).ok();
    }
}

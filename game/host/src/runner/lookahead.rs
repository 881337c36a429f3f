//! How far ahead of the game frames are ordered.

use std::time::{Duration, Instant};

/// Enough that the game never waits for the host, and little enough that Ctrl-C and a changed
/// tweak are felt at once.
const SPAN: Duration = Duration::from_millis(250);
const FEWEST_FRAMES: usize = 4;
const MOST_FRAMES: usize = 1024;

/// Counts the frames that the game begins in a span of real time.
pub struct Lookahead {
    span_began: Instant,
    in_this_span: usize,
    in_last_span: usize,
}

impl Lookahead {
    pub fn new() -> Self {
        Self { span_began: Instant::now(), in_this_span: 0, in_last_span: 0 }
    }

    pub fn count_frame(&mut self) {
        if self.span_began.elapsed() > SPAN {
            *self = Self { in_last_span: self.in_this_span, ..Self::new() };
        }
        self.in_this_span += 1;
    }

    /// How many frames to order, when so many are waiting. They go in batches.
    pub fn room(&self, waiting: usize) -> usize {
        let lookahead = self.in_last_span.max(self.in_this_span).clamp(FEWEST_FRAMES, MOST_FRAMES);
        if waiting <= lookahead / 2 { lookahead - waiting } else { 0 }
    }
}

//! Times work by what it costs, not by what else the machine is doing.

// Windows counts a thread's time in ticks that are as long as a frame.
#[cfg(unix)]
use cpu_time::ThreadTime as Clock;
#[cfg(not(unix))]
use std::time::Instant as Clock;

pub struct Stopwatch(Clock);

impl Stopwatch {
    pub fn start() -> Self {
        Self(Clock::now())
    }

    pub fn milliseconds(&self) -> f32 {
        self.0.elapsed().as_secs_f32() * 1000.0
    }
}

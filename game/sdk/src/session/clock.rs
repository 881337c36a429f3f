//! Turning the time that has passed into whole steps.

use crate::{Frame, Rate};
use std::time::Duration;

/// The most time that one frame catches up on. After a longer stall the game carries on from
/// where it was, rather than racing ahead with the player blind.
const LONGEST_FRAME: Duration = Duration::from_millis(250);

#[derive(Debug)]
pub struct Clock {
    step: Duration,
    /// Time that has passed and has not been stepped.
    owed: Duration,
}

impl Clock {
    pub fn new(rate: Rate) -> Self {
        Self { step: rate.time_of(Frame(1)), owed: Duration::ZERO }
    }

    /// Lets a frame's time pass, `speed` times over. Returns the time that was given up.
    pub fn advance(&mut self, elapsed: Duration, speed: f64) -> Duration {
        let kept = elapsed.min(LONGEST_FRAME.max(self.step));
        self.owed += kept.mul_f64(speed);
        elapsed - kept
    }

    /// Whether a step is due. If so it counts as taken.
    pub fn take_step(&mut self) -> bool {
        self.owed.checked_sub(self.step).map(|rest| self.owed = rest).is_some()
    }

    /// Gives up the steps that are still due, and rests on the state after the last one.
    pub fn rest(&mut self) {
        self.owed = self.step - Duration::from_nanos(1);
    }

    /// How far the present is through the step that is not due yet.
    pub fn blend(&self) -> f32 {
        self.owed.div_duration_f32(self.step).min(1.0)
    }
}

//! The time that a frame may take.

/// Frames that wait for the display take a hair over the period: 59.94 Hz passes for 60, and
/// timers jitter.
const DISPLAY_SLACK: f32 = 1.02;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget {
    pub ms: f32,
}

impl Budget {
    /// Whether work on the CPU or on the GPU is over the budget. The two run side by side.
    pub fn is_exceeded_by(self, work_ms: f32) -> bool {
        work_ms > self.ms
    }

    /// Whether a whole frame, with any wait for the display, is over the budget.
    pub fn is_exceeded_by_frame(self, frame_ms: f32) -> bool {
        frame_ms > self.ms * DISPLAY_SLACK
    }
}

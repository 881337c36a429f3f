//! A gain that moves in a straight line.

/// Holds `from` until `start`, and `to` from `end` on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ramp {
    start: u64,
    end: u64,
    from: f32,
    to: f32,
    slope: f32,
}

impl Ramp {
    pub fn level(level: f32) -> Self {
        Self { start: 0, end: 0, from: level, to: level, slope: 0.0 }
    }

    /// Leaves this ramp at `start`, to be at `to` after `length` samples.
    pub fn towards(self, to: f32, start: u64, length: u64) -> Self {
        let from = self.at(start);
        Self { start, end: start + length, from, to, slope: (to - from) / length.max(1) as f32 }
    }

    pub fn at(&self, time: u64) -> f32 {
        if time >= self.end {
            self.to
        } else {
            self.from + self.slope * time.saturating_sub(self.start).cast_signed() as f32
        }
    }

    /// Whether the level is the same for `length` samples from `start`.
    pub fn is_steady(&self, start: u64, length: usize) -> bool {
        self.from == self.to || start >= self.end || start + length as u64 <= self.start
    }
}

//! How far a sound has played at any time, in closed form and in integers, so that seeking costs
//! nothing and lands exactly where playing would have.

use crate::options::NEVER;

/// Positions and steps are in the fixed point of [`crate::sinc`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Playhead {
    /// When the latest glide began, and where the playhead was then.
    start: u64,
    position: u128,
    /// The glide takes the step from `from` to `to` in `length` samples.
    from: u64,
    to: u64,
    length: u64,
    slope: i64,
}

impl Playhead {
    pub fn new(start: u64, position: u128, step: u64) -> Self {
        Self { start, position, from: step, to: step, length: 0, slope: 0 }
    }

    /// Changes pitch from `start` on.
    pub fn towards(self, to: u64, start: u64, length: u64) -> Self {
        let from = self.step(start);
        let length = if from == to { 0 } else { length };
        let slope = (to.cast_signed() - from.cast_signed()) / length.max(1).cast_signed();
        Self { start, position: self.position(start), from, to, length, slope }
    }

    /// How far the playhead moves after this sample.
    pub fn step(&self, time: u64) -> u64 {
        if self.is_steady(time) {
            self.to
        } else {
            self.from.wrapping_add_signed(self.slope * (time - self.start).cast_signed())
        }
    }

    /// The step of each sample from `time` on, until the glide ends if there is one.
    pub fn steps(&self, time: u64) -> impl Iterator<Item = u64> + use<> {
        let gliding = self.length.saturating_sub(time - self.start);
        let (count, slope) = if gliding > 0 { (gliding, self.slope) } else { (NEVER, 0) };
        let mut next = self.step(time);
        (0..count).map(move |_| {
            let step = next;
            next = step.wrapping_add_signed(slope);
            step
        })
    }

    pub fn is_steady(&self, time: u64) -> bool {
        time - self.start >= self.length
    }

    /// The sum of all steps before this sample.
    pub fn position(&self, time: u64) -> u128 {
        let elapsed = time - self.start;
        let gliding = i128::from(elapsed.min(self.length));
        let glided =
            i128::from(self.from) * gliding + i128::from(self.slope) * gliding * (gliding - 1) / 2;
        let steady = u128::from(self.to) * u128::from(elapsed.saturating_sub(self.length));
        self.position + glided.cast_unsigned() + steady
    }

    /// The first sample that is at or past a position.
    pub fn reaches(&self, position: u128) -> u64 {
        let (mut early, mut late) = (self.start, self.start + self.length);
        let left = position.saturating_sub(self.position(late));
        if left > 0 {
            let samples = if self.to == 0 { u128::MAX } else { left.div_ceil(self.to.into()) };
            return samples.saturating_add(late.into()).min(NEVER.into()) as u64;
        }
        while early < late {
            let middle = early.midpoint(late);
            if self.position(middle) < position { early = middle + 1 } else { late = middle }
        }
        late
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_position_is_the_sum_of_the_steps() {
        let playhead = Playhead::new(0, 7, 100).towards(41, 3, 6);
        let mut position = 307;
        for time in 3..20 {
            assert_eq!(playhead.position(time), position);
            assert_eq!(playhead.reaches(position), time);
            assert_eq!(playhead.reaches(position + 1), time + 1);
            position += u128::from(playhead.step(time));
        }
    }

    #[test]
    fn a_paused_tape_never_gets_there() {
        assert_eq!(Playhead::new(0, 0, 10).towards(0, 5, 2).reaches(1000), NEVER);
    }
}

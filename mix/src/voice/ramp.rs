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

    /// Adds samples from `start` on, which is not before the ramp's, each times `scale` of the level.
    #[inline]
    pub fn add_scaled(
        &self,
        sum: &mut [f32],
        samples: &[f32],
        start: u64,
        scale: impl Fn(f32) -> f32,
    ) {
        let sloping = self.end.saturating_sub(start).min(samples.len() as u64) as usize;
        let (sum, level_sum) = sum.split_at_mut(sloping);
        let pairs = sum.iter_mut().zip(samples);
        // The same as `at`, but 32 bits vectorise.
        if let Ok(end) = i32::try_from(start - self.start + sloping as u64) {
            let first = end - sloping as i32;
            for (index, (sum, sample)) in pairs.enumerate() {
                let passed = first.wrapping_add(index as i32);
                *sum += sample * scale(self.from + self.slope * passed as f32);
            }
        } else {
            pairs
                .zip(start..)
                .for_each(|((sum, sample), time)| *sum += sample * scale(self.at(time)));
        }
        let gain = scale(self.to);
        level_sum
            .iter_mut()
            .zip(&samples[sloping..])
            .for_each(|(sum, sample)| *sum += sample * gain);
    }

    /// Whether the level is the same for `length` samples from `start`.
    pub fn is_steady(&self, start: u64, length: usize) -> bool {
        self.from == self.to || start >= self.end || start + length as u64 <= self.start
    }
}

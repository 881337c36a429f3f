//! Corrects a table for a machine that is slower or busier than the one that was profiled.

use super::Track;

/// The share of a frame's time at 100% that resolution is taken not to change.
pub(crate) const FIXED_SHARE: f32 = 0.25;
/// How much of a frame's surprise is believed at once, if it was slower than expected…
pub(crate) const RISE: f32 = 0.8;
/// …and if it was faster.
pub(crate) const FALL: f32 = 0.05;
/// The share of the budget to aim at.
pub(crate) const AIM: f32 = 0.9;
/// A frame counts as at most this many times slower than expected, so a hitch is soon forgotten.
pub(crate) const MOST_SURPRISE: f32 = 2.0;
/// Between two pieces whose costs differ by this factor the load jumps, as at a camera's cut.
pub(crate) const JUMP: f32 = 1.5;

/// Lowers a table's percentages for as long as frames take longer than it expects. It never
/// allocates, and no call takes longer for a longer track.
#[derive(Clone, Copy, Debug)]
pub struct Guard<'a> {
    budget_ms: f32,
    levels: &'a [u8],
    /// How many times longer recent frames took than the table says.
    slowdown: f32,
}

/// The resolution for one frame. Keep it until that frame's time is known.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    /// The percentage to draw at, along one axis.
    pub percent: u8,
    baked_ms: f32,
}

impl<'a> Guard<'a> {
    /// A guard that keeps frames within so many milliseconds, by dropping to these percentages.
    pub const fn new(budget_ms: f32, levels: &'a [u8]) -> Self {
        Self { budget_ms, levels, slowdown: 1.0 }
    }

    /// The table's percentage at a position or, if that would be late, the highest lower level that
    /// would not. If all would be late, it is the lowest.
    pub fn choose(&self, track: &Track, position: f32) -> Choice {
        let percent = track.percent_at(position);
        let aim_ms = self.budget_ms * AIM;
        let baked_ms = expected_ms(track, position).map_or(aim_ms, |ms| ms * cost(percent));
        let mut choice = Choice { percent, baked_ms };
        while choice.baked_ms * self.slowdown > aim_ms {
            let lower = self.levels.iter().filter(|&&level| 0 < level && level < choice.percent);
            let Some(&level) = lower.max() else { break };
            choice = Choice { percent: level, baked_ms: baked_ms * cost(level) / cost(percent) };
        }
        choice
    }

    /// Takes the GPU's time for a frame, which may come some frames late or not at all.
    pub fn observe(&mut self, choice: Choice, gpu_ms: f32) {
        let slowdown = gpu_ms / choice.baked_ms;
        if slowdown > 0.0 {
            let surprise = slowdown.min(self.slowdown * MOST_SURPRISE) - self.slowdown;
            self.slowdown += surprise * if surprise > 0.0 { RISE } else { FALL };
        }
    }
}

/// The table's time at 100%, which runs evenly from the middle of one piece to that of the next.
fn expected_ms(track: &Track, position: f32) -> Option<f32> {
    let full_ms = |piece| {
        let (percent, ms) = track.baked(piece)?;
        (ms > 0.0).then(|| ms / cost(percent))
    };
    let piece = track.piece_at(position);
    let (own, offset) = (full_ms(piece)?, position / track.piece_length - piece as f32 - 0.5);
    let neighbour = full_ms(if offset > 0.0 { piece + 1 } else { piece.wrapping_sub(1) });
    let neighbour = neighbour.filter(|&ms| ms < own * JUMP && own < ms * JUMP).unwrap_or(own);
    Some(own + (neighbour - own) * offset.abs().min(0.5))
}

/// A frame's time at a percentage, where that at 100% is 1.
fn cost(percent: u8) -> f32 {
    let side = f32::from(percent) / 100.0;
    FIXED_SHARE + (1.0 - FIXED_SHARE) * side * side
}

//! The two online scalers that a table is compared with. They choose among the measured levels,
//! so that no time is ever taken from a model.

use crate::budget::Budget;
use std::collections::VecDeque;
use std::fmt;

/// The time of a frame, as it comes back from the GPU.
#[derive(Clone, Copy)]
pub struct Feedback {
    pub level: usize,
    pub gpu_ms: f32,
}

/// A kind of scaler, with its settings.
pub trait Scaler: Copy + fmt::Display {
    const NAME: &str;
    const PUBLISHED: Self;

    /// The settings to try, each at any aim.
    fn variants() -> Vec<Self>;

    /// With another share of the budget to aim at. A higher one gives a higher resolution.
    fn aiming_at(self, share: f32) -> Self;

    /// Starts at the highest level. Given a frame's time, the result gives the next level.
    fn start(self, levels: &[u8], budget: Budget) -> impl FnMut(Feedback) -> usize;
}

/// As in Unreal: each recent frame proposes the scale that would have met the target.
#[derive(Clone, Copy)]
pub struct HistoryWeighted {
    target: f32,
    /// What a proposal's weight is multiplied by with each frame of age.
    decay: f32,
    /// The fewest frames between changes.
    period: u32,
    /// How many frames in a row over the budget force a drop.
    panic_after: u32,
}

impl HistoryWeighted {
    const HISTORY: usize = 16;
    /// The smallest change that is worth making, as a share of the scale.
    const LEAST_CHANGE: f32 = 0.02;

    fn weighted_mean(self, newest_first: &VecDeque<f32>) -> f32 {
        let add =
            |(sum, weights), proposal| (sum * self.decay + proposal, weights * self.decay + 1.0);
        let (sum, weights): (f32, f32) = newest_first.iter().rfold((0.0, 0.0), add);
        sum / weights
    }
}

impl Scaler for HistoryWeighted {
    const NAME: &str = "history-weighted";
    const PUBLISHED: Self = Self { target: 0.9, decay: 0.9, period: 8, panic_after: 2 };

    fn variants() -> Vec<Self> {
        let mut variants = Vec::new();
        for decay in [0.9, 0.7, 0.4] {
            for period in [16, 8, 4, 1] {
                variants.extend([2, 1].map(|panic_after| Self {
                    decay,
                    period,
                    panic_after,
                    ..Self::PUBLISHED
                }));
            }
        }
        variants
    }

    fn aiming_at(self, target: f32) -> Self {
        Self { target, ..self }
    }

    fn start(self, levels: &[u8], budget: Budget) -> impl FnMut(Feedback) -> usize {
        let mut level = levels.len() - 1;
        let mut proposals = VecDeque::with_capacity(Self::HISTORY);
        let (mut since_change, mut over_budget) = (0, 0);
        move |frame| {
            let gain = (self.target * budget.ms / frame.gpu_ms.max(f32::EPSILON)).sqrt();
            let proposal = f32::from(levels[frame.level]) * gain;
            proposals.truncate(Self::HISTORY - 1);
            proposals.push_front(proposal);
            since_change += 1;
            over_budget = if budget.is_exceeded_by(frame.gpu_ms) { over_budget + 1 } else { 0 };

            let under =
                |scale: f32| levels.iter().rposition(|&l| f32::from(l) <= scale).unwrap_or(0);
            let mut next = level;
            if over_budget >= self.panic_after {
                next = under(proposal).min(frame.level.saturating_sub(1)).min(level);
                proposals.clear();
                over_budget = 0;
            } else if since_change >= self.period {
                let wanted = under(self.weighted_mean(&proposals));
                let change = f32::from(levels[wanted]) / f32::from(levels[level]) - 1.0;
                next = if change.abs() >= Self::LEAST_CHANGE { wanted } else { level };
            }
            if next != level {
                (level, since_change) = (next, 0);
            }
            level
        }
    }
}

impl fmt::Display for HistoryWeighted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { target, decay, period, panic_after } = self;
        write!(
            f,
            "target {:.1}% of the budget, weight {decay}^age, changes {period} frames apart, \
             forced drop after {panic_after} over",
            target * 100.0
        )
    }
}

/// As in Valve's Lab renderer: down quickly and up slowly, on a ladder of levels.
#[derive(Clone, Copy)]
pub struct Stepped {
    /// The share of the budget past which it drops.
    ceiling: f32,
    /// The share of that under which it rises.
    floor: f32,
    rungs_dropped: usize,
    /// How many frames it waits after a change.
    wait: u32,
}

impl Stepped {
    const CALM_FRAMES_TO_RISE: u32 = 3;
    const PIXELS_BETWEEN_RUNGS: f32 = 0.85;

    /// The measured levels that come nearest to steps of 15% in pixels, from the highest down.
    fn ladder(levels: &[u8]) -> Vec<usize> {
        let next_rung = |&rung: &usize| {
            let ideal = f32::from(levels[rung]) * Self::PIXELS_BETWEEN_RUNGS.sqrt();
            let miss = |&level: &usize| (f32::from(levels[level]) - ideal).abs();
            (0..rung).min_by(|a, b| miss(a).total_cmp(&miss(b)))
        };
        std::iter::successors(Some(levels.len() - 1), next_rung).collect()
    }
}

impl Scaler for Stepped {
    const NAME: &str = "stepped";
    const PUBLISHED: Self = Self { ceiling: 0.9, floor: 0.7 / 0.9, rungs_dropped: 2, wait: 3 };

    fn variants() -> Vec<Self> {
        let mut variants = Vec::new();
        for floor in [0.7, Self::PUBLISHED.floor, 0.85, 0.92] {
            for wait in [5, 3, 1] {
                variants.extend([2, 1].map(|rungs_dropped| Self {
                    floor,
                    wait,
                    rungs_dropped,
                    ..Self::PUBLISHED
                }));
            }
        }
        variants
    }

    fn aiming_at(self, ceiling: f32) -> Self {
        Self { ceiling, ..self }
    }

    fn start(self, levels: &[u8], budget: Budget) -> impl FnMut(Feedback) -> usize {
        let ladder = Self::ladder(levels);
        let ceiling_ms = self.ceiling * budget.ms;
        let (mut rung, mut waiting, mut calm) = (0, 0, 0);
        move |frame| {
            // A frame from before the last change says nothing about this rung.
            let is_current = frame.level == ladder[rung];
            calm = if is_current && frame.gpu_ms < ceiling_ms * self.floor { calm + 1 } else { 0 };
            let mut next = rung;
            if waiting > 0 {
                waiting -= 1;
            } else if is_current && frame.gpu_ms > ceiling_ms {
                next = (rung + self.rungs_dropped).min(ladder.len() - 1);
            } else if calm >= Self::CALM_FRAMES_TO_RISE {
                next = rung.saturating_sub(1);
            }
            if next != rung {
                (rung, waiting, calm) = (next, self.wait, 0);
            }
            ladder[rung]
        }
    }
}

impl fmt::Display for Stepped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { ceiling, floor, rungs_dropped, wait } = self;
        write!(
            f,
            "drop {rungs_dropped} over {:.1}% of the budget, rise under {:.1}%, wait {wait}",
            ceiling * 100.0,
            ceiling * floor * 100.0
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LEVELS: [u8; 6] = [50, 60, 70, 80, 90, 100];

    /// The percentage after each frame, given what the frames would cost at 100% of a budget of 10.
    fn follow(scaler: impl Scaler, full_ms: &[f32]) -> Vec<u8> {
        let (mut next, mut level) = (scaler.start(&LEVELS, Budget { ms: 10.0 }), LEVELS.len() - 1);
        let step = |ms: &f32| {
            level =
                next(Feedback { level, gpu_ms: ms * (f32::from(LEVELS[level]) / 100.0).powi(2) });
            LEVELS[level]
        };
        full_ms.iter().map(step).collect()
    }

    #[test]
    fn history_weighted_drops_after_two_late_frames_and_rises_eight_later() {
        // 100 × √(9 / 16) = 75
        let percents = follow(HistoryWeighted::PUBLISHED, &[&[16.0; 2][..], &[8.0; 8]].concat());
        assert_eq!(percents, [100, 70, 70, 70, 70, 70, 70, 70, 70, 100]);
    }

    #[test]
    fn stepped_drops_two_at_once_and_rises_one_at_a_time() {
        let percents = follow(Stepped::PUBLISHED, &[&[8.9, 9.1][..], &[5.0; 8]].concat());
        assert_eq!(percents, [100, 80, 80, 80, 80, 90, 90, 90, 90, 100]);
    }

    #[test]
    fn the_ladder_skips_levels_that_are_too_close() {
        let levels: Vec<u8> = (70..=100).collect();
        let ladder = Stepped::ladder(&levels).into_iter().map(|level| levels[level]);
        assert!(ladder.eq([100, 92, 85, 78, 72, 70]));
    }
}

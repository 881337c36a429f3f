//! A table against fixed levels and online scalers, on laps that were measured at every level.

mod laps;
pub mod results;
mod scalers;

use crate::Table;
use crate::budget::Budget;
use crate::capture::Run;
use anyhow::Result;
use laps::{Laps, Levels};
use results::{Kind, Results, Score, Strategy};
use scalers::{Feedback, HistoryWeighted, Scaler, Stepped};

/// The shares of the budget between which tuning looks for a scaler's aim.
const AIMS: (f32, f32) = (0.2, 2.0);
const BISECTIONS: usize = 10;
/// How far a tuned scaler's mean percentage may lie under the table's.
const MEAN_TOLERANCE: f64 = 0.1;

struct Trial {
    levels: Levels,
    laps: Vec<Laps>,
    budget: Budget,
    /// How many more frames are begun before a frame's time is known.
    latency: usize,
}

pub fn evaluate(table: &Table, runs: &[Run], budget: Budget, latency: usize) -> Result<Results> {
    let (levels, laps) = laps::line_up(runs, table, budget)?;
    let trial = Trial { levels, laps, budget, latency };

    let baked = trial.run(Kind::Table, "table", |laps| laps.table_levels.clone());
    let goal = baked.total().mean_percent();
    let mut strategies = vec![
        baked,
        trial.tuned::<HistoryWeighted>(goal),
        trial.tuned::<Stepped>(goal),
        trial.online(Kind::Published, HistoryWeighted::PUBLISHED),
        trial.online(Kind::Published, Stepped::PUBLISHED),
    ];
    for (level, percent) in trial.levels.iter().enumerate().rev() {
        let name = format!("fixed {percent}%");
        strategies.push(trial.run(Kind::Fixed, &name, |laps| vec![level; laps.frames()]));
    }
    strategies.push(trial.run(Kind::Foresight, "perfect foresight", foresight));
    let tracks = trial.laps.into_iter().map(|laps| laps.names).collect();
    Ok(Results { tracks, strategies, budget, latency })
}

impl Trial {
    /// Scores a way to choose the level of every frame.
    fn run(&self, kind: Kind, name: &str, choose: impl Fn(&Laps) -> Vec<usize>) -> Strategy {
        let score = |laps: &Laps| {
            let chosen = choose(laps);
            let timings =
                chosen.iter().enumerate().map(|(frame, &level)| laps.timings[level][frame]);
            Score {
                frames: chosen.len(),
                missed: timings.filter(|timing| timing.is_missed).count(),
                percent_sum: chosen.iter().map(|&level| usize::from(self.levels[level])).sum(),
                changes: chosen.windows(2).filter(|pair| pair[0] != pair[1]).count(),
            }
        };
        let scores = self.laps.iter().map(score).collect();
        Strategy { kind, name: name.to_owned(), settings: None, scores }
    }

    fn online<S: Scaler>(&self, kind: Kind, scaler: S) -> Strategy {
        let name =
            format!("{}, {}", S::NAME, if kind == Kind::Tuned { "tuned" } else { "as published" });
        let strategy = self.run(kind, &name, |laps| self.follow(scaler, laps));
        Strategy { settings: Some(scaler.to_string()), ..strategy }
    }

    /// The levels that a scaler chooses. It first settles on the laps' last frames, unscored.
    fn follow(&self, scaler: impl Scaler, laps: &Laps) -> Vec<usize> {
        const SETTLING_FRAMES: usize = 120;
        let settling = SETTLING_FRAMES.min(laps.frames());
        let frame_at =
            |step: usize| step.checked_sub(settling).unwrap_or(laps.frames() - settling + step);
        let mut next_level = scaler.start(&self.levels, self.budget);
        let mut chosen = vec![self.levels.len() - 1; self.latency + 1];
        for step in 0..settling + laps.frames() {
            let level = chosen[step];
            let gpu_ms = laps.timings[level][frame_at(step)].gpu_ms;
            chosen.push(next_level(Feedback { level, gpu_ms }));
        }
        chosen[settling..][..laps.frames()].to_vec()
    }

    /// The settings that miss the fewest of these very frames while they match the table's mean
    /// percentage, or else those that come nearest to it. Hindsight favours the scaler.
    fn tuned<S: Scaler>(&self, goal: f64) -> Strategy {
        let shortfall = |score: Score| (goal - MEAN_TOLERANCE - score.mean_percent()).max(0.0);
        let mut tried = vec![self.online(Kind::Tuned, S::PUBLISHED)];
        for variant in S::variants() {
            let (mut low, mut high) = AIMS;
            for _ in 0..BISECTIONS {
                let aim = f32::midpoint(low, high);
                let strategy = self.online(Kind::Tuned, variant.aiming_at(aim));
                *if shortfall(strategy.total()) > 0.0 { &mut low } else { &mut high } = aim;
                tried.push(strategy);
            }
        }
        let best = tried.into_iter().min_by(|a, b| {
            let (a, b) = (a.total(), b.total());
            shortfall(a).total_cmp(&shortfall(b)).then(a.rank().cmp(&b.rank()))
        });
        best.expect("the published settings were tried")
    }
}

/// For each frame the highest level that is on time: no way of choosing can do better.
fn foresight(laps: &Laps) -> Vec<usize> {
    let best = |frame: usize| laps.timings.iter().rposition(|level| !level[frame].is_missed);
    (0..laps.frames()).map(|frame| best(frame).unwrap_or(0)).collect()
}

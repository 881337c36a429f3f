//! A table against fixed levels and online scalers, on laps that were measured at every level.

mod laps;
pub mod results;
mod scalers;

use crate::budget::Budget;
use crate::capture::Run;
use crate::{Guard, Table};
use anyhow::Result;
use laps::{Laps, Levels};
use results::{Kind, Results, Score, Strategy};
use scalers::{Feedback, HistoryWeighted, Scaler, Stepped};
use std::collections::VecDeque;

/// The shares of the budget between which tuning looks for a scaler's aim.
const AIMS: (f32, f32) = (0.2, 2.0);
const BISECTIONS: usize = 10;
/// Misses do not rise steadily with the aim, so bisection by them may stop short of the best.
const FURTHER_AIMS: u8 = 16;
const AIM_STEP: f32 = 0.005;
const SETTLING_FRAMES: usize = 120;
/// How far a tuned scaler's mean percentage may lie under the table's.
const MEAN_TOLERANCE: f64 = 0.1;

/// How to hold the trial.
#[derive(Clone, Copy)]
pub struct Terms {
    pub budget: Budget,
    /// How many more frames are begun before a frame's time is known.
    pub latency: usize,
    /// Whether the table that the scalers are set against has a guard.
    pub has_guard: bool,
}

struct Trial<'a> {
    levels: Levels,
    laps: Vec<Laps<'a>>,
    terms: Terms,
}

pub fn evaluate(table: &Table, runs: &[Run], terms: Terms) -> Result<Results> {
    let (levels, laps) = laps::line_up(runs, table, terms.budget)?;
    let trial = Trial { levels, laps, terms };

    let guarded = || trial.run(Kind::Table, "guarded table", |laps| trial.guarded(laps));
    let mut strategies = Vec::from_iter(terms.has_guard.then(guarded));
    strategies.push(trial.run(Kind::Table, "table", |laps| laps.table_levels.clone()));
    let goal = strategies[0].total();
    strategies.extend([
        trial.tuned::<HistoryWeighted>(goal.mean_percent()),
        trial.tuned::<Stepped>(goal.mean_percent()),
        trial.online(Kind::Published, HistoryWeighted::PUBLISHED),
        trial.online(Kind::Published, Stepped::PUBLISHED),
    ]);
    let means = [trial.highest_mean::<HistoryWeighted>(goal), trial.highest_mean::<Stepped>(goal)];
    let tuned = strategies.iter().filter(|it| it.kind == Kind::Tuned).map(Strategy::total);
    let tuned = tuned.filter(|score| score.missed <= goal.missed).map(Score::mean_percent);
    let scaler_mean_at_equal_misses = means.into_iter().flatten().chain(tuned).reduce(f64::max);
    for (level, percent) in trial.levels.iter().enumerate().rev() {
        let name = format!("fixed {percent}%");
        strategies.push(trial.run(Kind::Fixed, &name, |laps| vec![level; laps.frames()]));
    }
    strategies.push(trial.run(Kind::Foresight, "perfect foresight", foresight));
    let out_of_order = trial.laps.iter().map(Laps::out_of_order).sum();
    let tracks = trial.laps.into_iter().map(|laps| laps.names).collect();
    Ok(Results { tracks, strategies, terms, out_of_order, scaler_mean_at_equal_misses })
}

impl Trial<'_> {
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

    /// The levels that a scaler chooses.
    fn follow(&self, scaler: impl Scaler, laps: &Laps) -> Vec<usize> {
        let mut next_level = scaler.start(&self.levels, self.terms.budget);
        let mut chosen = vec![self.levels.len() - 1; self.terms.latency + 1];
        for (step, frame) in with_settling(laps).enumerate() {
            let level = chosen[step];
            chosen.push(next_level(Feedback { level, gpu_ms: laps.timings[level][frame].gpu_ms }));
        }
        chosen[settling(laps)..][..laps.frames()].to_vec()
    }

    /// The levels that a guard chooses. It learns each frame's time as late as a scaler does.
    fn guarded(&self, laps: &Laps) -> Vec<usize> {
        let mut guard = Guard::new(self.terms.budget.ms, &self.levels);
        let (mut chosen, mut in_flight) = (Vec::new(), VecDeque::new());
        for frame in with_settling(laps) {
            let choice = guard.choose(laps.track, laps.positions[frame]);
            let level = self.levels.partition_point(|&percent| percent < choice.percent);
            chosen.push(level);
            in_flight.push_back((choice, laps.timings[level][frame].gpu_ms));
            let known = in_flight.len().saturating_sub(self.terms.latency);
            in_flight.drain(..known).for_each(|(choice, gpu_ms)| guard.observe(choice, gpu_ms));
        }
        chosen.split_off(settling(laps))
    }

    /// The settings that miss the fewest of these very frames while they match the table's mean
    /// percentage, or else those that come nearest to it. Hindsight favours the scaler.
    fn tuned<S: Scaler>(&self, goal: f64) -> Strategy {
        let shortfall = |score: Score| (goal - MEAN_TOLERANCE - score.mean_percent()).max(0.0);
        let best =
            self.search::<S>(|score| shortfall(score) > 0.0, 0).into_iter().min_by(|a, b| {
                let (a, b) = (a.total(), b.total());
                shortfall(a).total_cmp(&shortfall(b)).then(a.rank().cmp(&b.rank()))
            });
        best.expect("the published settings were tried")
    }

    /// The highest mean percentage of any settings that miss no more frames than the table.
    fn highest_mean<S: Scaler>(&self, table: Score) -> Option<f64> {
        let holds = |score: Score| score.missed <= table.missed;
        let scores =
            self.search::<S>(holds, FURTHER_AIMS).into_iter().map(|strategy| strategy.total());
        scores.filter(|&score| holds(score)).map(Score::mean_percent).reduce(f64::max)
    }

    /// Tries each variant of a scaler at aims that close in on where `aims_higher` stops holding,
    /// and then at some `further` ones.
    fn search<S: Scaler>(&self, aims_higher: impl Fn(Score) -> bool, further: u8) -> Vec<Strategy> {
        let mut tried = vec![self.online(Kind::Tuned, S::PUBLISHED)];
        for variant in S::variants() {
            let (mut low, mut high) = AIMS;
            for _ in 0..BISECTIONS {
                let aim = f32::midpoint(low, high);
                let strategy = self.online(Kind::Tuned, variant.aiming_at(aim));
                *if aims_higher(strategy.total()) { &mut low } else { &mut high } = aim;
                tried.push(strategy);
            }
            let aims = (1..=further).map(|step| low + AIM_STEP * f32::from(step));
            tried.extend(aims.map(|aim| self.online(Kind::Tuned, variant.aiming_at(aim))));
        }
        tried
    }
}

fn settling(laps: &Laps) -> usize {
    SETTLING_FRAMES.min(laps.frames())
}

/// The frames in turn. What learns from their times first settles on the last ones, unscored.
fn with_settling(laps: &Laps) -> impl Iterator<Item = usize> {
    (laps.frames() - settling(laps)..laps.frames()).chain(0..laps.frames())
}

/// For each frame the highest level that is on time: no way of choosing can do better.
fn foresight(laps: &Laps) -> Vec<usize> {
    let best = |frame: usize| laps.timings.iter().rposition(|level| !level[frame].is_missed);
    (0..laps.frames()).map(|frame| best(frame).unwrap_or(0)).collect()
}

//! What an evaluation found, as text and as JSON.

use crate::budget::Budget;
use crate::columns::{share, write_columns};
use crate::table::label;
use crate::write::rounded;
use retake_format::Rate;
use serde_json::{Value, json};
use std::cmp::Reverse;
use std::io::{self, Write};

pub struct Results {
    /// Each track with each of its scenarios.
    pub tracks: Vec<(String, String)>,
    /// The table comes first.
    pub strategies: Vec<Strategy>,
    pub budget: Budget,
    pub latency: usize,
}

/// A way to choose the resolution, and how it fared.
pub struct Strategy {
    pub kind: Kind,
    pub name: String,
    pub settings: Option<String>,
    /// One for each track.
    pub scores: Vec<Score>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Table,
    Tuned,
    Published,
    Fixed,
    Foresight,
}

#[derive(Clone, Copy, Default)]
pub struct Score {
    pub frames: usize,
    pub missed: usize,
    pub percent_sum: usize,
    pub changes: usize,
}

impl Score {
    pub fn mean_percent(self) -> f64 {
        self.percent_sum as f64 / self.frames as f64
    }

    /// Lower is better: fewer missed frames, and then a higher resolution.
    pub fn rank(self) -> impl Ord {
        (self.missed, Reverse(self.percent_sum))
    }

    fn changes_a_minute(self, rate: Rate) -> f64 {
        self.changes as f64 * rate.fps() * 60.0 / self.frames as f64
    }

    fn to_json(self, rate: Rate) -> Value {
        json!({
            "frames": self.frames,
            "missed": self.missed,
            "mean_percent": self.mean_percent(),
            "changes_per_minute": self.changes_a_minute(rate),
        })
    }
}

impl Strategy {
    pub fn total(&self) -> Score {
        self.scores.iter().fold(Score::default(), |total, score| Score {
            frames: total.frames + score.frames,
            missed: total.missed + score.missed,
            percent_sum: total.percent_sum + score.percent_sum,
            changes: total.changes + score.changes,
        })
    }
}

impl Results {
    pub fn write_text(&self, rate: Rate, out: &mut impl Write) -> io::Result<()> {
        let (table, rival) = (&self.strategies[0], self.better_scaler());
        let (frames, budget, latency) = (table.total().frames, self.budget.ms, self.latency);
        let terms = format!("a budget of {budget:.2} ms, a latency of {latency}");
        writeln!(out, "{frames} frames at {rate} fps, {terms}\n")?;

        let rows = self.strategies.iter().map(|strategy| {
            let total = strategy.total();
            [
                strategy.name.clone(),
                total.missed.to_string(),
                format!("{:.2}%", share(total.missed, total.frames)),
                format!("{:.1}", total.mean_percent()),
                format!("{:.1}", total.changes_a_minute(rate)),
            ]
        });
        write_columns(out, ["", "missed", "share", "mean percent", "changes a minute"], rows)?;

        writeln!(out, "\nThe table and the better online scaler ({}):", rival.name)?;
        let pairs = self.tracks.iter().zip(table.scores.iter().zip(&rival.scores));
        let rows = pairs.map(|((name, scenario), (table, rival))| {
            let [table_mean, rival_mean] =
                [table, rival].map(|s| format!("{:.1}", s.mean_percent()));
            [
                label(name, scenario),
                table.missed.to_string(),
                table_mean,
                rival.missed.to_string(),
                rival_mean,
            ]
        });
        write_columns(out, ["", "table missed", "mean", "scaler missed", "mean"], rows)?;

        writeln!(out)?;
        for tuned in self.tuned() {
            writeln!(out, "{}: {}", tuned.name, tuned.settings.as_deref().unwrap_or_default())?;
        }
        writeln!(out, "\n{}", verdict(table.total(), rival.total()))
    }

    pub fn to_json(&self, rate: Rate) -> Value {
        let strategy = |strategy: &Strategy| {
            let track = |((name, scenario), score): (&(String, String), &Score)| {
                let mut track = score.to_json(rate);
                track["track"] = json!(name);
                track["scenario"] = json!(scenario);
                track
            };
            let mut summary = strategy.total().to_json(rate);
            summary["name"] = json!(strategy.name);
            summary["settings"] = json!(strategy.settings);
            summary["tracks"] = self.tracks.iter().zip(&strategy.scores).map(track).collect();
            summary
        };
        json!({
            "budget_ms": rounded(self.budget.ms),
            "fps": rate,
            "latency": self.latency,
            "better_scaler": self.better_scaler().name,
            "strategies": self.strategies.iter().map(strategy).collect::<Vec<_>>(),
        })
    }

    fn tuned(&self) -> impl Iterator<Item = &Strategy> {
        self.strategies.iter().filter(|strategy| strategy.kind == Kind::Tuned)
    }

    fn better_scaler(&self) -> &Strategy {
        self.tuned().min_by_key(|strategy| strategy.total().rank()).expect("scalers were tuned")
    }
}

fn verdict(table: Score, scaler: Score) -> String {
    let (ours, theirs) = (table.missed, scaler.missed);
    let ratio = ours.max(theirs) as f64 / ours.min(theirs) as f64;
    let comparison = match (ours, theirs) {
        _ if ours == theirs || !ratio.is_finite() => String::new(),
        _ if ours < theirs => format!(" ({ratio:.1} times fewer)"),
        _ => format!(" ({ratio:.1} times more)"),
    };
    format!(
        "The table misses {ours} frames{comparison} at a mean of {:.1}%; the better online scaler \
         misses {theirs} at {:.1}%.",
        table.mean_percent(),
        scaler.mean_percent()
    )
}

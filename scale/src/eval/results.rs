//! What an evaluation found, as text and as JSON.

use super::Terms;
use crate::columns::{share, write_columns};
use crate::table::label;
use crate::write::rounded;
use retake_format::Rate;
use serde_json::{Value, json};
use std::cmp::Reverse;
use std::io::{self, Write};

/// With this percentage of frames out of order, an evaluation is mostly of the noise.
const MOST_OUT_OF_ORDER: f64 = 2.0;

pub struct Results {
    /// Each track with each of its scenarios.
    pub tracks: Vec<(String, String)>,
    /// The table comes first, with its guard if it has one.
    pub strategies: Vec<Strategy>,
    pub terms: Terms,
    /// How many frames took longer at a lower level than at a higher.
    pub out_of_order: usize,
    /// The highest mean percentage at which a scaler misses no more than the table, if one can.
    pub scaler_mean_at_equal_misses: Option<f64>,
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
    /// What to say if the laps were timed too roughly to judge by.
    pub fn warning(&self) -> Option<String> {
        let share = share(self.out_of_order, self.strategies[0].total().frames);
        (share >= MOST_OUT_OF_ORDER).then(|| {
            format!(
                "{share:.1}% of frames took longer at a lower level than at a higher, so these \
                 scores are partly noise. To bring that under {MOST_OUT_OF_ORDER}%, profile with \
                 --repeat, or have the game draw each frame at every level in one run"
            )
        })
    }

    pub fn write_text(&self, rate: Rate, out: &mut impl Write) -> io::Result<()> {
        let (table, rival) = (&self.strategies[0], self.better_scaler());
        let (frames, Terms { budget, latency, .. }) = (table.total().frames, self.terms);
        let terms = format!("a budget of {:.2} ms, a latency of {latency}", budget.ms);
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

        writeln!(out, "\nThe {} and the better online scaler ({}):", table.name, rival.name)?;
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
        if let Some(mean) = self.scaler_mean_at_equal_misses {
            let name = &table.name;
            writeln!(
                out,
                "\nMissing no more than the {name}, a scaler reaches a mean of {mean:.1}%."
            )?;
        }
        writeln!(out, "\n{}", verdict(&table.name, table.total(), rival.total()))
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
            "budget_ms": rounded(self.terms.budget.ms),
            "fps": rate,
            "latency": self.terms.latency,
            "out_of_order": self.out_of_order,
            "scaler_mean_at_equal_misses": self.scaler_mean_at_equal_misses,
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

fn verdict(name: &str, table: Score, scaler: Score) -> String {
    let (ours, theirs) = (table.missed, scaler.missed);
    let ratio = ours.max(theirs) as f64 / ours.min(theirs) as f64;
    let comparison = match (ours, theirs) {
        _ if ours == theirs || !ratio.is_finite() => String::new(),
        _ if ours < theirs => format!(" ({ratio:.1} times fewer)"),
        _ => format!(" ({ratio:.1} times more)"),
    };
    format!(
        "The {name} misses {ours} frames{comparison} at a mean of {:.1}%; the better online scaler \
         misses {theirs} at {:.1}%.",
        table.mean_percent(),
        scaler.mean_percent()
    )
}

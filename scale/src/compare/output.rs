//! A comparison as text and as JSON.

use super::timeline::MAX_RUNS;
use super::{Comparison, Stretch, Verdict};
use crate::columns::write_columns;
use crate::write::rounded;
use serde_json::{Value, json};
use std::io::{self, Write};

impl Comparison {
    pub fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let [old, new] = self.runs;
        writeln!(out, "{} frames; runs: {old} old and {new} new\n", self.frames.len())?;
        for clock in &self.clocks {
            let [old, new] = clock.means();
            writeln!(out, "{}_ms: a mean of {old:.3}, then {new:.3}", clock.name)?;
        }
        if !self.stretches.is_empty() {
            let row = |stretch: &Stretch| {
                [
                    format!("{} {}", stretch.verdict.keyword(), stretch.clock),
                    format!("{:+.0}%", stretch.change_percent()),
                    format!("{:.0}%", stretch.noise_percent()),
                    format!("{:.3}", stretch.old_ms),
                    format!("{:.3}", stretch.new_ms),
                    self.options_for(stretch),
                ]
            };
            writeln!(out)?;
            let titles = ["", "change", "noise", "old ms", "new ms", "to see it"];
            write_columns(out, titles, self.stretches.iter().map(row))?;
        }
        writeln!(out, "\n{}", self.summary())
    }

    pub fn to_json(&self) -> Value {
        let stretch = |stretch: &Stretch| {
            let frames = self.frames_of(stretch);
            json!({
                "verdict": stretch.verdict.keyword(),
                "clock": stretch.clock,
                "from": frames.start,
                "to": frames.end,
                "change_percent": rounded(stretch.change_percent()),
                "noise_percent": rounded(stretch.noise_percent()),
                "old_ms": rounded(stretch.old_ms),
                "new_ms": rounded(stretch.new_ms),
            })
        };
        let clocks = self.clocks.iter().map(|clock| {
            let [old, new] = clock.means().map(rounded);
            json!({ "clock": clock.name, "old_ms": old, "new_ms": new })
        });
        json!({
            "frames": self.frames.len(),
            "old_runs": self.runs[0],
            "new_runs": self.runs[1],
            "clocks": Vec::from_iter(clocks),
            "stretches": Vec::from_iter(self.stretches.iter().map(stretch)),
            "repeats_needed": self.repeats_needed(),
            "failed": self.fails(),
        })
    }

    pub(super) fn options_for(&self, stretch: &Stretch) -> String {
        let frames = self.frames_of(stretch);
        format!("--from {} --to {}", frames.start, frames.end)
    }

    pub(super) fn summary(&self) -> String {
        let count = |verdict| self.stretches.iter().filter(|it| it.verdict == verdict).count();
        let least = rounded(self.limits.listed * 100.0);
        let found = match [Verdict::Slower, Verdict::Faster].map(count) {
            [0, 0] => format!("No stretch has clearly changed by more than {least}%."),
            [slower, faster] => format!("Stretches that are slower: {slower}. Faster: {faster}."),
        };
        match self.repeats_needed() {
            None => found,
            Some(runs) if runs > MAX_RUNS => format!(
                "{found} The unclear stretches are too noisy to judge, even with {MAX_RUNS} \
                 repeats: use a quieter machine, or a higher --fail-over."
            ),
            Some(runs) => format!(
                "{found} The unclear stretches are too noisy to judge: profile both builds with \
                 --repeat {runs} to settle it."
            ),
        }
    }
}

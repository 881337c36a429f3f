//! From profiled frames to a table.

mod cost;
mod shape;
#[cfg(test)]
mod tests;
mod verdict;

pub use shape::Course;

use crate::budget::Budget;
use crate::capture::{Run, Sample};
use crate::statistic::Statistic;
use crate::table::{MAX_PIECES, ensure_one_spelling, label};
use crate::{Piece, Status, Table, Track, Unit};
use anyhow::{Result, ensure};
use std::collections::HashMap;
use verdict::Verdict;

/// How to bake.
#[derive(Clone, Debug)]
pub struct Recipe {
    pub budget: Budget,
    pub statistic: Statistic,
    /// The share of the budget that the GPU leaves unused.
    pub headroom: f32,
    /// Never empty.
    pub levels: Vec<u8>,
    pub piece_metres: f32,
    pub piece_seconds: f32,
    /// The share of the time at 100% that resolution does not change, where it cannot be fitted.
    pub fixed_share: f64,
    pub lead: u8,
    pub smooth: bool,
    pub course: Course,
}

impl Recipe {
    fn gpu_ms(&self) -> f32 {
        self.budget.ms * (1.0 - self.headroom)
    }

    fn lowest_level(&self) -> u8 {
        self.levels.iter().copied().min().expect("there are levels")
    }

    fn piece_length(&self, unit: Unit) -> f32 {
        if unit == Unit::Seconds { self.piece_seconds } else { self.piece_metres }
    }
}

pub struct Baked {
    pub table: Table,
    /// How many pieces were profiled at one percentage only.
    pub unfitted: usize,
}

/// The frames of a track in a scenario, by piece.
struct Profiled {
    name: String,
    scenario: String,
    unit: Unit,
    pieces: Vec<Vec<Sample>>,
}

pub fn bake(runs: Vec<Run>, recipe: &Recipe) -> Result<Baked> {
    ensure_one_spelling(runs.iter().map(|run| label(&run.track, &run.scenario)))?;
    let mut unfitted = 0;
    let profiled = cut_into_pieces(runs, recipe)?;
    let tracks = profiled.into_iter().map(|track| bake_track(track, recipe, &mut unfitted));
    Ok(Baked { table: Table { tracks: tracks.collect() }, unfitted })
}

/// Tracks come in the order they were met, each with its scenarios together and equally long.
fn cut_into_pieces(runs: Vec<Run>, recipe: &Recipe) -> Result<Vec<Profiled>> {
    let mut extents = HashMap::<String, (usize, Unit, usize)>::new();
    for run in &runs {
        let met = extents.len();
        let (_, unit, length) = extents.entry(run.track.clone()).or_insert((met, run.unit(), 0));
        ensure!(
            *unit == run.unit(),
            "{} is measured by distance in one capture and by time in another: bake them apart",
            label(&run.track, "")
        );
        let pieces = run.samples.iter().map(|s| run.piece_of(s, recipe.piece_length(*unit)));
        *length = pieces.fold(*length, |length, piece| length.max(piece.saturating_add(1)));
    }

    let mut tracks = Vec::new();
    let mut places = HashMap::new();
    let mut total: usize = 0;
    for run in runs {
        let (_, unit, length) = extents[&run.track];
        let (name, scenario) = (run.track.clone(), run.scenario.clone());
        let place = *places.entry((name.clone(), scenario.clone())).or_insert(tracks.len());
        if place == tracks.len() {
            total = total.saturating_add(length);
            ensure!(
                total <= MAX_PIECES,
                "{} takes the table past {MAX_PIECES} pieces: check its positions, or use longer \
                 pieces",
                label(&name, &scenario)
            );
            tracks.push(Profiled { name, scenario, unit, pieces: vec![Vec::new(); length] });
        }
        for sample in &run.samples {
            tracks[place].pieces[run.piece_of(sample, recipe.piece_length(unit))].push(*sample);
        }
    }
    tracks.sort_by_key(|track| extents[&track.name].0);
    Ok(tracks)
}

fn bake_track(profiled: Profiled, recipe: &Recipe, unfitted: &mut usize) -> Track {
    let Profiled { name, scenario, unit, mut pieces } = profiled;
    let verdicts: Vec<_> = pieces.iter_mut().map(|samples| Verdict::of(samples, recipe)).collect();
    *unfitted += verdicts.iter().flatten().filter(|verdict| !verdict.is_fitted).count();

    let course = if unit == Unit::Seconds { Course::Open } else { recipe.course };
    let known: Vec<_> = verdicts.iter().map(|v| v.as_ref().map(|v| v.percent)).collect();
    let mut percents = shape::fill_gaps(&known, recipe.lowest_level(), course);
    percents = shape::lead(&percents, recipe.lead, course);
    if recipe.smooth {
        percents = shape::smooth(&percents, course);
    }

    let judged = percents.into_iter().zip(&verdicts).zip(&pieces);
    let pieces = judged.map(|((percent, verdict), samples)| Piece {
        percent,
        status: verdict.as_ref().map_or(Status::NoSamples, |verdict| verdict.status),
        samples: samples.len() as u64,
        gpu_ms: verdict.as_ref().map(|verdict| verdict.cost.ms_at(percent)),
        cpu_ms: verdict.as_ref().and_then(|verdict| verdict.cpu_ms),
        budget_ms: Some(recipe.budget.ms),
    });
    Track {
        name,
        scenario,
        piece_length: recipe.piece_length(unit),
        unit,
        pieces: pieces.collect(),
    }
}

//! Laps that were measured at every level, lined up so that any frame can be had at any level.

use crate::budget::Budget;
use crate::capture::{Ruler, Run, Sample};
use crate::table::label;
use crate::{Table, Track};
use anyhow::{Context, Result, bail, ensure};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// The percentages that were measured, from the lowest up. A level is a place in this.
pub type Levels = Vec<u8>;

/// The laps of one track in one scenario.
pub struct Laps<'a> {
    pub track: &'a Track,
    /// The track's and the scenario's.
    pub names: (String, String),
    /// For each level, every frame.
    pub timings: Vec<Vec<Timing>>,
    /// For each frame, the level that the table gives.
    pub table_levels: Vec<usize>,
    /// For each frame, where a game would look the table up.
    pub positions: Vec<f32>,
}

/// What a frame cost at one level.
#[derive(Clone, Copy)]
pub struct Timing {
    /// What an online scaler reacts to.
    pub gpu_ms: f32,
    pub is_missed: bool,
}

/// A frame, and where it lies in the table's terms.
struct Placed {
    piece: usize,
    position: f32,
    timing: Timing,
}

pub fn line_up<'a>(
    runs: &[Run],
    table: &'a Table,
    budget: Budget,
) -> Result<(Levels, Vec<Laps<'a>>)> {
    let mut measured = BTreeMap::<(&str, &str), (&Track, BTreeMap<u8, Vec<Placed>>)>::new();
    for run in runs {
        let name = label(&run.track, &run.scenario);
        let track = table.track(&run.track, &run.scenario);
        let track = track.with_context(|| format!("the table has no track {name}"))?;
        ensure!(
            track.unit == run.unit(),
            "the table and the laps measure {name} differently, one by distance and one by time: \
             capture both in the same way"
        );
        let (_, by_percent) =
            measured.entry((&run.track, &run.scenario)).or_insert((track, BTreeMap::new()));
        for sample in &run.samples {
            let piece = run.piece_of(sample, track.piece_length);
            let is_off_the_end = piece >= track.pieces.len();
            ensure!(
                !is_off_the_end || run.ruler != Ruler::Pieces,
                "the laps have a piece {piece} of {name} that the table lacks: bake it from whole laps"
            );
            let piece = piece.min(track.pieces.len() - 1);
            let middle = (piece as f32 + 0.5) * track.piece_length;
            let position = if run.ruler == Ruler::Pieces { middle } else { sample.position };
            let placed =
                Timing::of(sample, budget).map(|timing| Placed { piece, position, timing });
            by_percent.entry(sample.whole_percent()).or_default().extend(placed);
        }
    }
    let percents = measured.values().flat_map(|(_, by_percent)| by_percent.keys().copied());
    let levels: Levels = percents.collect::<BTreeSet<_>>().into_iter().collect();
    ensure!(levels.len() > 1, "the laps are all at {}%: measure them at every level", levels[0]);
    let laps = measured.into_iter().map(|((name, scenario), (track, by_percent))| {
        Laps::new((name.into(), scenario.into()), track, &levels, &by_percent)
    });
    let laps = laps.collect::<Result<_>>()?;
    Ok((levels, laps))
}

impl<'a> Laps<'a> {
    fn new(
        names: (String, String),
        track: &'a Track,
        levels: &[u8],
        by_percent: &BTreeMap<u8, Vec<Placed>>,
    ) -> Result<Self> {
        let label = label(&names.0, &names.1);
        let unmeasured = |percent| format!("{label} has no lap at {percent}%: measure every level");
        let frames_at = |percent: &u8| {
            let frames = by_percent.get(percent).filter(|frames| !frames.is_empty());
            frames.with_context(|| unmeasured(*percent))
        };
        let route = frames_at(levels.last().expect("there are levels"))?;
        let timings = levels.iter().map(|percent| {
            along(route, frames_at(percent)?).with_context(|| format!("{label} at {percent}%"))
        });
        let table_levels = route.iter().map(|frame| {
            let percent = track.pieces[frame.piece].percent;
            levels.binary_search(&percent).ok().with_context(|| unmeasured(percent))
        });
        let timings = timings.collect::<Result<_>>()?;
        let table_levels = table_levels.collect::<Result<_>>()?;
        let positions = route.iter().map(|frame| frame.position).collect();
        Ok(Self { track, names, timings, table_levels, positions })
    }

    pub fn frames(&self) -> usize {
        self.table_levels.len()
    }

    /// How many frames took longer at some level than at the next higher, which only noise can do.
    pub fn out_of_order(&self) -> usize {
        let times = |frame: usize| self.timings.iter().map(move |level| level[frame].gpu_ms);
        (0..self.frames()).filter(|&frame| !times(frame).is_sorted()).count()
    }
}

/// For each frame of a route, the frame of another lap that is as far through the same piece.
/// Replays of one take match frame for frame.
fn along(route: &[Placed], lap: &[Placed]) -> Result<Vec<Timing>> {
    let by_piece = |frames: &[Placed]| {
        let mut pieces = HashMap::<usize, Vec<Timing>>::new();
        frames.iter().for_each(|frame| pieces.entry(frame.piece).or_default().push(frame.timing));
        pieces
    };
    let (wanted, measured) = (by_piece(route), by_piece(lap));
    let mut passed = HashMap::<usize, usize>::new();
    let matching = |frame: &Placed| {
        let Some(timings) = measured.get(&frame.piece) else {
            bail!("no frame was measured in piece {}", frame.piece);
        };
        let passed = passed.entry(frame.piece).or_default();
        *passed += 1;
        Ok(timings[(*passed - 1) * timings.len() / wanted[&frame.piece].len()])
    };
    route.iter().map(matching).collect()
}

impl Timing {
    fn of(sample: &Sample, budget: Budget) -> Option<Self> {
        let is_missed = sample.frame_ms.is_some_and(|ms| budget.is_exceeded_by_frame(ms))
            || [sample.gpu_ms, sample.cpu_ms].iter().flatten().any(|&ms| budget.is_exceeded_by(ms));
        Some(Self { gpu_ms: sample.drawing_ms()?, is_missed })
    }
}

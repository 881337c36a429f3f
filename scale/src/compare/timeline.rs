//! A profile in the order of its frames, with the times of each of its runs.

use crate::capture::{MAX_FRAMES, millis};
use crate::table::whole;
use anyhow::{Result, bail, ensure};
use retake_format::Frame;
use retake_shell::note;
use retake_shell::sheet::{Column, Row, Sheet};
use std::collections::BTreeMap;
use std::path::Path;

/// What a profile may have timed. Each has the columns `_ms` and `_spread`.
pub const CLOCKS: [&str; 3] = ["cpu", "gpu", "frame"];
/// As for `play --repeat`.
pub const MAX_RUNS: usize = 100;

pub struct Timeline {
    pub name: String,
    pub runs: usize,
    /// Whether its frames have the take's numbers, and are not merely counted from 0.
    pub is_numbered: bool,
    take: String,
    frames: BTreeMap<u64, Costs>,
}

/// What all the pictures of one frame cost.
#[derive(Default)]
struct Costs {
    distance: Option<f64>,
    /// For each clock and each run. A clock that was not read has none.
    ms: [Vec<f32>; 3],
    yardsticks: Vec<f32>,
}

/// For each run, a number for each frame.
pub type Runs = Vec<Vec<f32>>;

impl Timeline {
    pub fn read(path: &Path) -> Result<Self> {
        let mut sheet = Sheet::open(path)?;
        let expected = "cpu_ms or gpu_ms, as `play --profile` writes them";
        let header =
            sheet.header(expected, |it| CLOCKS.iter().any(|c| it.has(&format!("{c}_ms"))))?;
        let name = sheet.name().to_owned();
        ensure!(
            !header.has("fallback_percent"),
            "{name} is a baked table: `scale report` compares those"
        );
        let [frame, take, distance, yardsticks] =
            ["frame", "take", "distance", "yardstick_ns"].map(|it| header.column(it));
        let (frame, take, distance, yardsticks) = (frame?, take?, distance?, yardsticks?);
        let columns = |clock| {
            Ok((header.column(&format!("{clock}_ms"))?, header.column(&format!("{clock}_spread"))?))
        };
        let clocks = CLOCKS.into_iter().map(columns).collect::<Result<Vec<_>>>()?;

        let mut timeline = Self {
            name,
            runs: 0,
            is_numbered: frame.is_some(),
            take: String::new(),
            frames: BTreeMap::new(),
        };
        for nth in 0.. {
            let Some(row) = sheet.next_row()? else { break };
            if nth >= MAX_FRAMES as u64 {
                return Err(row.error(format_args!("a profile has at most {MAX_FRAMES} frames")));
            }
            let number = match frame {
                Some(column) => whole(&row, column, Frame::MAX.0)?
                    .ok_or_else(|| row.error_in(column, "it is empty"))?,
                None => nth,
            };
            if nth == 0 {
                timeline.take = row.text(take).to_lowercase();
            }
            let costs = timeline.frames.entry(number).or_default();
            costs.distance = row.number(distance)?;
            costs.yardsticks = numbers(&row, yardsticks, &mut timeline.runs)?;
            for (sums, &(ms, spread)) in costs.ms.iter_mut().zip(&clocks) {
                let Some(least) = millis(&row, ms)? else { continue };
                let excess = numbers(&row, spread, &mut timeline.runs)?;
                sums.resize(sums.len().max(excess.len()).max(1), 0.0);
                for (run, sum) in sums.iter_mut().enumerate() {
                    *sum += least * (1.0 + excess.get(run).unwrap_or(&0.0) / 100.0);
                }
            }
        }
        ensure!(!timeline.frames.is_empty(), "{} has no frames", timeline.name);
        timeline.runs = timeline.runs.max(1);
        Ok(timeline)
    }

    /// A clock's times, unless it was never read.
    pub fn times(&self, clock: usize) -> Option<Runs> {
        self.has(clock).then(|| self.by_run(|costs| &costs.ms[clock]))
    }

    fn has(&self, clock: usize) -> bool {
        self.frames.values().any(|costs| !costs.ms[clock].is_empty())
    }

    /// The logarithms of the yardstick's times, if every frame has them.
    pub fn slowness(&self) -> Option<Runs> {
        let mut runs = self.by_run(|costs| &costs.yardsticks);
        runs.iter_mut().flatten().for_each(|nanos| *nanos = nanos.ln());
        runs.iter().flatten().all(|it| it.is_finite()).then_some(runs)
    }

    fn by_run(&self, of: impl Fn(&Costs) -> &Vec<f32>) -> Runs {
        let of_run =
            |run, numbers: &Vec<f32>| numbers.get(run).or(numbers.first()).copied().unwrap_or(0.0);
        let run = |run: usize| self.frames.values().map(|costs| of_run(run, of(costs))).collect();
        (0..self.runs).map(run).collect()
    }
}

/// Leaves the two with the frames that both have, and gives their numbers.
pub fn line_up(old: &mut Timeline, new: &mut Timeline) -> Result<Vec<u64>> {
    let both = format!("{} and {}", old.name, new.name);
    ensure!(
        old.take == new.take || old.take.is_empty() || new.take.is_empty(),
        "{both} are profiles of different takes: replay the same take in both builds"
    );
    if old.is_numbered && new.is_numbered {
        let before = old.frames.len() + new.frames.len();
        // A time that only one of them lacks is not a time of 0.
        let shared = [0, 1, 2].map(|clock| old.has(clock) && new.has(clock));
        let known = |costs: &Costs| [0, 1, 2].map(|it| shared[it] && !costs.ms[it].is_empty());
        old.frames.retain(|frame, costs| new.frames.get(frame).map(known) == Some(known(costs)));
        new.frames.retain(|frame, _| old.frames.contains_key(frame));
        match before - 2 * old.frames.len() {
            0 => {}
            all if all == before => {
                bail!("{both} have no frame in common: give both the same --from and --to")
            }
            some => note(format_args!("frames left out, as only one profile has them: {some}")),
        }
    } else {
        let places = |it: &Timeline| Vec::from_iter(it.frames.values().map(|costs| costs.distance));
        ensure!(
            places(old) == places(new),
            "{both} do not pass the same places in the same frames: profile one take in both \
             builds, with the same --from and --to"
        );
    }
    Ok(if old.is_numbered { old } else { new }.frames.keys().copied().collect())
}

/// A cell with a number for each run. The first such cell says how many runs there are.
fn numbers(row: &Row, column: Option<Column>, runs: &mut usize) -> Result<Vec<f32>> {
    let Some(column) = column.filter(|&column| !row.text(column).is_empty()) else {
        return Ok(Vec::new());
    };
    let words = Vec::from_iter(row.text(column).split_whitespace().take(MAX_RUNS + 1));
    let numbers = match words[..] {
        [_] => Some(Vec::from_iter(row.number(column)?.map(|it| it as f32))),
        _ => words.iter().map(|word| word.parse().ok()).collect(),
    };
    let numbers =
        numbers.filter(|it| it.len() <= MAX_RUNS && it.iter().all(|n| (0.0..1e10).contains(n)));
    let cause =
        format_args!("it is not a number for each of at most {MAX_RUNS} runs, with spaces between");
    let numbers = numbers.ok_or_else(|| row.error_in(column, cause))?;
    if *runs == 0 {
        *runs = numbers.len();
    }
    if *runs != numbers.len() {
        let cause =
            format_args!("it has {} runs, where the profile began with {runs}", numbers.len());
        return Err(row.error_in(column, cause));
    }
    Ok(numbers)
}

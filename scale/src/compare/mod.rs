//! Two profiles of one take, frame against frame.
//!
//! Each run's times are first corrected for how busy the machine was. The take is then cut where
//! the ratio of new to old changes, and each stretch is judged against the noise that the runs
//! themselves show. Ratios are kept as logarithms, so that slower and faster are alike.

mod machine;
mod noise;
mod output;
mod stretches;
pub mod svg;
mod timeline;

pub use timeline::Timeline;

use crate::statistic::Statistic;
use anyhow::{Result, ensure};
use machine::Machine;
use noise::Noise;
use retake_shell::note;
use std::ops::Range;
use timeline::{CLOCKS, Runs, line_up};

/// So many frames are judged together.
const BLOCK: usize = 6;
/// The least change that is listed, unless the gate is lower.
const LISTED: f32 = 0.1;
/// Fewer show too little of the noise.
const FEWEST_REPEATS: usize = 3;
/// Keeps a ratio finite where a frame took no time.
const TINY_MS: f32 = 1e-4;

pub struct Comparison {
    /// Each pair is the old build's and the new one's.
    names: [String; 2],
    runs: [usize; 2],
    has_yardstick: bool,
    frames: Vec<u64>,
    clocks: Vec<Clock>,
    /// The worst comes first.
    stretches: Vec<Stretch>,
    limits: Limits,
}

/// The CPU's or the GPU's time for each frame, at one speed of the machine.
struct Clock {
    name: &'static str,
    /// The median of the runs. The least would favour the profile with more of them.
    ms: [Vec<f32>; 2],
    least_ms: [Vec<f32>; 2],
}

/// As shares of the old time.
#[derive(Clone, Copy)]
struct Limits {
    listed: f32,
    gate: Option<f32>,
}

struct Stretch {
    clock: &'static str,
    /// Places in [`Comparison::frames`].
    places: Range<usize>,
    old_ms: f32,
    new_ms: f32,
    /// The largest change that noise could have made.
    margin: f32,
    verdict: Verdict,
    /// The margin at which it would be clear.
    clear_at: f32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Slower,
    Faster,
    Unclear,
    Same,
}

impl Comparison {
    pub fn new(mut old: Timeline, mut new: Timeline, gate: Option<f32>) -> Result<Self> {
        let frames = line_up(&mut old, &mut new)?;
        if !old.is_numbered && !new.is_numbered {
            note(
                "the profiles have no frame numbers, so their first row is taken for frame 0. To \
                 get the numbers, add --repeat to `play --profile`",
            );
        }
        let limits = Limits { listed: gate.map_or(LISTED, |gate| gate.min(LISTED)), gate };
        let slowness = old.slowness().zip(new.slowness()).map(<[Runs; 2]>::from);
        let (mut clocks, mut stretches) = (Vec::new(), Vec::new());
        for (nth, name) in CLOCKS.into_iter().enumerate() {
            let mut times = match (old.times(nth), new.times(nth)) {
                (Some(old), Some(new)) => [old, new],
                (None, None) => continue,
                _ => {
                    note(format_args!("only one profile has {name}_ms, so that is left out"));
                    continue;
                }
            };
            let machine = slowness.as_ref().map(|slowness| Machine::correct(&mut times, slowness));
            let [ms, least_ms] =
                [50.0, 0.0].map(|it| times.each_ref().map(|runs| across(runs, it)));
            let clock = Clock { name, ms, least_ms };
            let noise = Noise::of(&times, &clock, machine);
            stretches.extend(stretches::find(&clock, &noise, limits));
            clocks.push(clock);
        }
        ensure!(
            !clocks.is_empty(),
            "{} and {} have no time column in common, such as cpu_ms",
            old.name,
            new.name
        );
        stretches.sort_by(|a, b| {
            a.verdict.cmp(&b.verdict).then(b.change().abs().total_cmp(&a.change().abs()))
        });
        let (names, runs) = ([old.name, new.name], [old.runs, new.runs]);
        Ok(Self {
            names,
            runs,
            has_yardstick: slowness.is_some(),
            frames,
            clocks,
            stretches,
            limits,
        })
    }

    /// Whether a stretch is clearly slower, and by more than the gate allows.
    pub fn fails(&self) -> bool {
        let mut slower = self.stretches.iter().filter(|it| it.verdict == Verdict::Slower);
        self.limits.gate.is_some_and(|gate| slower.any(|it| it.change() > gate.ln_1p()))
    }

    /// How many runs of each build would make every stretch clear, if noise falls with the square
    /// root of their number. Repeats also bring the yardstick, which takes most of it away.
    fn repeats_needed(&self) -> Option<usize> {
        let unclear = self.stretches.iter().filter(|it| it.verdict == Verdict::Unclear);
        let excess = unclear.map(|it| it.margin / it.clear_at).reduce(f32::max)?;
        let [old, new] = self.runs;
        if !self.has_yardstick && old.min(new) == 1 {
            return Some(FEWEST_REPEATS);
        }
        let needed = (2 * old * new) as f32 / (old + new) as f32 * excess.powi(2);
        Some((needed.ceil() as usize).max(old.min(new) + 1).max(FEWEST_REPEATS))
    }

    fn frames_of(&self, stretch: &Stretch) -> Range<u64> {
        self.frames[stretch.places.start]..self.frames[stretch.places.end - 1] + 1
    }
}

impl Clock {
    fn means(&self) -> [f32; 2] {
        self.ms.each_ref().map(|ms| mean(ms))
    }
}

impl Stretch {
    fn change(&self) -> f32 {
        ratio(self.old_ms, self.new_ms)
    }

    fn change_percent(&self) -> f32 {
        self.change().exp_m1() * 100.0
    }

    fn noise_percent(&self) -> f32 {
        self.margin.exp_m1() * 100.0
    }
}

impl Verdict {
    fn keyword(self) -> &'static str {
        match self {
            Self::Slower => "slower",
            Self::Faster => "faster",
            Self::Unclear => "unclear",
            Self::Same => "same",
        }
    }
}

/// For each frame, a percentile of its runs.
fn across(runs: &Runs, percent: f64) -> Vec<f32> {
    (0..runs[0].len()).map(|frame| percentile(percent, runs.iter().map(|run| run[frame]))).collect()
}

/// The logarithm of the second time over the first.
fn ratio(old_ms: f32, new_ms: f32) -> f32 {
    ((new_ms + TINY_MS) / (old_ms + TINY_MS)).ln()
}

fn ratios(old: &[f32], new: &[f32]) -> Vec<f32> {
    old.iter().zip(new).map(|(&old, &new)| ratio(old, new)).collect()
}

/// The mean of each block.
fn blocks(frames: &[f32]) -> Vec<f32> {
    frames.chunks(BLOCK).map(mean).collect()
}

fn mean(numbers: &[f32]) -> f32 {
    (numbers.iter().copied().map(f64::from).sum::<f64>() / numbers.len() as f64) as f32
}

/// 0 for no numbers.
fn percentile(percent: f64, numbers: impl IntoIterator<Item = f32>) -> f32 {
    Statistic::Percentile(percent).of(numbers).unwrap_or(0.0)
}

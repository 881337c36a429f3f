//! Judges one piece by the frames that were profiled in it.

use super::Recipe;
use super::cost::{Cost, Measurement};
use crate::Status;
use crate::capture::Sample;

/// A percentage with this many times fewer frames than another is a stray, not a lap.
const STRAY_RATIO: usize = 20;

pub struct Verdict {
    pub percent: u8,
    pub status: Status,
    pub cost: Cost,
    pub is_fitted: bool,
    pub cpu_ms: Option<f32>,
}

impl Verdict {
    /// There is no verdict without a time for drawing.
    pub fn of(samples: &mut [Sample], recipe: &Recipe) -> Option<Self> {
        let groups = by_percentage(samples);
        let measure = |group: &&[Sample]| {
            let ms = recipe.statistic.of(drawing_times(group))?;
            Some(Measurement { percent: group[0].percent, ms, frames: group.len() })
        };
        let measurements: Vec<_> = groups.iter().filter_map(measure).collect();
        measurements.first()?;
        let fitted = Cost::fitted(&measurements);
        let cost = fitted.unwrap_or_else(|| Cost::assumed(&measurements, recipe.fixed_share));
        // A line through three or more measurements may pass under one that is over the budget.
        let holds = |level: &u8| {
            let measured = measurements.iter().rfind(|it| it.percent.round() <= f32::from(*level));
            cost.ms_at(*level).max(measured.map_or(0.0, |it| it.ms)) <= recipe.gpu_ms()
        };
        let highest = recipe.levels.iter().copied().filter(holds).max();

        // At the lowest resolution the CPU waits least for the GPU, so its own time shows best. At
        // a higher one it counts only if the GPU was in time.
        let gpu_is_in_time = |group: &&&[Sample]| {
            let gpu_ms = recipe.statistic.of(group.iter().filter_map(|sample| sample.gpu_ms));
            gpu_ms.is_some_and(|ms| ms <= recipe.gpu_ms())
        };
        let telling = groups[..1].iter().chain(groups[1..].iter().filter(gpu_is_in_time));
        let cpu_ms = telling.filter_map(|group| cpu_ms(group, recipe)).reduce(f32::max);
        let status = match highest {
            _ if cpu_ms.is_some_and(|ms| recipe.budget.is_exceeded_by(ms)) => Status::CpuBound,
            Some(_) => Status::Holds,
            None => Status::TooSlow,
        };
        let percent = highest.unwrap_or(recipe.lowest_level());
        Some(Self { percent, status, cost, is_fitted: fitted.is_some(), cpu_ms })
    }
}

/// The frames at each percentage, lowest first.
fn by_percentage(samples: &mut [Sample]) -> Vec<&[Sample]> {
    samples.sort_unstable_by_key(Sample::whole_percent);
    let mut groups: Vec<_> =
        samples.chunk_by(|a, b| a.whole_percent() == b.whole_percent()).collect();
    let most = groups.iter().map(|group| group.len()).max().unwrap_or(0);
    groups.retain(|group| group.len() * STRAY_RATIO >= most);
    groups
}

/// A frame's whole time stands in only where no frame has a time on the GPU.
fn drawing_times(samples: &[Sample]) -> impl Iterator<Item = f32> {
    let has_gpu = samples.iter().any(|sample| sample.gpu_ms.is_some());
    samples.iter().filter_map(move |sample| if has_gpu { sample.gpu_ms } else { sample.frame_ms })
}

/// The time that no resolution shortens.
fn cpu_ms(samples: &[Sample], recipe: &Recipe) -> Option<f32> {
    let figure =
        |time: fn(&Sample) -> Option<f32>| recipe.statistic.of(samples.iter().filter_map(time));
    let late_frame = figure(|sample| sample.frame_ms).filter(|&frame_ms| {
        recipe.budget.is_exceeded_by_frame(frame_ms)
            && figure(|sample| sample.gpu_ms).is_some_and(|ms| !recipe.budget.is_exceeded_by(ms))
    });
    let cpu_ms = figure(|sample| sample.cpu_ms);
    cpu_ms.filter(|&ms| recipe.budget.is_exceeded_by(ms)).or(late_frame).or(cpu_ms)
}

//! Takes the machine's changing speed out of a profile.
//!
//! While a neighbour is busy on the same core, a thread's CPU time can double for seconds on end,
//! which no number of repeats removes. The yardstick beside each frame shows when. How much a game
//! suffers depends on its code, so that is learnt from the profiles.

use super::timeline::Runs;
use super::{blocks, mean, percentile, ratios};
use std::iter::successors;
use std::ops::Range;

/// A smaller step in the yardstick says too little about a game's response to it.
const LEAST_STEP: f32 = 0.2;
/// The responses that were measured run from 0.4 to 1. This one is taken with fewer steps than that.
const USUAL_RESPONSE: f32 = 0.6;
const FEWEST_STEPS: usize = 8;
const MOST_RESPONSE: f32 = 1.5;
/// However many steps there are, a response may be off by this much in one part of a game.
const LEAST_DOUBT: f32 = 0.25;
/// The distances, in blocks, across which steps are looked for grow by this factor, up to the last.
const LAGS: [usize; 2] = [3, 243];

pub struct Machine {
    /// How far off the response may be.
    doubt: f32,
    /// For each frame, how much slower the machine was for the new build.
    lag: Vec<f32>,
}

impl Machine {
    /// Brings all times to the speed of the machine's quiet moments.
    pub fn correct(times: &mut [Runs; 2], slowness: &[Runs; 2]) -> Self {
        let slowness =
            slowness.each_ref().map(|runs| Vec::from_iter(runs.iter().map(|run| during(run))));
        let steps = responses(times.iter().flatten().zip(slowness.iter().flatten()));
        let (response, doubt) = match steps.len() {
            ..FEWEST_STEPS => (USUAL_RESPONSE, USUAL_RESPONSE),
            count => (
                percentile(50.0, steps).clamp(0.0, MOST_RESPONSE),
                LEAST_DOUBT + (count as f32).sqrt().recip(),
            ),
        };
        let quiet = percentile(10.0, slowness.iter().flatten().flatten().copied());
        for (ms, slowness) in
            times.iter_mut().flatten().flatten().zip(slowness.iter().flatten().flatten())
        {
            *ms *= (response * (quiet - slowness)).exp();
        }
        let at = |frame: usize, runs: &Runs| {
            runs.iter().map(|run| run[frame]).sum::<f32>() / runs.len() as f32
        };
        let [old, new] = &slowness;
        let lag = (0..old[0].len()).map(|frame| at(frame, new) - at(frame, old)).collect();
        Self { doubt, lag }
    }

    /// By how much the correction of some frames may be wrong.
    pub fn margin(&self, places: Range<usize>) -> f32 {
        self.doubt * mean(&self.lag[places]).abs()
    }
}

/// A frame lies between its own yardstick and the one before.
fn during(run: &[f32]) -> Vec<f32> {
    run[..1].iter().chain(run).zip(run).map(|(&before, &after)| before.midpoint(after)).collect()
}

/// For each step in the ratio of two runs' yardsticks, how far the ratio of their times followed.
/// A build that is slower throughout makes no step, and one that is slower in places makes few.
fn responses<'a>(runs: impl Iterator<Item = (&'a Vec<f32>, &'a Vec<f32>)>) -> Vec<f32> {
    let runs = Vec::from_iter(runs.map(|(ms, slowness)| (blocks(ms), blocks(slowness))));
    let mut responses = Vec::new();
    for (one, other) in runs.iter().zip(&runs[1..]) {
        let times = ratios(&one.0, &other.0);
        let machine = Vec::from_iter(one.1.iter().zip(&other.1).map(|(one, other)| other - one));
        for lag in successors(Some(1), |lag| Some(lag * LAGS[0])).take_while(|&lag| lag <= LAGS[1])
        {
            let steps =
                (lag..times.len()).map(|at| [&times, &machine].map(|it| it[at] - it[at - lag]));
            let steps = steps.filter(|[_, machine]| machine.abs() > LEAST_STEP);
            responses.extend(steps.map(|[time, machine]| time / machine));
        }
    }
    responses
}

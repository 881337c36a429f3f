//! Cuts a take into stretches in which the change is even, and judges each.

use super::noise::{LONGEST, Noise};
use super::{BLOCK, Clock, Limits, Stretch, Verdict, blocks, mean, percentile, ratio, ratios};
use std::ops::Range;

/// A cut must explain so many standard deviations of a block.
const CUT_AT: f32 = 5.0;
/// Changes that differ by less are alike, however quiet the machine.
const ALIKE: f32 = 0.02;
/// A change of fewer milliseconds a frame is of no account, whatever its percentage.
const LEAST_MS: f32 = 0.01;
/// Unless every run shows it, a change that lasts fewer frames may be a hitch of the machine's.
const HITCH: usize = 30;

struct Judge<'a> {
    clock: &'a Clock,
    noise: &'a Noise,
    limits: Limits,
}

/// Those that have changed, or may have.
pub fn find(clock: &Clock, noise: &Noise, limits: Limits) -> Vec<Stretch> {
    let judge = Judge { clock, noise, limits };
    let [old, new] = &clock.ms;
    let price = (CUT_AT * noise.in_a_block()).max(ALIKE).powi(2);
    let cuts = cut(&ratios(&blocks(old), &blocks(new)), price);
    let even =
        cuts.into_iter().map(|it| judge.stretch(it.start * BLOCK..old.len().min(it.end * BLOCK)));
    // A burst of noise is no gap in a change that it cannot be told from.
    let even = judge.joined(&Vec::from_iter(even), |a, b| {
        a.verdict < Verdict::Unclear
            && b.verdict == Verdict::Unclear
            && b.places.len() < HITCH
            && (a.change() - b.change()).abs() < b.margin
    });

    let side = |it: &Stretch| [it.change(), -it.change()].map(|it| it > limits.listed.ln_1p());
    let stretches = judge.joined(&even, |a, b| {
        side(a) == side(b)
            && side(a).contains(&true)
            && (a.change() - b.change()).abs() < a.margin.max(b.margin) + ALIKE
    });
    let stretches = stretches.chunk_by(|a, b| [a.verdict, b.verdict] == [Verdict::Unclear; 2]);
    let listed = stretches.filter(|run| run[0].verdict != Verdict::Same).map(|run| {
        let margin = run.iter().map(|it| it.margin).fold(f32::INFINITY, f32::min);
        let whole = judge.stretch(span(run));
        Stretch { verdict: run[0].verdict, margin: whole.margin.max(margin), ..whole }
    });
    listed.collect()
}

impl Judge<'_> {
    fn joined(
        &self,
        stretches: &[Stretch],
        are_one: impl Fn(&Stretch, &Stretch) -> bool,
    ) -> Vec<Stretch> {
        stretches.chunk_by(are_one).map(|run| self.stretch(span(run))).collect()
    }

    fn stretch(&self, places: Range<usize>) -> Stretch {
        let [old, new] = self.clock.ms.each_ref().map(|ms| &ms[places.clone()]);
        let (old_ms, new_ms) = (mean(old), mean(new));
        let (change, margin) = (ratio(old_ms, new_ms), self.noise.margin(places.clone()));
        let limit = |share: f32| share.ln_1p().max(ratio(old_ms, old_ms + LEAST_MS));
        let listed = limit(self.limits.listed);
        let gate = self.limits.gate.map_or(listed, limit);
        let lasts = || {
            let usual = percentile(50.0, ratios(&blocks(old), &blocks(new))) * change.signum();
            places.len() >= HITCH && usual > listed.max(margin)
        };
        let is_in_every_run = || {
            let [old, new] = self.clock.least_ms.each_ref().map(|ms| mean(&ms[places.clone()]));
            self.noise.is_repeated && ratio(old, new) * change.signum() > listed
        };
        let size = change.abs();
        let verdict = if size > listed.max(margin) && (lasts() || is_in_every_run()) {
            if change > 0.0 { Verdict::Slower } else { Verdict::Faster }
        } else if size > gate || margin > gate && size + margin / 2.0 > gate {
            Verdict::Unclear
        } else {
            Verdict::Same
        };
        let clear_at = size.max(gate).max(2.0 * (gate - size));
        Stretch { clock: self.clock.name, places, old_ms, new_ms, margin, verdict, clear_at }
    }
}

fn span(run: &[Stretch]) -> Range<usize> {
    run[0].places.start..run[run.len() - 1].places.end
}

/// The parts, none over [`LONGEST`], whose means fit the numbers with the least sum of squares, when
/// each part adds a price to that sum.
fn cut(numbers: &[f32], price: f32) -> Vec<Range<usize>> {
    // For each end, the most that parts up to it explain, and where the last of those starts.
    let mut best = vec![(0.0, 0)];
    for end in 1..=numbers.len() {
        let (mut sum, mut choice) = (0.0, (f64::NEG_INFINITY, 0));
        for start in (end.saturating_sub(LONGEST)..end).rev() {
            sum += f64::from(numbers[start]);
            let explained = best[start].0 + sum * sum / (end - start) as f64 - f64::from(price);
            if explained > choice.0 {
                choice = (explained, start);
            }
        }
        best.push(choice);
    }
    let (mut parts, mut end) = (Vec::new(), numbers.len());
    while end > 0 {
        parts.push(best[end].1..end);
        end = best[end].1;
    }
    parts.reverse();
    parts
}

#[test]
fn cuts_fall_where_the_level_changes_by_more_than_their_price() {
    let numbers = [0.0, 0.1, 0.0, 1.0, 1.1, 0.1, 0.0];
    assert_eq!(cut(&numbers, 0.1), [0..3, 3..5, 5..7]);
    assert_eq!(cut(&numbers, 2.0).len(), 1);
}

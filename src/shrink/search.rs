//! The search for less input and less time. It knows nothing of games.

use super::inputs::Inputs;
use anyhow::Result;
use retake_format::Frame;

/// How long a candidate runs on, for a failure that comes a while after its cause.
const SLACK_FRAMES: u64 = 120;

/// Runs a candidate. If it fails as it should, gives as much of it as was played.
type Trial<'a> = &'a mut dyn FnMut(&Inputs) -> Result<Option<Inputs>>;

struct Search<'a> {
    best: Inputs,
    slack: u64,
    trial: Trial<'a>,
}

/// Shrinks failing input until no event and no frame can go.
pub fn smallest(failing: Inputs, failure_ends_the_run: bool, trial: Trial) -> Result<Inputs> {
    let slack = if failure_ends_the_run { SLACK_FRAMES } else { 0 };
    let mut search = Search { best: failing, slack, trial };
    loop {
        let size = search.best.size();
        if !failure_ends_the_run {
            search.cut_the_end()?;
        }
        search.drop_events()?;
        search.cap_gaps()?;
        search.close_each_gap()?;
        if search.best.size() == size {
            return Ok(search.best);
        }
    }
}

impl Search<'_> {
    fn improves(&mut self, candidate: Inputs) -> Result<bool> {
        if candidate.size() >= self.best.size() {
            return Ok(false);
        }
        let played = (self.trial)(&candidate.until(Frame(candidate.frames.0 + self.slack)))?;
        let better = played.filter(|played| played.size() < self.best.size());
        Ok(better.map(|better| self.best = better).is_some())
    }

    /// Looks for the least number below `known` whose candidate still fails. The lowest is the
    /// likeliest, so it is tried first.
    fn bisect(&mut self, lowest: u64, known: u64, with: impl Fn(u64) -> Inputs) -> Result<()> {
        let (mut low, mut high, mut next) = (lowest, known, lowest);
        while low < high {
            if self.improves(with(next))? {
                high = next;
            } else {
                low = next + 1;
            }
            next = low.midpoint(high).min(low * 4);
        }
        Ok(())
    }

    fn cut_the_end(&mut self) -> Result<()> {
        let inputs = self.best.clone();
        self.bisect(1, inputs.frames.0, |frames| inputs.until(Frame(frames)))
    }

    /// Drops runs of events, from all of them down to single ones.
    fn drop_events(&mut self) -> Result<()> {
        let mut length = self.best.events.len();
        while length > 0 {
            let mut start = 0;
            while start < self.best.events.len() {
                if !self.improves(self.best.without(start..start + length))? {
                    start += length;
                }
            }
            length = if length == 1 { 0 } else { length.div_ceil(2) };
        }
        Ok(())
    }

    /// Shortens all long gaps at once.
    fn cap_gaps(&mut self) -> Result<()> {
        let (inputs, gaps) = (self.best.clone(), self.best.gaps());
        let capped = |cap| Vec::from_iter(gaps.iter().map(|&gap| gap.min(cap)));
        let longest = gaps.iter().copied().max().unwrap_or(0);
        self.bisect(1, longest, |cap| inputs.with_gaps(&capped(cap)))
    }

    /// Events in different frames stay so, which keeps the result easy to read.
    fn close_each_gap(&mut self) -> Result<()> {
        let mut place = 0;
        while let Some(&known) = self.best.gaps().get(place) {
            let (inputs, gaps) = (self.best.clone(), self.best.gaps());
            self.bisect(u64::from(place > 0), known, |gap| {
                inputs.with_gaps(&[&gaps[..place], &[gap], &gaps[place + 1..]].concat())
            })?;
            place += 1;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use retake_format::{Button, Event};

    fn button(name: u64, down: bool) -> Event {
        Event::Button(Button { name: name.to_string().into(), down })
    }

    /// Crashes 30 frames after 20, 70 and 140 have been pressed in turn, but not while it loads.
    fn game(inputs: &Inputs) -> Option<Inputs> {
        let mut events = inputs.events.iter().filter(|event| event.0.0 >= 10);
        let mut press = |name| events.find(|event| event.1 == button(name, true));
        let crash = press(20).and_then(|_| press(70)).and_then(|_| press(140))?.0.0 + 30;
        (crash < inputs.frames.0).then(|| inputs.until(Frame(crash + 1)))
    }

    #[test]
    fn only_the_presses_and_the_waits_that_matter_are_left() {
        let tap = |n| [(Frame(16 * n), button(n, true)), (Frame(16 * n + 6), button(n, false))];
        let long = Inputs { events: (0..150).flat_map(tap).collect(), frames: Frame(2400) };
        let mut runs = 0;
        let small = smallest(game(&long).unwrap(), true, &mut |inputs| {
            runs += 1;
            Ok(game(inputs))
        });
        let events = [(10, 20), (11, 70), (12, 140)].map(|(at, n)| (Frame(at), button(n, true)));
        assert_eq!(small.unwrap(), Inputs { events: events.into(), frames: Frame(43) });
        assert!(runs < 150, "{runs} runs");
    }
}

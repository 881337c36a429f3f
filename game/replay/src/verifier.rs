//! Comparing a replay's checks with the take's.

use crate::FrameLog;
use retake_format::{Aspect, Desync, Difference, Ending, Event, Frame, Header};

/// Finds the first desync. It waits for the frame whose values explain one, so the answer may
/// come up to a check later than the cause.
#[derive(Clone, Debug)]
pub struct Verifier {
    every: u64,
    aspects: Vec<Aspect>,
    /// Where the replay began. A check that reaches back before that cannot be compared.
    start: Frame,
    /// Where the take's checks end, and whether they surely cover all frames up to there.
    end: Option<(Frame, bool)>,
    /// If the game died: the last checks that it left, should it not have finished its last frame.
    checks_before_death: Option<Vec<Event>>,
    /// The first frame whose trace differed.
    diverged_at: Option<Frame>,
    compared: bool,
    done: bool,
}

impl Verifier {
    /// A verifier for a replay that begins at `start`: frame 0, or a snapshot's.
    pub fn new(header: &Header, start: Frame) -> Self {
        Self {
            every: header.check_every.into(),
            aspects: vec![Aspect::State, Aspect::Sound, Aspect::Picture],
            start,
            end: None,
            checks_before_death: None,
            diverged_at: None,
            compared: false,
            done: header.check_every == 0,
        }
    }

    /// Lets only these aspects count.
    #[must_use]
    pub fn only(mut self, aspects: &[Aspect]) -> Self {
        self.aspects.retain(|aspect| aspects.contains(aspect));
        self
    }

    /// Says how long the take is, and how it ends.
    #[must_use]
    pub fn until(self, frames: Frame, ending: Option<&Ending>) -> Self {
        let unchecked_from = ending.and_then(|ending| ending.unchecked_from);
        let end = unchecked_from.map_or((frames, ending.is_some()), |frame| (frame, false));
        let checks_before_death = ending.filter(|it| it.exit.is_failure()).map(|_| Vec::new());
        Self { end: Some(end), checks_before_death, ..self }
    }

    /// Drains the log of a frame that has been replayed, and compares that with the take's events.
    pub fn check(
        &mut self,
        frame: Frame,
        recorded: &[Event],
        log: &mut FrameLog,
    ) -> Option<Desync> {
        let Some((end, is_complete)) = self.end else {
            return self.compare(frame, recorded, log.drain().as_slice());
        };
        if frame.next().next() == end
            && let Some(checks) = &mut self.checks_before_death
        {
            *checks = log.last_checks();
        } else if frame.next() == end {
            // A take does not say whether its game lived to finish that frame, so either will do.
            if let Some(checks) = self.checks_before_death.take() {
                let mut unfinished = self.clone();
                if unfinished.compare(frame, recorded, &checks).is_none() {
                    *self = unfinished;
                    return None;
                }
            }
            // A take that lost only its ending still has its last checks.
            if is_complete || recorded.iter().any(|event| matches!(event, Event::Check(_))) {
                log.end_take();
            }
        }
        self.compare(frame, recorded, log.drain().as_slice())
    }

    /// Compares the take's events at a frame with those of the replay. Events that are not checks
    /// may be among them. It gives one desync at most.
    pub fn compare(&mut self, frame: Frame, recorded: &[Event], now: &[Event]) -> Option<Desync> {
        if self.done || self.end.is_some_and(|(end, _)| frame >= end) {
            return None;
        }
        let window = Frame(frame.0 - frame.0 % self.every);
        let mut values = None;
        if self.aspects.contains(&Aspect::State) {
            if self.differs(recorded, now, |event| matches!(event, Event::Trace(_))) {
                self.diverged_at.get_or_insert(frame);
            }
            let [recorded, now] = [recorded, now].map(|events| {
                events.iter().filter_map(|event| match event {
                    Event::State(value) => Some(value),
                    _ => None,
                })
            });
            if recorded.clone().chain(now.clone()).next().is_some() {
                values = Some(Difference::between(recorded, now));
            }
        }

        let mut aspects = Vec::new();
        for index in 0..self.aspects.len() {
            let aspect = self.aspects[index];
            let is_check = |event: &Event| matches!(event, Event::Check(it) if it.aspect == aspect);
            let digest_differs = window >= self.start && self.differs(recorded, now, is_check);
            let values_differ = values
                .as_ref()
                .is_some_and(|values| self.diverged_at.is_some() || !values.is_empty());
            let looks_differ = aspect == Aspect::Picture && self.thumbnails_differ(recorded, now);
            if digest_differs || looks_differ || (aspect == Aspect::State && values_differ) {
                aspects.push(aspect);
            }
        }
        if aspects.is_empty() {
            return None;
        }
        self.done = true;
        let values = values.filter(|_| aspects.contains(&Aspect::State));
        let (first, by) = self
            .diverged_at
            .take()
            .map_or((window, frame), |diverged_at| (diverged_at, diverged_at));
        let mut desync = Desync::in_frame(aspects[0], first);
        (desync.aspects, desync.by) = (aspects, by);
        desync.values_at = values.is_some().then_some(frame);
        desync.values = values.unwrap_or_default();
        Some(desync)
    }

    /// At the end of a replay, gives a desync that was still waiting for its values.
    pub fn finish(&mut self) -> Option<Desync> {
        self.diverged_at.take().map(|frame| Desync::in_frame(Aspect::State, frame))
    }

    /// Whether there has been any check to compare.
    pub fn has_compared(&self) -> bool {
        self.compared
    }

    fn thumbnails_differ(&mut self, recorded: &[Event], now: &[Event]) -> bool {
        let [recorded, now] = [recorded, now].map(|events| {
            events
                .iter()
                .find_map(|event| if let Event::Thumbnail(it) = event { Some(it) } else { None })
        });
        self.compared |= recorded.is_some();
        recorded.is_some_and(|recorded| !now.is_some_and(|now| now.agrees_with(recorded)))
    }

    fn differs(&mut self, recorded: &[Event], now: &[Event], is: impl Fn(&Event) -> bool) -> bool {
        let [recorded, now] = [recorded, now].map(|events| events.iter().find(|&event| is(event)));
        self.compared |= recorded.is_some();
        recorded != now
    }
}

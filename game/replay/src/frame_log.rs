//! Turning what a game reports into the events of a take.

use crate::digester::Digester;
use crate::statistics::Statistics;
use retake_format::{Ending, Event, Frame, Millis, SampleRate};
use retake_wire::Report;
use std::time::Duration;

/// Gathers a frame's events, makes its checks, and keeps what the take's ending will say.
#[derive(Debug)]
pub struct FrameLog {
    digester: Digester,
    events: Vec<Event>,
    mixer_rate: Option<SampleRate>,
    statistics: Statistics,
    slipped: Duration,
}

impl FrameLog {
    /// A log that makes a check after each so many frames, or none for 0.
    pub fn new(check_every: u32) -> Self {
        Self {
            digester: Digester::new(check_every),
            events: Vec::new(),
            mixer_rate: None,
            statistics: Statistics::default(),
            slipped: Duration::ZERO,
        }
    }

    /// Takes in a report, if it is of a kind that leaves a mark in a take.
    pub fn add(&mut self, report: Report) {
        match report {
            Report::Event(event) => self.add_event(event),
            Report::Drawn(hash) => self.digester.drawn(hash),
            Report::Samples(rate, samples) => self.add_samples(rate, &samples),
            Report::Heard(hash) => self.digester.heard(hash),
            Report::Statistic(statistic) => self.statistics.set(statistic),
            Report::Slipped(micros) => {
                self.slipped = self.slipped.saturating_add(Duration::from_micros(micros));
            }
            _ => {}
        }
    }

    /// Takes in an event of the frame.
    pub fn add_event(&mut self, event: Event) {
        self.digester.event(&event);
        match event {
            // The digester decides which frames keep their state.
            Event::State(_) => {}
            Event::Thumbnail(_) if !self.digester.is_on() => {}
            _ => self.events.push(event),
        }
    }

    /// Lets an event count in the checks without keeping it, which is all that a replay needs.
    pub fn digest_event(&mut self, event: &Event) {
        self.digester.event(event);
    }

    /// Takes in the frame's samples from the game's own mixer.
    pub fn add_samples(&mut self, rate: SampleRate, samples: &[f32]) {
        self.digester.samples(samples);
        if self.mixer_rate.replace(rate) != Some(rate) {
            self.events.push(Event::Mixer(rate));
        }
    }

    /// Adds the checks of a frame that the game has finished.
    pub fn end_frame(&mut self, frame: Frame) {
        self.digester.end_frame(frame, &mut self.events);
    }

    /// Adds the checks that a take's last frame has besides its own.
    pub fn end_take(&mut self) {
        self.digester.finish(&mut self.events);
    }

    /// What [`end_take`](Self::end_take) would add now.
    pub fn last_checks(&self) -> Vec<Event> {
        let mut checks = Vec::new();
        self.digester.clone().finish(&mut checks);
        checks
    }

    /// The events since the log was last drained.
    pub fn drain(&mut self) -> std::vec::Drain<'_, Event> {
        self.events.drain(..)
    }

    /// How far live play has fallen behind for good.
    pub fn slipped(&self) -> Duration {
        self.slipped
    }

    /// The ending of a run that is stopped after so many frames.
    pub fn ending(&self, frames: Frame) -> Ending {
        let mut ending = Ending::new(frames);
        ending.statistics.clone_from(&self.statistics.values);
        ending.slipped = Millis(self.slipped.as_millis().try_into().unwrap_or(u32::MAX));
        ending
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use retake_format::NamedValue;

    fn frame(
        log: &mut FrameLog,
        number: u64,
        reports: impl IntoIterator<Item = Report>,
    ) -> Vec<Event> {
        reports.into_iter().for_each(|report| log.add(report));
        log.end_frame(Frame(number));
        log.drain().collect()
    }

    #[test]
    fn the_state_is_kept_only_where_a_window_or_the_take_ends() {
        let mut log = FrameLog::new(2);
        let x = |value: u64| Event::State(NamedValue::new("x", value as i64));
        let frames = [0, 1, 2].map(|number| frame(&mut log, number, [Report::Event(x(number))]));
        assert!(matches!(frames[0][..], [Event::Trace(_)]));
        assert!(
            matches!(&frames[1][..], [Event::Trace(_), state, Event::Check(_)] if *state == x(1))
        );
        assert!(matches!(frames[2][..], [Event::Trace(_)]));
        log.end_take();
        assert!(matches!(log.drain().as_slice(), [state, Event::Check(_)] if *state == x(2)));
    }

    #[test]
    fn the_rate_of_a_mixer_is_logged_when_it_changes() {
        let mut log = FrameLog::new(0);
        let logged = [8000, 8000, 9000]
            .map(|rate| frame(&mut log, 0, [Report::Samples(SampleRate(rate), vec![0.5; 2])]));
        let mixer = |rate| vec![Event::Mixer(SampleRate(rate))];
        assert_eq!(logged, [mixer(8000), vec![], mixer(9000)]);
    }

    #[test]
    fn the_ending_has_the_last_of_each_statistic_and_all_time_that_slipped() {
        let mut log = FrameLog::new(0);
        for (name, value) in [("score", 1), ("lives", 3), ("score", 2)] {
            log.add(Report::Statistic(NamedValue::new(name, value)));
            log.add(Report::Slipped(1500));
        }
        let ending = log.ending(Frame(9));
        assert_eq!(ending.statistics, [NamedValue::new("score", 2), NamedValue::new("lives", 3)]);
        assert_eq!((ending.frames, ending.slipped), (Frame(9), Millis(4)));
    }
}

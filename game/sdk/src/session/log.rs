//! Turning a game's reports into a take with checks.

use crate::{Event, Frame, Millis, Name, NamedValue, SampleRate};
use retake_format::internal::Digester;
use retake_format::{Ending, Header, TakeError, TakeWriter};
use retake_wire::Report;
use std::collections::HashMap;
use std::io::{self, Write};
use std::time::Duration;

/// A take that is being written. It holds only the frames that ended.
pub struct Log<W> {
    take: TakeWriter<W>,
    digester: Digester,
    /// How many frames have ended.
    frames: Frame,
    /// The events of the frame that has not.
    events: Vec<Event>,
    mixer: Option<SampleRate>,
    statistics: Vec<NamedValue>,
    statistic_indices: HashMap<Name, usize>,
    slipped: Duration,
}

impl<W: Write> Log<W> {
    /// Writes the header.
    pub fn new(out: W, header: &Header) -> io::Result<Self> {
        Ok(Self {
            take: TakeWriter::new(out, header).map_err(into_io)?,
            digester: Digester::new(header.check_every),
            frames: Frame(0),
            events: Vec::new(),
            mixer: None,
            statistics: Vec::new(),
            statistic_indices: HashMap::new(),
            slipped: Duration::ZERO,
        })
    }

    /// Takes in a report.
    pub fn add(&mut self, report: Report) -> io::Result<()> {
        match report {
            Report::Event(event) => {
                self.digester.event(&event);
                if !matches!(event, Event::State(_)) {
                    self.events.push(event);
                }
            }
            Report::Samples(rate, samples) => {
                self.digester.samples(&samples);
                if self.mixer.replace(rate) != Some(rate) {
                    self.events.push(Event::Mixer(rate));
                }
            }
            Report::Statistic(statistic) => match self.statistic_indices.get(&statistic.name) {
                Some(&index) => self.statistics[index] = statistic,
                None => {
                    self.statistic_indices.insert(statistic.name.clone(), self.statistics.len());
                    self.statistics.push(statistic);
                }
            },
            Report::Slipped(micros) => {
                self.slipped = self.slipped.saturating_add(Duration::from_micros(micros));
            }
            Report::End => {
                self.digester.end_frame(self.frames, &mut self.events);
                self.write_events(self.frames)?;
                self.frames = self.frames.next();
            }
            _ => {}
        }
        Ok(())
    }

    /// Writes out all frames but the last, which gets more checks if the take ends there.
    pub fn flush(&mut self) -> io::Result<()> {
        self.last_frame().map_or(Ok(()), |last| self.take.flush_before(last)).map_err(into_io)
    }

    /// Ends the take, unless it has no frames.
    pub fn finish(mut self) -> io::Result<bool> {
        let Some(last) = self.last_frame() else { return Ok(false) };
        self.events.clear();
        self.digester.finish(&mut self.events);
        self.write_events(last)?;
        let mut ending = Ending::new(self.frames);
        ending.statistics = self.statistics;
        ending.slipped = Millis(self.slipped.as_millis().try_into().unwrap_or(u32::MAX));
        self.take.finish(&ending).map(|_| true).map_err(into_io)
    }

    fn last_frame(&self) -> Option<Frame> {
        self.frames.0.checked_sub(1).map(Frame)
    }

    fn write_events(&mut self, frame: Frame) -> io::Result<()> {
        self.events.drain(..).try_for_each(|event| self.take.write(frame, &event)).map_err(into_io)
    }
}

fn into_io(error: TakeError) -> io::Error {
    match error {
        TakeError::Io(error) => error,
        error => io::Error::other(error),
    }
}

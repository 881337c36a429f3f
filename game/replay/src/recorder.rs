//! From a game's reports to a take with checks.

use crate::{FrameLog, LogWriter};
use retake_format::{Event, Frame, Header};
use retake_wire::Report;
use std::io::{self, Write};

/// Records a game that runs in this process. The take holds only the frames that ended.
#[derive(Debug)]
pub struct Recorder<W> {
    log: FrameLog,
    writer: LogWriter<W>,
    /// How many frames have ended.
    frames: Frame,
}

impl<W: Write> Recorder<W> {
    /// Writes the header.
    pub fn new(out: W, header: &Header) -> io::Result<Self> {
        let writer = LogWriter::new(out, header)?;
        Ok(Self { log: FrameLog::new(header.check_every), writer, frames: Frame(0) })
    }

    /// Takes in a report.
    pub fn add(&mut self, report: Report) -> io::Result<()> {
        match report {
            Report::End => return self.end_frame(),
            report => self.log.add(report),
        }
        Ok(())
    }

    /// Takes in an event of the frame.
    pub fn add_event(&mut self, event: Event) {
        self.log.add_event(event);
    }

    /// Ends the frame.
    pub fn end_frame(&mut self) -> io::Result<()> {
        let frame = self.frames;
        self.frames = frame.next();
        self.log.end_frame(frame);
        self.writer.write(frame, self.log.drain())
    }

    /// Writes out all frames but the last, which gets more checks if the take ends there.
    pub fn flush(&mut self) -> io::Result<()> {
        if self.frames == Frame(0) { Ok(()) } else { self.writer.flush() }
    }

    /// Ends the take, or returns `false` if it has no frames.
    pub fn finish(mut self) -> io::Result<bool> {
        if self.frames == Frame(0) {
            return Ok(false);
        }
        // Those of a frame that never ended.
        self.log.drain();
        self.log.end_take();
        let ending = self.log.ending(self.frames);
        self.writer.finish(self.log.drain(), &ending).map(|_| true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use retake_format::{Marker, Rate, TakeReader};

    #[test]
    fn a_frame_that_never_ended_is_left_out() {
        let marker = |name: &str| Event::Marker(Marker { name: name.into() });
        let mut bytes = Vec::new();
        let mut recorder = Recorder::new(&mut bytes, &Header::new(Rate::default(), 0)).unwrap();
        for report in [Report::End, Report::Event(marker("in")), Report::End] {
            recorder.add(report).unwrap();
        }
        recorder.add_event(marker("out"));
        assert!(recorder.finish().unwrap());

        let mut take = TakeReader::new(bytes.as_slice()).unwrap();
        let events: Vec<_> = take.by_ref().map(Result::unwrap).collect();
        assert_eq!((events, take.frames()), (vec![(Frame(1), marker("in"))], Frame(2)));
    }
}

//! Writing a take a frame at a time.

use retake_format::{Ending, Event, Frame, Header, Rate, TakeError, TakeWriter};
use std::io::{self, Write};
use std::time::{Duration, Instant};

/// A take that is being written. Its latest frame never counts as whole before the take ends,
/// since that frame may yet get the last checks.
#[derive(Debug)]
pub struct LogWriter<W> {
    take: TakeWriter<W>,
    rate: Rate,
    latest: Frame,
    /// The frames before this one have been written out.
    flushed: Frame,
    flushed_at: Instant,
}

impl<W: Write> LogWriter<W> {
    /// Writes the header.
    pub fn new(out: W, header: &Header) -> io::Result<Self> {
        let take = TakeWriter::new(out, header).map_err(into_io)?;
        let (latest, flushed) = Default::default();
        Ok(Self { take, rate: header.rate, latest, flushed, flushed_at: Instant::now() })
    }

    /// Adds events to a frame.
    pub fn write(
        &mut self,
        frame: Frame,
        events: impl IntoIterator<Item = Event>,
    ) -> io::Result<()> {
        self.latest = frame;
        events.into_iter().try_for_each(|event| self.take.write(frame, &event)).map_err(into_io)
    }

    /// Writes out the whole frames.
    pub fn flush(&mut self) -> io::Result<()> {
        (self.flushed, self.flushed_at) = (self.latest, Instant::now());
        self.take.flush_before(self.latest).map_err(into_io)
    }

    /// Flushes if a whole frame has waited for `interval`, in the game's time or in real time.
    /// Returns whether it did.
    pub fn flush_if_due(&mut self, interval: Duration) -> io::Result<bool> {
        let waiting = Frame(self.latest.0 - self.flushed.0);
        let is_due = waiting > Frame(0)
            && (waiting >= self.rate.frame_at(interval) || self.flushed_at.elapsed() >= interval);
        if is_due { self.flush().map(|()| true) } else { Ok(false) }
    }

    /// Adds the last checks to the latest frame, and ends the take.
    pub fn finish(
        mut self,
        checks: impl IntoIterator<Item = Event>,
        ending: &Ending,
    ) -> io::Result<W> {
        self.write(self.latest, checks)?;
        self.take.finish(ending).map_err(into_io)
    }
}

/// A failure of the file stays itself, so that a closed pipe is known for one.
fn into_io(error: TakeError) -> io::Error {
    match error {
        TakeError::Io(error) => error,
        error => io::Error::other(error),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use retake_format::Summary;
    use std::io::Cursor;

    #[test]
    fn frames_are_flushed_by_the_games_clock_and_never_the_latest() {
        let mut bytes = Vec::new();
        let hour = Duration::from_secs(3600);
        let header = Header::new(Rate::new(1, 900).unwrap(), 0);
        let mut writer = LogWriter::new(&mut bytes, &header).unwrap();
        let flushed_at: Vec<_> = (0..10)
            .filter(|&frame| {
                writer.write(Frame(frame), []).unwrap();
                writer.flush_if_due(hour).unwrap()
            })
            .collect();
        assert_eq!(flushed_at, [4, 8]);
        assert!(writer.flush_if_due(Duration::ZERO).unwrap());
        assert!(!writer.flush_if_due(Duration::ZERO).unwrap());
        assert_eq!(Summary::read(Cursor::new(bytes)).unwrap().frames, Frame(9));
    }
}

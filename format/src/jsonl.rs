//! A take as JSON Lines: its header, a line for each event, and its ending.

use crate::{Ending, Event, Frame, Header, TakeError, TakeReader, TakeWriter};
use serde::{Deserialize, Serialize};
use std::io::{self, BufRead, Read, Write};

/// Room for the longest event, as an array of numbers.
const MAX_LINE_BYTES: u64 = 300 << 20;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Bookend {
    Header(Header),
    Ending(Ending),
    /// The take was cut short after so many frames.
    Cut(Frame),
}

#[derive(Serialize, Deserialize)]
struct EventLine {
    frame: Frame,
    #[serde(flatten)]
    event: Event,
}

/// Enough of a line to tell which of the two it is.
#[derive(Deserialize)]
struct AnyLine {
    frame: Option<Frame>,
}

/// Why lines do not make a take.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// A line is wrong.
    #[error("line {line}: {cause}")]
    #[non_exhaustive]
    Line {
        /// Which, from 1.
        line: u64,
        /// What is wrong with it.
        cause: String,
    },
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Writes the rest of a take as lines.
pub fn dump(take: &mut TakeReader<impl Read>, mut out: impl Write) -> Result<(), TakeError> {
    write_line(&mut out, &Bookend::Header(take.header().clone()))?;
    for event in &mut *take {
        let (frame, event) = event?;
        write_line(&mut out, &EventLine { frame, event })?;
    }
    let last = take.ending().cloned().map_or(Bookend::Cut(take.frames()), Bookend::Ending);
    Ok(write_line(&mut out, &last)?)
}

fn write_line(out: &mut impl Write, line: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, line)?;
    out.write_all(b"\n")
}

/// Makes a take of the lines that [`dump`] wrote, and gives back what it was written to.
pub fn load<W: Write>(from: impl BufRead, out: W) -> Result<W, LoadError> {
    let mut lines = Lines { from, text: String::new(), number: 0 };
    let Some(Line::Bookend(Bookend::Header(header))) = lines.next()? else {
        return Err(lines.wrong("a dump starts with its header"));
    };
    let mut take = TakeWriter::new(out, &header).map_err(|error| lines.refused(error))?;
    let out = loop {
        match lines.next()? {
            Some(Line::Event(EventLine { frame, event })) => {
                take.write(frame, &event).map_err(|error| lines.refused(error))?;
            }
            Some(Line::Bookend(Bookend::Ending(ending))) => break take.finish(&ending),
            Some(Line::Bookend(Bookend::Cut(frames))) => break take.cut(frames),
            Some(Line::Bookend(Bookend::Header(_))) => return Err(lines.wrong("a second header")),
            None => return Err(lines.wrong("the dump stops before its `ending` line")),
        }
    };
    let out = out.map_err(|error| lines.refused(error))?;
    match lines.next()? {
        None => Ok(out),
        Some(_) => Err(lines.wrong("nothing may follow the ending")),
    }
}

enum Line {
    Bookend(Bookend),
    Event(EventLine),
}

struct Lines<R> {
    from: R,
    text: String,
    number: u64,
}

impl<R: BufRead> Lines<R> {
    /// The next line that is not blank.
    fn next(&mut self) -> Result<Option<Line>, LoadError> {
        self.text.clear();
        while self.text.trim().is_empty() {
            self.text.clear();
            self.number += 1;
            match (&mut self.from).take(MAX_LINE_BYTES).read_line(&mut self.text) {
                Ok(0) => return Ok(None),
                Ok(length) if (length as u64) < MAX_LINE_BYTES => {}
                Ok(_) => return Err(self.wrong("it is over the limit of 300 MiB")),
                Err(error) => return Err(self.wrong(error)),
            }
        }
        let line = serde_json::from_str(&self.text).and_then(|AnyLine { frame }| match frame {
            Some(_) => serde_json::from_str(&self.text).map(Line::Event),
            None => serde_json::from_str(&self.text).map(Line::Bookend),
        });
        line.map(Some).map_err(|error| self.wrong(error.to_string().replace(" line 1 ", " ")))
    }

    fn wrong(&self, cause: impl ToString) -> LoadError {
        LoadError::Line { line: self.number, cause: cause.to_string() }
    }

    fn refused(&self, error: TakeError) -> LoadError {
        match error {
            TakeError::Io(error) => error.into(),
            refusal => self.wrong(refusal),
        }
    }
}

//! Takes on disk, and what can be read from them with no simulation.

use crate::{Error, Event, Frame, Name, NamedValue, Rate, Result, Value, in_file};
use retake_format::{Summary, TakeError, TakeReader};
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

/// The most that a take may unpack to, in bytes of memory summed over its events. A few kilobytes
/// from a stranger could otherwise keep the game busy for hours.
const MAX_UNPACKED_BYTES: usize = 2 << 30;

/// The most that its logged values may take, since those stay in memory.
const MAX_VALUE_BYTES: usize = 256 << 20;

/// A take: where it is, and what it says of itself.
#[derive(Clone, Debug)]
pub struct Take {
    path: PathBuf,
    pub(crate) summary: Summary,
}

/// What a game [logged](crate::Step::log) in a take.
#[derive(Clone, Debug, Default)]
pub struct Values(HashMap<Name, Vec<(Frame, Value)>>);

/// A take's events, in order.
#[derive(Debug)]
pub struct Events {
    path: PathBuf,
    reader: TakeReader<BufReader<File>>,
    unpacked: usize,
}

impl Take {
    /// Reads a take's header and statistics, without decoding its events. It may be of any game.
    ///
    /// # Errors
    ///
    /// If the file cannot be read or is no take.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let summary = Summary::read(open_file(path)?).map_err(|error| explain(error, path))?;
        Ok(Self { path: path.to_owned(), summary })
    }

    /// Opens the `.take` files in a folder, in order of name, and leaves out those that do not
    /// open. A folder that does not exist has none.
    ///
    /// # Errors
    ///
    /// If the folder cannot be read.
    pub fn list(folder: impl AsRef<Path>) -> Result<Vec<Self>> {
        let folder = folder.as_ref();
        let entries = match fs::read_dir(folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.map_err(in_file(folder))?,
        };
        let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("take")));
        paths.sort();
        Ok(paths.iter().filter_map(|path| Self::open(path).ok()).collect())
    }

    /// Its file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The name of the game that it is of.
    pub fn game(&self) -> &str {
        &self.summary.header.game.name
    }

    /// The version of that game.
    pub fn version(&self) -> &str {
        &self.summary.header.game.version
    }

    /// Its frames a second.
    pub fn rate(&self) -> Rate {
        self.summary.header.rate
    }

    /// How many frames can be watched. One in which the game crashed cannot.
    pub fn frames(&self) -> Frame {
        let failed = self.summary.ending.as_ref().is_some_and(|ending| ending.exit.is_failure());
        Frame(self.summary.frames.0.saturating_sub(failed.into()))
    }

    /// Whether it has its ending. One that was cut short can be watched, but has no statistics.
    pub fn is_complete(&self) -> bool {
        self.summary.ending.is_some()
    }

    /// The last value of each of the game's statistics, as the take claims them.
    pub fn statistics(&self) -> &[NamedValue] {
        self.summary.ending.as_ref().map_or(&[], |ending| &ending.statistics)
    }

    /// One of them.
    pub fn statistic(&self, name: &str) -> Option<&Value> {
        self.statistics().iter().find(|found| *found.name == *name).map(|found| &found.value)
    }

    /// Reads the logged values. This works for any version of the game, so a ghost outlives a
    /// change of physics.
    ///
    /// # Errors
    ///
    /// If the take is damaged, or its values would take over 256 MiB.
    pub fn values(&self) -> Result<Values> {
        let (mut values, mut bytes) = (Values::default(), 0);
        for event in self.events()? {
            let (frame, event) = event?;
            let weight = weight(&event);
            if let Event::Value(NamedValue { name, value }) = event {
                bytes += weight;
                if bytes > MAX_VALUE_BYTES {
                    return Err(Error::Unreadable("its values are over 256 MiB".into()));
                }
                values.0.entry(name).or_default().push((frame, value));
            }
        }
        Ok(values)
    }

    pub(crate) fn events(&self) -> Result<Events> {
        let path = self.path.clone();
        let reader = TakeReader::new(open_file(&path)?).map_err(|error| explain(error, &path))?;
        if *reader.header() != self.summary.header {
            return Err(Error::Unreadable("its file has changed".into()));
        }
        Ok(Events { path, reader, unpacked: 0 })
    }
}

impl Values {
    /// The value that held after a frame, unless none had been logged by then.
    pub fn get(&self, name: &str, frame: Frame) -> Option<&Value> {
        let changes = self.changes(name);
        changes[..changes.partition_point(|(at, _)| *at <= frame)].last().map(|(_, value)| value)
    }

    /// Each new value of a name, in order, with its frame.
    pub fn changes(&self, name: &str) -> &[(Frame, Value)] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }
}

impl Iterator for Events {
    type Item = Result<(Frame, Event)>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = self.reader.next()?.map_err(|error| explain(error, &self.path));
        Some(next.and_then(|(frame, event)| {
            self.unpacked += weight(&event);
            if self.unpacked > MAX_UNPACKED_BYTES {
                return Err(Error::Unreadable("it unpacks to over 2 GiB".into()));
            }
            Ok((frame, event))
        }))
    }
}

/// About how much memory an event takes.
pub fn weight(event: &Event) -> usize {
    let of_value = |NamedValue { name, value }: &NamedValue| {
        name.len() + if let Value::Text(text) = value { text.len() } else { 0 }
    };
    size_of::<Event>()
        + match event {
            Event::Start(snapshot) | Event::Snapshot(snapshot) => snapshot.bytes.len(),
            Event::File(part) => part.path.len() + part.bytes.len(),
            Event::Tweak(value) | Event::Value(value) | Event::State(value) => of_value(value),
            Event::Action(action) => {
                let arguments = action.arguments.iter();
                action.verb.len()
                    + arguments.map(|it| size_of_val(it) + of_value(it)).sum::<usize>()
            }
            Event::Button(button) => button.name.len(),
            Event::Axis(axis) => axis.name.len(),
            Event::Marker(marker) => marker.name.len(),
            Event::Text(typed) => typed.text.len(),
            Event::SoundStart(start) => start.name.len() + start.bus.len(),
            _ => 0,
        }
}

/// Opening a pipe or a device could wait for ever.
fn open_file(path: &Path) -> Result<BufReader<File>> {
    if !fs::metadata(path).map_err(in_file(path))?.is_file() {
        return Err(explain(TakeError::NotATake, path));
    }
    File::open(path).map(BufReader::new).map_err(in_file(path))
}

fn explain(error: TakeError, path: &Path) -> Error {
    match error {
        TakeError::Io(cause) => in_file(path)(cause),
        error => Error::Unreadable(error.to_string()),
    }
}

//! A take that has been read through once, and can be read again.

use crate::Home;
use anyhow::{Context, Result, ensure};
use retake_format::{Ending, Event, Frame, Header, SampleRate, TakeReader};
use retake_shell::{Markers, copy_take, input_name, is_standard_stream};
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// A take on disk. Opening it checks all of it, so that damage shows before a long render.
#[derive(Debug)]
pub struct Take {
    name: String,
    path: PathBuf,
    /// A copy of a take that came through a pipe.
    _copy: Option<TempPath>,
    header: Header,
    frames: Frame,
    ending: Option<Ending>,
    home: Home,
    markers: Markers,
    snapshots: Vec<Frame>,
    mixer_rates: Vec<SampleRate>,
    has_sound_events: bool,
}

impl Take {
    /// Opens a file or, for `-`, stdin.
    pub fn open(path: &Path) -> Result<Self> {
        let name = input_name(path);
        let is_pipe = is_standard_stream(path) || !path.is_file();
        let copy = is_pipe.then(|| copy_take(path)).transpose()?;
        Self::scan(name.clone(), copy.as_deref().unwrap_or(path).to_owned(), copy).context(name)
    }

    fn scan(name: String, path: PathBuf, copy: Option<TempPath>) -> Result<Self> {
        let mut reader = read(&path)?;
        let mut take = Self {
            name,
            path,
            _copy: copy,
            header: reader.header().clone(),
            frames: Frame(0),
            ending: None,
            home: Home::default(),
            markers: Markers::default(),
            snapshots: Vec::new(),
            mixer_rates: Vec::new(),
            has_sound_events: false,
        };
        for event in &mut reader {
            match event? {
                (_, Event::File(part)) => take.home.add(part)?,
                (frame, Event::Marker(it)) => take.markers.add(it.name, frame),
                (frame, Event::Snapshot(_)) => take.snapshots.push(frame),
                (_, Event::Mixer(rate)) => take.mixer_rates.push(rate),
                (_, event) => take.has_sound_events |= event.is_sound(),
            }
        }
        (take.frames, take.ending) = (reader.frames(), reader.ending().cloned());
        Ok(take)
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A file that holds it, for as long as this lives.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The header.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// How many frames it holds whole.
    pub fn frames(&self) -> Frame {
        self.frames
    }

    /// How the run ended, unless the take was cut short.
    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    /// Its markers.
    pub fn markers(&self) -> &Markers {
        &self.markers
    }

    /// The rates at which the game's own mixer ran, in turn.
    pub fn mixer_rates(&self) -> &[SampleRate] {
        &self.mixer_rates
    }

    /// Whether `mix` has anything to render.
    pub fn has_sound_events(&self) -> bool {
        self.has_sound_events
    }

    /// Its stored files, if this user recorded them or says to `trust` them.
    pub fn home(&self, trust: bool) -> Result<&Home> {
        ensure!(
            trust || self.home.is_trusted(),
            "{} stores files for the game's home, which the game might run, and you did not record \
             them: see `retake info`, then add --trust",
            self.name
        );
        Ok(&self.home)
    }

    /// Its events, from the start.
    pub fn events(&self) -> Result<impl Iterator<Item = Result<(Frame, Event)>> + use<>> {
        let name = self.name.clone();
        let reader = read(&self.path).with_context(|| name.clone())?;
        Ok(reader.map(move |event| event.with_context(|| name.clone())))
    }

    /// The last snapshot that is no later than a frame.
    pub(crate) fn snapshot_before(&self, frame: Frame) -> Option<Frame> {
        self.snapshots.iter().copied().rfind(|&at| at <= frame && at < self.frames)
    }
}

fn read(path: &Path) -> Result<TakeReader<BufReader<File>>> {
    Ok(TakeReader::new(BufReader::new(File::open(path)?))?)
}

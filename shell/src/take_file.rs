//! A take that has been read through once, and can be read again.

use crate::{Markers, Remarks, ScratchFolder, copy_take, flaw, input_name, is_standard_stream};
use anyhow::{Context, Result};
use retake_format::{Aspect, Ending, Event, Frame, Header, SampleRate, Size, TakeReader};
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

/// A take on disk. Opening it reads all of it, so that any damage is known, and it ends there.
#[derive(Debug)]
pub struct TakeFile {
    name: String,
    path: PathBuf,
    file: Arc<Mutex<File>>,
    /// A copy of a take that came through a pipe.
    copy: Option<(ScratchFolder, PathBuf)>,
    header: Header,
    frames: Frame,
    ending: Option<Ending>,
    is_damaged: bool,
    flaw: Option<String>,
    contents: Contents,
}

/// What the events showed.
#[derive(Debug, Default)]
struct Contents {
    file_parts: usize,
    markers: Markers,
    snapshots: Vec<Frame>,
    mixer_rates: Vec<SampleRate>,
    has_sound_events: bool,
    checked: BTreeSet<Aspect>,
    remarks: Remarks,
}

impl TakeFile {
    /// Opens a file or, for `-`, stdin.
    pub fn open(path: &Path) -> Result<Self> {
        let is_pipe = is_standard_stream(path) || !path.is_file();
        let copy = is_pipe.then(|| copy_take(path)).transpose()?;
        let file = File::open(copy.as_ref().map_or(path, |(_, copy)| copy))
            .with_context(|| input_name(path))?;
        Ok(Self { copy, ..Self::scan(path, file, |_, _| {})? })
    }

    /// Reads a file that has what came from `path`, and shows `visit` each event on the way.
    pub fn scan(path: &Path, file: File, mut visit: impl FnMut(Frame, &Event)) -> Result<Self> {
        let (name, file) = (input_name(path), Arc::new(Mutex::new(file)));
        let mut reader = read(&file).with_context(|| name.clone())?;
        let mut contents = Contents::default();
        for event in &mut reader {
            let (frame, event) = event.with_context(|| name.clone())?;
            visit(frame, &event);
            contents.add(frame, event);
        }
        contents.remarks.resize(reader.frames(), None);
        Ok(Self {
            name,
            path: path.to_owned(),
            file,
            copy: None,
            header: reader.header().clone(),
            frames: reader.frames(),
            ending: reader.ending().cloned(),
            is_damaged: reader.damage().is_some(),
            flaw: flaw(&reader),
            contents,
        })
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where it came from or, if it was [opened](Self::open) from a pipe, a copy that lasts as
    /// long as this does.
    pub fn path(&self) -> &Path {
        self.copy.as_ref().map_or(&self.path, |(_, copy)| copy)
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

    /// Whether it ends at damage, or at a cut in the middle of a chunk.
    pub fn is_damaged(&self) -> bool {
        self.is_damaged
    }

    /// A sentence on where it stops being good, if it does.
    pub fn flaw(&self) -> Option<String> {
        self.flaw.as_ref().map(|flaw| format!("{} {flaw}", self.name))
    }

    /// How many of its events are parts of files for the game's home.
    pub fn file_parts(&self) -> usize {
        self.contents.file_parts
    }

    /// Its markers.
    pub fn markers(&self) -> &Markers {
        &self.contents.markers
    }

    /// The frame of a number, a time or a marker. See [`Markers::locate`].
    pub fn locate(&self, place: &str, after: Option<Frame>) -> Result<Frame> {
        self.markers().locate(place, after, self.header.rate, &self.name)
    }

    /// The size of a hooked game's main window, if the take says.
    pub fn main_window(&self) -> Option<Size> {
        self.remarks().main_window(self.header.rate).filter(|_| self.header.hook.is_some())
    }

    /// The rates at which the game's own mixer ran, in turn.
    pub fn mixer_rates(&self) -> &[SampleRate] {
        &self.contents.mixer_rates
    }

    /// What the hook has noted in it.
    pub fn remarks(&self) -> &Remarks {
        &self.contents.remarks
    }

    /// Whether `mix` has anything to render.
    pub fn has_sound_events(&self) -> bool {
        self.contents.has_sound_events
    }

    /// Whether it has any check of an aspect of its frames. Statistics count as state.
    pub fn has_checks_of(&self, aspect: Aspect) -> bool {
        let has_statistics = self.ending.as_ref().is_some_and(|it| !it.statistics.is_empty());
        self.contents.checked.contains(&aspect) || (aspect == Aspect::State && has_statistics)
    }

    /// The last snapshot that is no later than a frame.
    pub fn snapshot_before(&self, frame: Frame) -> Option<Frame> {
        self.contents.snapshots.iter().copied().rfind(|&at| at <= frame && at < self.frames)
    }

    /// Its events, from the start.
    pub fn events(&self) -> Result<impl Iterator<Item = Result<(Frame, Event)>> + use<>> {
        let name = self.name.clone();
        let reader = read(&self.file).with_context(|| name.clone())?;
        Ok(reader.map(move |event| event.with_context(|| name.clone())))
    }
}

impl Contents {
    fn add(&mut self, frame: Frame, event: Event) {
        match event {
            Event::File(_) => self.file_parts += 1,
            Event::Marker(marker) => self.markers.add(marker.name, frame),
            Event::Snapshot(_) => self.snapshots.push(frame),
            Event::Check(check) => _ = self.checked.insert(check.aspect),
            Event::Thumbnail(_) => _ = self.checked.insert(Aspect::Picture),
            Event::Value(value) => self.remarks.add(frame, value),
            Event::Mixer(rate) => self.mixer_rates.push(rate),
            event => self.has_sound_events |= event.is_sound(),
        }
    }
}

fn read(file: &Arc<Mutex<File>>) -> Result<TakeReader<BufReader<Cursor>>> {
    Ok(TakeReader::new(BufReader::new(Cursor { file: file.clone(), position: 0 }))?.up_to_damage())
}

/// One of several readers of an open file, each at its own place. The file's name may be gone, or
/// may have come to mean another.
struct Cursor {
    file: Arc<Mutex<File>>,
    position: u64,
}

impl Read for Cursor {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.position))?;
        file.read(bytes).inspect(|&count| self.position += count as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use retake_format::{Marker, Rate, TakeWriter};

    #[test]
    fn a_take_is_read_again_by_several_readers_at_once() {
        let header = Header::new(Rate::default(), 0);
        let mut writer = TakeWriter::new(tempfile::tempfile().unwrap(), &header).unwrap();
        for frame in (0..2000).map(Frame) {
            writer.write(frame, &Event::Marker(Marker { name: "lap".into() })).unwrap();
            writer.flush_before(frame).unwrap();
        }
        let file = writer.finish(&Ending::new(Frame(2000))).unwrap();

        let mut visited = 0;
        let take = TakeFile::scan(Path::new("-"), file, |_, _| visited += 1).unwrap();
        assert_eq!((take.name(), take.frames(), visited), ("stdin", Frame(2000), 2000));
        let pairs = take.events().unwrap().zip(take.events().unwrap());
        let frames = pairs.map(|(one, other)| [one.unwrap().0.0, other.unwrap().0.0]);
        assert!(frames.eq((0..2000).map(|frame| [frame; 2])));
    }
}

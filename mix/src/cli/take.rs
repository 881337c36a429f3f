//! Reading a take's events, as often as need be.

use anyhow::{Context, Result};
use retake_format::{Event, Frame, Rate, TakeReader};
use retake_shell::Markers;
use std::fs::File;
use std::io::{BufReader, Seek};

/// A take, and what one pass over it showed.
pub(super) struct Take {
    file: File,
    pub rate: Rate,
    pub frames: Frame,
    pub is_complete: bool,
    pub has_own_mixer: bool,
    /// Then its own mixer plays its sound events, and adds little to them.
    pub is_hooked: bool,
    pub markers: Markers,
}

impl Take {
    /// Shows `visit` each event on the way.
    pub fn scan(file: File, mut visit: impl FnMut(Frame, &Event)) -> Result<Self> {
        let (mut markers, mut has_own_mixer) = (Markers::default(), false);
        let mut reader = read(&file)?;
        for entry in &mut reader {
            match entry? {
                (frame, Event::Marker(marker)) => markers.add(marker.name, frame),
                (_, Event::Mixer(_)) => has_own_mixer = true,
                (frame, event) => visit(frame, &event),
            }
        }
        let (rate, frames) = (reader.header().rate, reader.frames());
        let is_complete = reader.ending().is_some();
        let is_hooked = reader.header().hook.is_some();
        Ok(Self { file, rate, frames, is_complete, has_own_mixer, is_hooked, markers })
    }

    pub fn events(&self) -> Result<TakeReader<BufReader<&File>>> {
        read(&self.file)
    }
}

fn read(mut file: &File) -> Result<TakeReader<BufReader<&File>>> {
    file.rewind().context("cannot read it")?;
    Ok(TakeReader::new(BufReader::new(file))?)
}

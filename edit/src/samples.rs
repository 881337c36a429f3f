//! Sound that waits in a file: little-endian floats, left and right in turn.

use anyhow::{Context, Result};
use retake_format::{Frame, Rate, SampleRate};
use std::fs::File;
use std::io::{BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

pub struct SampleWriter {
    file: BufWriter<File>,
    path: PathBuf,
}

pub struct SampleReader {
    file: BufReader<File>,
    pub rate: SampleRate,
}

impl SampleWriter {
    pub fn create(path: &Path) -> Result<Self> {
        let file = File::create(path).with_context(|| cannot_write(path))?;
        Ok(Self { file: BufWriter::new(file), path: path.to_owned() })
    }

    pub fn write(&mut self, samples: &[f32]) -> Result<()> {
        let bytes: Vec<_> = samples.iter().flat_map(|sample| sample.to_le_bytes()).collect();
        self.file.write_all(&bytes).with_context(|| cannot_write(&self.path))
    }

    pub fn finish(mut self) -> Result<()> {
        self.file.flush().with_context(|| cannot_write(&self.path))
    }
}

impl SampleReader {
    pub fn open(path: &Path, rate: SampleRate) -> Result<Self> {
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self { file: BufReader::new(file), rate })
    }

    /// The next `length` samples of each channel, or as many as are left.
    pub fn read(&mut self, length: usize) -> Result<Vec<f32>> {
        let mut bytes = Vec::with_capacity(length * 8);
        self.file.by_ref().take(length as u64 * 8).read_to_end(&mut bytes)?;
        Ok(bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect())
    }

    /// As many of the next samples as a frame of the output has. Where frames are no whole number
    /// of samples, a shot may round to one less than its place. Its last is then repeated, since a
    /// zero would click.
    pub fn read_frame(&mut self, frame: Frame, fps: Rate) -> Result<Vec<f32>> {
        let length = samples_in(frame, fps, self.rate);
        let mut samples = self.read(length)?;
        let last = samples.last_chunk().copied().unwrap_or([0.0; 2]);
        samples.extend(last);
        samples.resize(length * 2, 0.0);
        Ok(samples)
    }

    /// Gives `receive` all that is left, a second at a time.
    pub fn read_rest(&mut self, mut receive: impl FnMut(Vec<f32>) -> Result<()>) -> Result<()> {
        loop {
            match self.read(self.rate.0 as usize)? {
                samples if samples.is_empty() => return Ok(()),
                samples => receive(samples)?,
            }
        }
    }
}

/// How many samples of each channel a frame has.
pub fn samples_in(frame: Frame, fps: Rate, rate: SampleRate) -> usize {
    (fps.sample_of(frame.next(), rate).0 - fps.sample_of(frame, rate).0) as usize
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

//! A shot of a take as the cache keeps it, with no loss and with no caption or fade.
//!
//! Its pictures are PNGs in one file, each after its length. A length of 0 repeats the last.

use crate::samples::{SampleWriter, cannot_write};
use anyhow::{Context, Result};
use image::RgbaImage;
use retake_format::Size;
use retake_format::stream::StreamHeader;
use retake_frames::FrameWriter;
use retake_play::outputs::encode_png;
use std::fs::File;
use std::io::{BufReader, Cursor, Read, Write};
use std::path::{Path, PathBuf};

const PICTURES: &str = "pictures";
const SOUND: &str = "sound";

pub struct ClipWriter {
    pictures: File,
    path: PathBuf,
    sound: Option<SampleWriter>,
    size: Size,
    last: Vec<u8>,
}

pub struct ClipReader {
    pictures: BufReader<File>,
    folder: PathBuf,
}

/// Where the sound of the clip in a folder is, if it has any.
pub fn sound_in(folder: &Path) -> Option<PathBuf> {
    Some(folder.join(SOUND)).filter(|file| file.exists())
}

impl ClipWriter {
    pub fn create(folder: &Path, header: &StreamHeader) -> Result<Self> {
        let path = folder.join(PICTURES);
        Ok(Self {
            pictures: File::create(&path).with_context(|| cannot_write(&path))?,
            path,
            sound: header.sound.map(|_| SampleWriter::create(&folder.join(SOUND))).transpose()?,
            size: header.size,
            last: Vec::new(),
        })
    }
}

impl FrameWriter for ClipWriter {
    fn picture(&mut self, rgba: &[u8]) -> Result<()> {
        let mut png = Vec::new();
        if rgba != self.last {
            png = encode_png(rgba, self.size)?;
            rgba.clone_into(&mut self.last);
        }
        let written = self.pictures.write_all(&(png.len() as u64).to_le_bytes());
        written
            .and_then(|()| self.pictures.write_all(&png))
            .with_context(|| cannot_write(&self.path))
    }

    fn samples(&mut self, samples: &[f32]) -> Result<()> {
        self.sound.as_mut().map_or(Ok(()), |sound| sound.write(samples))
    }

    fn finish(self) -> Result<()> {
        self.sound.map_or(Ok(()), SampleWriter::finish)
    }
}

impl ClipReader {
    pub fn open(folder: &Path) -> Result<Self> {
        let file = File::open(folder.join(PICTURES)).with_context(|| damaged(folder))?;
        Ok(Self { pictures: BufReader::new(file), folder: folder.to_owned() })
    }

    /// The next picture, unless it is the same as the last.
    pub fn read(&mut self) -> Result<Option<RgbaImage>> {
        self.decode().with_context(|| damaged(&self.folder))
    }

    fn decode(&mut self) -> Result<Option<RgbaImage>> {
        let (mut length, mut png) = ([0; 8], Vec::new());
        self.pictures.read_exact(&mut length)?;
        if length == [0; 8] {
            return Ok(None);
        }
        self.pictures.by_ref().take(u64::from_le_bytes(length)).read_to_end(&mut png)?;
        let mut reader = image::ImageReader::with_format(Cursor::new(png), image::ImageFormat::Png);
        reader.no_limits();
        Ok(Some(reader.decode()?.into_rgba8()))
    }
}

fn damaged(folder: &Path) -> String {
    format!("a shot in the cache cannot be read: remove {}", folder.display())
}

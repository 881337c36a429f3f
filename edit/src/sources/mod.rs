//! The files that shots come from. Their contents tell their kinds, and not their names.

mod probe;
mod still;
mod video;

pub use video::VideoReader;

use anyhow::{Context, Result, ensure};
use retake_ffmpeg::Ffmpeg;
use retake_format::{Rate, is_take};
use retake_shell::TakeFile;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use still::Still;
use video::Video;

/// Enough of a file's start to tell a take or a still.
const SIGNATURE_BYTES: u64 = 16;

pub enum Source {
    Take(Box<TakeFile>),
    Video(Video),
    Still(Still),
}

impl Source {
    pub fn open(path: &Path, ffmpeg: &Ffmpeg) -> Result<Self> {
        let name = path.display();
        ensure!(path.is_file(), "{name} is not a file");
        let mut start = Vec::new();
        let read = File::open(path).and_then(|it| it.take(SIGNATURE_BYTES).read_to_end(&mut start));
        read.with_context(|| format!("cannot read {name}"))?;
        if is_take(&start) {
            TakeFile::open(path).map(|take| Self::Take(Box::new(take)))
        } else if still::is_still(&start) {
            Still::open(path).map(Self::Still)
        } else {
            probe::video(path, ffmpeg).map(Self::Video)
        }
    }

    /// The source that gives a list its size and rate, and its index: the first take, or else the
    /// first video, or else the first still.
    pub fn leader<'a>(sources: impl Iterator<Item = &'a Self>) -> Option<(usize, &'a Self)> {
        sources.enumerate().min_by_key(|(_, source)| match source {
            Self::Take(_) => 0,
            Self::Video(_) => 1,
            Self::Still(_) => 2,
        })
    }

    pub fn rate(&self) -> Option<Rate> {
        match self {
            Self::Take(take) => Some(take.header().rate),
            Self::Video(video) => Some(video.rate),
            Self::Still(_) => None,
        }
    }
}

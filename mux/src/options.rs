//! What a caller may choose about a video.

use crate::encoding::preset_for;
use crate::h264::H264Encoder;
use crate::{CancelToken, Error, Preset};
use anyhow::Context;
use retake_ffmpeg::Ffmpeg;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// How to make a video. The default suits the output's extension, and finds ffmpeg on the `PATH`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// How to encode it.
    pub preset: Option<Preset>,
    /// The ffmpeg program, for a game that brings its own.
    pub ffmpeg: Option<PathBuf>,
    /// A file whose sound replaces the samples that are given.
    pub audio: Option<PathBuf>,
    /// A track to lay under the sound.
    pub music: Option<Music>,
    /// More output options for ffmpeg. They come after the preset's, and so overrule them.
    pub ffmpeg_args: Vec<OsString>,
    /// Keep a clone of this to end any wait for ffmpeg with an error, from another thread.
    pub cancel: CancelToken,
}

impl Options {
    /// The preset that `output` would get. Ask before you start on work that a refusal would waste.
    ///
    /// # Errors
    ///
    /// If the preset does not go in such a file, or there is no ffmpeg that can encode it.
    #[doc(hidden)]
    pub fn check(&self, output: &Path) -> Result<Preset, Error> {
        let check = || {
            let preset = preset_for(output, self)?;
            H264Encoder::choose(&self.find_ffmpeg()?, preset, &self.ffmpeg_args)?;
            Ok(preset)
        };
        check().map_err(Error)
    }

    pub(crate) fn find_ffmpeg(&self) -> anyhow::Result<Ffmpeg> {
        Ffmpeg::find(self.ffmpeg.as_deref(), self.cancel.clone()).context("cannot make a video")
    }
}

/// A track that plays under a video's sound, from its start.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Music {
    /// Any file with sound that ffmpeg reads.
    pub file: PathBuf,
    /// Linear: 1 leaves it as it is.
    pub gain: f32,
    /// How long before the video's end it starts to fade, up to [`Music::MAX_FADE_OUT`].
    pub fade_out: Duration,
}

impl Music {
    /// The longest fade.
    pub const MAX_FADE_OUT: Duration = Duration::from_secs(60);

    /// A file at its own level, with a fade of two seconds.
    pub fn new(file: impl Into<PathBuf>) -> Self {
        Self { file: file.into(), gain: 1.0, fade_out: Duration::from_secs(2) }
    }
}

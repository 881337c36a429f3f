//! What a video is to be like.

use retake_sdk::{Name, Size};
use std::ffi::OsString;
use std::path::PathBuf;

/// What a video is to be like. It has the take's own rate.
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(crate) size: Size,
    pub(crate) ffmpeg: Option<PathBuf>,
    pub(crate) ffmpeg_args: Vec<OsString>,
    pub(crate) choices: Vec<(Name, String)>,
}

impl Options {
    /// A video of this size, which the game must draw at.
    pub fn new(size: Size) -> Self {
        Self { size, ffmpeg: None, ffmpeg_args: Vec::new(), choices: Vec::new() }
    }

    /// Uses the game's own copy of ffmpeg, not one on the `PATH`.
    pub fn ffmpeg(mut self, program: impl Into<PathBuf>) -> Self {
        self.ffmpeg = Some(program.into());
        self
    }

    /// Adds output options for ffmpeg, such as `["-preset", "veryfast"]`. They overrule the usual ones.
    pub fn ffmpeg_args(mut self, arguments: impl IntoIterator<Item: Into<OsString>>) -> Self {
        self.ffmpeg_args.extend(arguments.into_iter().map(Into::into));
        self
    }

    /// Sets one of the game's declared drawing options.
    pub fn option(mut self, name: &str, value: &str) -> Self {
        self.choices.push((name.into(), value.into()));
        self
    }
}

//! The ways to encode a video, and the files that can hold each.

use anyhow::{Context, Result};
use retake_ffmpeg::{Ffmpeg, words};
use std::fmt;
use std::path::Path;

/// A way to encode a video.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Preset {
    /// H.264, quick to make and large
    Draft,
    /// H.264, for sharing
    Upload,
    /// FFV1 in MKV, with every pixel kept
    #[cfg_attr(feature = "cli", value(alias = "ffv1"))]
    Lossless,
    /// ProRes 4444, for video editors
    #[cfg_attr(feature = "cli", value(alias = "prores4444"))]
    Prores,
    /// VP9 and Opus
    Webm,
    /// An animated GIF, with no sound
    Gif,
}

/// A kind of video file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    Mp4,
    Mov,
    Mkv,
    Webm,
    Gif,
}

impl Preset {
    /// The files that can hold it, the most usual first.
    pub(crate) fn containers(self) -> &'static [Container] {
        use Container::*;
        match self {
            Self::Draft | Self::Upload => &[Mp4, Mov, Mkv],
            Self::Lossless => &[Mkv],
            Self::Prores => &[Mov, Mkv],
            Self::Webm => &[Webm, Mkv],
            Self::Gif => &[Gif],
        }
    }
}

impl fmt::Display for Preset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl Container {
    /// The one that a file's extension names.
    pub fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default();
        [Self::Mp4, Self::Mov, Self::Mkv, Self::Webm, Self::Gif]
            .into_iter()
            .find(|container| extension.eq_ignore_ascii_case(container.extension()))
            .with_context(|| {
                let path = path.display();
                format!("cannot write {path}: name a .mp4, .mov, .mkv, .webm or .gif file")
            })
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Mp4 => "mp4",
            Self::Mov => "mov",
            Self::Mkv => "mkv",
            Self::Webm => "webm",
            Self::Gif => "gif",
        }
    }

    pub fn usual_preset(self) -> Preset {
        match self {
            Self::Mp4 | Self::Mov | Self::Mkv => Preset::Upload,
            Self::Webm => Preset::Webm,
            Self::Gif => Preset::Gif,
        }
    }

    /// ffmpeg's options for the file and its sound. AAC is on time only in MP4, which records the
    /// encoder's delay, so the others get a codec that has none.
    pub fn options(self, ffmpeg: &Ffmpeg) -> impl Iterator<Item = &'static str> + use<> {
        words(match self {
            // With fewer bits to spare, ffmpeg's AAC can put a loud burst after a sharp start. Its
            // fast coder does not, but flattens loud bass.
            Self::Mp4 => {
                "-f mp4 -movflags +faststart+write_colr \
                 -c:a aac -b:a 384k -aac_pns 0 -cutoff:a 18000"
            }
            Self::Mov => "-f mov -movflags +write_colr -c:a pcm_s24le",
            Self::Mkv => "-f matroska -c:a flac -sample_fmt s32",
            // Players take Opus's delay off its times, which ffmpeg adds only from version 6.
            Self::Webm if ffmpeg.is_before_version_6() => {
                "-f webm -c:a libopus -b:a 160k -bsf:a setts=ts=TS-STARTPTS"
            }
            Self::Webm => "-f webm -c:a libopus -b:a 160k",
            Self::Gif => "-f nut",
        })
    }
}

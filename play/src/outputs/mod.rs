//! Where frames go: a stream in one of several formats, a folder of PNGs, or a video.

mod pngs;
mod streams;

pub use pngs::{PngFile, Pngs, encode_png};

use anyhow::{Result, bail};
use retake_format::Picture;
use retake_format::stream::{Pixels, StreamHeader};
use retake_frames::{FrameWriter, WriterThread, to_yuv, widen_pipe};
use retake_movie::{Sink, VideoSink, video_error};
use retake_shell::{CancelToken, Output, PendingFile, is_standard_stream, note};
use std::path::{self, Path, PathBuf};
use streams::{Nut, Raw, Wav, Y4m};

/// What `play` can write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Raw frames with sound, for mux, ffmpeg and ffplay
    Nut,
    /// YUV4MPEG2 in 4:2:0, with the colours of BT.709
    Y4m,
    /// Raw pixels of four bytes each, with no header
    Rgba,
    /// A folder with a file for each frame
    Png,
    /// Only the sound that the game mixes itself
    Wav,
}

/// An output that is known to be writable, and waits to hear its size.
pub enum Destination {
    Stream(Output, Format),
    Folder(Pngs),
    Video { path: PathBuf, options: retake_mux::Options, is_quiet: bool },
    Custom(Box<StartWriter>),
}

type StartWriter = dyn FnOnce(&StreamHeader, CancelToken) -> Result<WriterThread> + Send;

/// An output that is being written.
pub enum OpenOutput {
    /// A format that is written on another thread, and how a picture is put into its bytes.
    Frames(WriterThread, fn(Picture, &mut [u8])),
    Video {
        sink: Box<VideoSink>,
        is_quiet: bool,
    },
}

/// Whether a tool that makes videos is to write the frame stream instead.
pub fn is_frame_stream(path: &Path) -> bool {
    is_standard_stream(path) || path.extension().is_some_and(|it| it.eq_ignore_ascii_case("nut"))
}

impl Format {
    /// The format that an output's name suggests.
    pub fn of(path: &Path) -> Result<Self> {
        let name = path.display();
        if path.is_dir() || name.to_string().ends_with(path::is_separator) {
            return Ok(Self::Png);
        }
        Ok(match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("y4m") => Self::Y4m,
            Some("rgba" | "raw") => Self::Rgba,
            Some("wav") => Self::Wav,
            Some("png") => {
                bail!("PNGs go in a folder, a file for each frame: name one, as frames/")
            }
            Some("mp4" | "mov" | "mkv" | "webm" | "gif" | "avi") => {
                bail!(
                    "this writes raw frames, and {name} is a video: use `retake render`, or pipe into `mux`"
                )
            }
            _ => Self::Nut,
        })
    }
}

impl Destination {
    pub fn open(path: &Path, format: Format) -> Result<Self> {
        if format == Format::Png {
            return Pngs::create(path).map(Self::Folder);
        }
        let output = Output::binary(path)?;
        widen_pipe(output.file());
        Ok(Self::Stream(output, format))
    }

    pub fn video(path: &Path, options: retake_mux::Options) -> Result<Self> {
        drop(PendingFile::beside(path)?);
        Ok(Self::Video { path: path.to_owned(), options, is_quiet: false })
    }

    /// A writer of the caller's own, which is made once the size is known, and is given RGBA.
    pub fn custom<W: FrameWriter>(
        make: impl FnOnce(&StreamHeader) -> Result<W> + Send + 'static,
    ) -> Self {
        Self::Custom(Box::new(|header, cancel| {
            WriterThread::new(make(header)?, header.picture_bytes(), cancel)
        }))
    }

    pub fn has_pictures(&self) -> bool {
        !matches!(self, Self::Stream(_, Format::Wav))
    }

    /// Starts writing. `first` is the number of the first frame.
    pub fn start(
        self,
        header: &StreamHeader,
        first: u64,
        cancel: &CancelToken,
    ) -> Result<OpenOutput> {
        let (bytes, cancel) = (header.picture_bytes(), cancel.clone());
        let thread = match self {
            Self::Video { path, options, is_quiet } => {
                let sink = Box::new(VideoSink::new(&path, header, &options)?);
                return Ok(OpenOutput::Video { sink, is_quiet });
            }
            Self::Stream(output, Format::Y4m) => {
                let mut planar = *header;
                planar.pixels = Pixels::Yuv420;
                let y4m = Y4m::new(output, header)?;
                let thread = WriterThread::new(y4m, planar.picture_bytes(), cancel)?;
                return Ok(OpenOutput::Frames(thread, |picture, bytes| {
                    to_yuv(picture, picture.layout.size, bytes)
                }));
            }
            Self::Custom(start) => start(header, cancel),
            Self::Folder(pngs) => {
                WriterThread::new(pngs.starting_at(first, header.size), bytes, cancel)
            }
            Self::Stream(output, Format::Rgba) => {
                note(format_args!("the frames are {} at {} fps", header.size, header.rate));
                WriterThread::new(Raw(output), bytes, cancel)
            }
            Self::Stream(output, Format::Wav) => {
                WriterThread::new(Wav::new(output, header, first)?, bytes, cancel)
            }
            Self::Stream(output, _) => WriterThread::new(Nut::new(output, header)?, bytes, cancel),
        };
        Ok(OpenOutput::Frames(thread?, |picture, bytes| picture.copy_over(bytes)))
    }
}

impl OpenOutput {
    /// Waits until the output is whole.
    pub fn finish(self) -> Result<()> {
        match self {
            Self::Frames(thread, _) => thread.finish(),
            Self::Video { sink, is_quiet } => {
                let report = sink.close()?.wait().map_err(video_error)?;
                report.notes.iter().filter(|_| !is_quiet).for_each(note);
                Ok(())
            }
        }
    }
}

impl Sink for OpenOutput {
    fn picture(&mut self, picture: Picture) -> Result<()> {
        match self {
            Self::Frames(thread, fill) => thread.picture(|bytes| fill(picture, bytes)),
            Self::Video { sink, .. } => sink.picture(picture),
        }
    }

    fn repeat_picture(&mut self) -> Result<()> {
        match self {
            Self::Frames(thread, _) => thread.repeat_picture(),
            Self::Video { sink, .. } => sink.repeat_picture(),
        }
    }

    fn samples(&mut self, samples: Vec<f32>) -> Result<()> {
        match self {
            Self::Frames(thread, _) => thread.samples(samples),
            Self::Video { sink, .. } => sink.samples(samples),
        }
    }
}

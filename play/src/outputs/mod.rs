//! Where frames go: a stream in one of several formats, a folder of PNGs, or a video.

mod pngs;
mod streams;

use anyhow::{Result, bail};
use pngs::Pngs;
use retake_format::Picture;
use retake_format::stream::{Pixels, StreamHeader};
use retake_mux::Encoder;
use retake_mux::internal::{Outlet, Relay, cause, to_yuv, widen_pipe};
use retake_shell::{Output, note};
use std::path::{self, Path, PathBuf};
use streams::{Nut, Raw, Wav, Y4m};

/// What `play` can write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// The frame stream, with sound, for mux, ffmpeg and ffplay
    Nut,
    /// YUV4MPEG2 in 4:2:0, with the colours of BT.709
    Y4m,
    /// Bare pixels, four bytes each
    Rgba,
    /// A folder with a file for each frame
    Png,
    /// Only the sound of the game's own mixer
    Wav,
}

/// An output that is known to be writable, and waits to hear its size.
pub enum Destination {
    Stream(Output, Format),
    Folder(Pngs),
    Video { path: PathBuf, options: retake_mux::Options, is_quiet: bool },
}

/// An output that is being written. Dropped unfinished, it leaves nothing that looks whole.
pub trait Sink {
    fn picture(&mut self, picture: Picture) -> Result<()>;
    fn repeat_picture(&mut self) -> Result<()>;
    fn samples(&mut self, samples: Vec<f32>) -> Result<()>;
    fn finish(self: Box<Self>) -> Result<()>;
}

/// A format that is written on another thread, and how a picture is put into its bytes.
struct Relayed(Relay, fn(Picture, &mut [u8]));

struct Video {
    encoder: Encoder,
    is_quiet: bool,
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
            Some("png") => bail!("PNGs go in a folder, a file for each frame: use -o frames/"),
            Some("mp4" | "mov" | "mkv" | "webm" | "gif" | "avi") => {
                bail!("these are raw frames, and {name} is a video: use `retake render`, or mux")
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

    pub fn has_pictures(&self) -> bool {
        !matches!(self, Self::Stream(_, Format::Wav))
    }

    /// Starts writing. `first` is the number of the first frame.
    pub fn start(self, header: &StreamHeader, first: u64) -> Result<Box<dyn Sink>> {
        Ok(match self {
            Self::Video { path, options, is_quiet } => {
                let encoder = Encoder::new(&path, header, &options).map_err(cause)?;
                Box::new(Video { encoder, is_quiet })
            }
            Self::Folder(pngs) => rgba(pngs.starting_at(first, header.size), header)?,
            Self::Stream(output, Format::Y4m) => {
                let mut planar = *header;
                planar.pixels = Pixels::Yuv420;
                let relay = Relay::new(Y4m::new(output, header)?, planar.picture_bytes())?;
                Box::new(Relayed(relay, |picture, bytes| {
                    to_yuv(picture, picture.layout.size, bytes)
                }))
            }
            Self::Stream(output, Format::Rgba) => {
                note(format_args!("the frames are {} at {} fps", header.size, header.rate));
                rgba(Raw(output), header)?
            }
            Self::Stream(output, Format::Wav) => rgba(Wav::new(output, header, first)?, header)?,
            Self::Stream(output, _) => rgba(Nut::new(output, header)?, header)?,
        })
    }
}

fn rgba(outlet: impl Outlet, header: &StreamHeader) -> Result<Box<dyn Sink>> {
    let relay = Relay::new(outlet, header.picture_bytes())?;
    Ok(Box::new(Relayed(relay, |picture, bytes| picture.copy_over(bytes))))
}

impl Sink for Relayed {
    fn picture(&mut self, picture: Picture) -> Result<()> {
        self.0.picture(|bytes| self.1(picture, bytes))
    }

    fn repeat_picture(&mut self) -> Result<()> {
        self.0.repeat_picture()
    }

    fn samples(&mut self, samples: Vec<f32>) -> Result<()> {
        self.0.samples(samples)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.0.finish()
    }
}

impl Sink for Video {
    fn picture(&mut self, picture: Picture) -> Result<()> {
        self.encoder.picture(picture).map_err(cause)
    }

    fn repeat_picture(&mut self) -> Result<()> {
        self.encoder.repeat_picture().map_err(cause)
    }

    fn samples(&mut self, samples: Vec<f32>) -> Result<()> {
        self.encoder.samples(&samples).map_err(cause)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        let report = self.encoder.finish().map_err(cause)?;
        report.notes.iter().filter(|_| !self.is_quiet).for_each(note);
        Ok(())
    }
}

//! What `mux` reads: frame streams, folders of PNGs, and videos.

mod pngs;
mod video;
mod y4m;

pub use video::{Video, exact_rate};

use anyhow::{Context, Result, anyhow, bail, ensure};
use retake_ffmpeg::Ffmpeg;
use retake_format::stream::{Packet, Pixels, StreamError, StreamHeader, StreamReader, is_stream};
use retake_format::{Picture, Rate, SampleRate, is_take};
use retake_frames::widen_pipe;
use retake_io::{input_name, is_standard_stream, open_input};
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

/// Enough of an input's start to tell what it is.
const SIGNATURE_BYTES: u64 = 9;

type Bytes = Box<dyn BufRead + Send>;

/// Takes an input's contents in order.
pub type Receiver<'a> = &'a mut dyn FnMut(Chunk) -> Result<()>;

/// A part of an input.
pub enum Chunk<'a> {
    Picture(Picture<'a>),
    /// A picture in YUV 4:2:0.
    Planes(&'a [u8]),
    Samples(&'a [f32]),
    /// The sound so far belongs to the pictures so far, and no more.
    Cut,
}

/// One input, read as far as its header.
pub struct Input {
    pub name: String,
    pub header: StreamHeader,
    pub source: Source,
}

pub enum Source {
    Stream(StreamReader<Bytes>),
    Y4m(Bytes),
    Pngs(Vec<PathBuf>),
    Video(Video),
}

impl Input {
    /// Opens any kind of input. `rate` is for PNGs, which have none of their own.
    pub fn open(ffmpeg: &Ffmpeg, path: &Path, rate: Option<Rate>) -> Result<Self> {
        let name = input_name(path);
        let (header, source) = if path.is_dir() && !is_standard_stream(path) {
            pngs::open(path, rate.unwrap_or_default())?
        } else {
            open_file(ffmpeg, path, open_input(path)?).context(name.clone())?
        };
        ensure!(
            rate.is_none_or(|rate| rate == header.rate),
            "{name} has {} frames a second, which --fps cannot change: use `play --fps`",
            header.rate
        );
        Ok(Self { name, header, source })
    }

    /// Gives `receive` all of the input. The sound of a video is converted to `sound`.
    pub fn read(self, ffmpeg: &Ffmpeg, sound: Option<SampleRate>, receive: Receiver) -> Result<()> {
        match self.source {
            Source::Stream(stream) => read_streams(stream, &self.name, receive),
            Source::Y4m(bytes) => y4m::read(bytes, &self.header, &self.name, receive),
            Source::Pngs(files) => pngs::read(&files, self.header.size, receive),
            Source::Video(video) => video.read(ffmpeg, sound, receive),
        }
    }
}

fn open_file(
    ffmpeg: &Ffmpeg,
    path: &Path,
    mut input: Box<dyn Read + Send>,
) -> Result<(StreamHeader, Source)> {
    let is_file = !is_standard_stream(path) && path.is_file();
    if is_standard_stream(path) {
        widen_pipe(&io::stdin());
    }
    let mut start = Vec::new();
    input.by_ref().take(SIGNATURE_BYTES).read_to_end(&mut start)?;
    let mut bytes: Bytes = Box::new(BufReader::new(Cursor::new(start.clone()).chain(input)));
    if start.is_empty() || is_stream(&start) {
        match StreamReader::new(bytes) {
            // Encoded video in NUT is a video like any other.
            Err(StreamError::Unsupported(_)) if is_file => {}
            read => return Ok(read.map(|stream| (*stream.header(), Source::Stream(stream)))?),
        }
    } else if start == y4m::SIGNATURE {
        return Ok((y4m::read_header(&mut bytes)?, Source::Y4m(bytes)));
    } else if is_take(&start) {
        bail!("it is a take, which has no pictures: use `retake render`, or pipe in `play`");
    } else if !is_file {
        bail!("it is not a frame stream: pipe in `play`, with its format left as nut");
    }
    Video::probe(ffmpeg, path).map(|video| (video.header, Source::Video(video)))
}

/// Reads a stream, and any that follow it in the same file or pipe.
fn read_streams(mut stream: StreamReader<Bytes>, name: &str, receive: Receiver) -> Result<()> {
    let named = |error| anyhow!("{name}: {error}");
    let first = *stream.header();
    loop {
        read_stream(&mut stream, receive, named)?;
        let mut rest = stream.into_inner();
        if rest.fill_buf()?.is_empty() {
            return Ok(());
        }
        stream =
            StreamReader::new(rest).map_err(|error| anyhow!("{name}, after its end: {error}"))?;
        let next = stream.header();
        ensure!(
            (next.size, next.rate, next.sound) == (first.size, first.rate, first.sound),
            "{name} holds streams of different sizes or rates, which cannot be joined"
        );
        receive(Chunk::Cut)?;
    }
}

/// Gives the number of pictures.
fn read_stream(
    stream: &mut StreamReader<impl BufRead>,
    receive: Receiver,
    mut explain: impl FnMut(StreamError) -> anyhow::Error,
) -> Result<u64> {
    let StreamHeader { size, pixels, .. } = *stream.header();
    let (mut bytes, mut frames) = (Vec::new(), 0);
    while let Some(packet) = stream.read(&mut bytes).map_err(&mut explain)? {
        frames += u64::from(packet == Packet::Picture);
        receive(match &packet {
            Packet::Samples(samples) => Chunk::Samples(samples),
            Packet::Picture if pixels == Pixels::Rgba => {
                Chunk::Picture(Picture::rgba(size, &bytes))
            }
            Packet::Picture => Chunk::Planes(&bytes),
            _ => continue,
        })?;
    }
    Ok(frames)
}

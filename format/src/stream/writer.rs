//! Writing a stream.

use super::index::Index;
use super::nut::{self, Fields, flag, note};
use super::{Pixels, StreamHeader};
use std::io::{self, Write};

const VIDEO: usize = 0;
const AUDIO: usize = 1;
/// The one frame code in use, which spells out every field.
const FRAME_CODE: u8 = 1;
const FRAME_FLAGS: u64 = flag::KEY | flag::TIME | flag::TRACK | flag::SIZE | flag::CHECKSUM;
/// A frame's time is stored whole, which NUT marks by adding two to the power of this.
const TIME_SHIFT: u64 = 7;
/// The most samples in a packet, for one channel. It keeps a reader's limit small.
pub(super) const PACKET_SAMPLES: usize = 1 << 16;

/// Writes a stream. Unless it is finished, readers take the stream for one that was cut short.
#[derive(Debug)]
pub struct StreamWriter<W> {
    writer: W,
    header: StreamHeader,
    position: u64,
    tracks: Vec<Track>,
    index: Index,
}

#[derive(Clone, Copy, Debug)]
struct Track {
    /// Pictures or samples so far.
    time: u64,
    /// Where the syncpoint of its last frame is.
    syncpoint: u64,
}

impl<W: Write> StreamWriter<W> {
    /// Writes the header.
    pub fn new(mut writer: W, header: &StreamHeader) -> io::Result<Self> {
        let start = start_of(header);
        writer.write_all(&start)?;
        let position = start.len() as u64;
        let tracks = vec![Track { time: 0, syncpoint: position }; track_count(header)];
        Ok(Self { writer, header: *header, position, tracks, index: Index::default() })
    }

    /// Writes the next picture, which must be [`StreamHeader::picture_bytes`] long.
    pub fn picture(&mut self, bytes: &[u8]) -> io::Result<()> {
        if bytes.len() != self.header.picture_bytes() {
            return Err(io::Error::other("a picture is not of the stream's size"));
        }
        self.index.note(self.tracks[VIDEO].time, self.position);
        self.frame(VIDEO, 1, bytes)
    }

    /// Writes more sound, left and right in turn. The header must have a rate for it.
    pub fn samples(&mut self, samples: &[f32]) -> io::Result<()> {
        if self.header.sound.is_none() || !samples.len().is_multiple_of(2) {
            return Err(io::Error::other("the stream has no sound, or the samples are not pairs"));
        }
        samples.chunks(PACKET_SAMPLES * 2).try_for_each(|samples| {
            let bytes: Vec<_> = samples.iter().map(|sample| sample.to_le_bytes()).collect();
            self.frame(AUDIO, samples.len() as u64 / 2, bytes.as_flattened())
        })
    }

    /// Writes the end mark, and gives back the writer.
    pub fn finish(mut self) -> io::Result<W> {
        let frames = self.tracks[VIDEO].time;
        self.writer.write_all(&info(None, note::END, &frames.to_string()))?;
        self.writer.write_all(&self.index.packet(self.stamp(VIDEO), self.tracks.len()))?;
        self.writer.flush()?;
        Ok(self.writer)
    }

    fn frame(&mut self, track: usize, duration: u64, bytes: &[u8]) -> io::Result<()> {
        // A syncpoint points back to where a player finds a frame of every track.
        let earliest = self.tracks.iter().map(|track| track.syncpoint).min().unwrap_or_default();
        let mut head = Fields::default()
            .numbers(&[self.stamp(track), (self.position - earliest) / 16])
            .packet(nut::SYNCPOINT);
        let Track { time, syncpoint } = &mut self.tracks[track];
        let fields = [track as u64, *time + (1 << TIME_SHIFT), bytes.len() as u64];
        head.extend(Fields::default().bytes(&[FRAME_CODE]).numbers(&fields).checksummed().0);
        *time += duration;
        *syncpoint = self.position;
        self.position += (head.len() + bytes.len()) as u64;
        self.writer.write_all(&head)?;
        self.writer.write_all(bytes)
    }

    /// A track's time and its time base, as one number.
    fn stamp(&self, track: usize) -> u64 {
        self.tracks[track].time * self.tracks.len() as u64 + track as u64
    }
}

fn track_count(header: &StreamHeader) -> usize {
    1 + usize::from(header.sound.is_some())
}

/// All that comes before the first frame.
fn start_of(header: &StreamHeader) -> Vec<u8> {
    let StreamHeader { size, rate, pixels, sound, frames } = *header;
    let tag = match pixels {
        Pixels::Rgba => nut::RGBA_TAG,
        Pixels::Yuv420 => nut::YUV420_TAG,
    };
    let (square_pixels, colours_unsaid, stereo) = ([1, 1], 0, 2);
    let video = track(VIDEO, nut::VIDEO_CLASS, tag)
        .numbers(&[size.width.into(), size.height.into()])
        .numbers(&square_pixels)
        .numbers(&[colours_unsaid]);
    let audio = sound.map(|rate| {
        track(AUDIO, nut::AUDIO_CLASS, nut::FLOAT_TAG).numbers(&[rate.0.into(), 1, stereo])
    });
    [
        nut::FILE_ID,
        &main_header(header),
        &video.packet(nut::TRACK),
        &audio.map(|audio| audio.packet(nut::TRACK)).unwrap_or_default(),
        &info(None, note::WRITER, nut::RETAKE),
        &info(None, note::START, &frames.map(|frames| frames.to_string()).unwrap_or_default()),
        &info(Some(VIDEO), note::RATE, &format!("{}/{}", rate.numerator(), rate.denominator())),
    ]
    .concat()
}

fn main_header(header: &StreamHeader) -> Vec<u8> {
    let (version, tracks, max_distance, elisions) = (3, track_count(header) as u64, 32_768, 0);
    let mut fields = Fields::default()
        .numbers(&[version, tracks, max_distance, tracks])
        .numbers(&[header.rate.denominator().into(), header.rate.numerator().into()]);
    if let Some(rate) = header.sound {
        fields = fields.numbers(&[1, rate.0.into()]);
    }
    // The 256 frame codes, less the one that starts a packet, in runs.
    for (flags, count) in [(flag::INVALID, 1), (FRAME_FLAGS, 1), (flag::INVALID, 253)] {
        let (given, time_step, size_scale, track, size, reserved) = (6, 0, 1, 0, 0, 0);
        fields =
            fields.numbers(&[flags, given, time_step, size_scale, track, size, reserved, count]);
    }
    fields.numbers(&[elisions]).packet(nut::MAIN)
}

/// The fields that every kind of track starts with. Each has its own time base.
fn track(track: usize, class: u64, tag: &[u8]) -> Fields {
    let (max_time_step, decode_delay, flags) = (PACKET_SAMPLES as u64, 0, 0);
    Fields::default()
        .numbers(&[track as u64, class])
        .text(tag)
        .numbers(&[track as u64, TIME_SHIFT, max_time_step, decode_delay, flags])
        .text(&[])
}

/// A note about a track, or about the whole stream.
fn info(track: Option<usize>, name: &[u8], text: &str) -> Vec<u8> {
    let (no_chapter, count, utf8) = ([0, 0, 0], 1, 2);
    Fields::default()
        .numbers(&[track.map_or(0, |track| track as u64 + 1)])
        .numbers(&no_chapter)
        .numbers(&[count])
        .text(name)
        .numbers(&[utf8])
        .text(text.as_bytes())
        .packet(nut::INFO)
}

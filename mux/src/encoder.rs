//! A video in the making.

use crate::audio_track::AudioTrack;
use crate::closing::{Closing, Report};
use crate::encoding::{Encoding, gif_commands, preset_for};
use crate::error::require;
use crate::h264::H264Encoder;
use crate::preset::Container;
use crate::{Error, Options, Preset};
use anyhow::Result;
use retake_format::stream::{Pixels, StreamHeader, StreamWriter};
use retake_format::{Picture, Size};
use retake_frames::{WriterThread, to_yuv, try_resize};
use retake_io::PendingFile;
use std::path::Path;

/// Takes pictures and sound a little at a time, and makes a video of them.
///
/// Dropping it cancels the video: ffmpeg is ended, and any older file stays as it was.
#[derive(Debug)]
pub struct Encoder {
    // Dropped first, which ends ffmpeg and so any write that the thread is waiting in.
    closing: Closing,
    writer: WriterThread,
    encoding: Encoding,
    audio: Option<AudioTrack>,
    size: Size,
    frames: u64,
    /// The latest picture, if the encoding dropped it. It may yet be repeated.
    dropped: Option<Vec<u8>>,
}

impl Encoder {
    /// Starts a video with the header's size and rate. If the header has a rate for sound, the
    /// caller is to give [`Encoder::samples`] at that rate.
    pub fn new(output: &Path, header: &StreamHeader, options: &Options) -> Result<Self, Error> {
        Self::start(output, header, options).map_err(Error)
    }

    pub(crate) fn start(output: &Path, header: &StreamHeader, options: &Options) -> Result<Self> {
        let preset = preset_for(output, options)?;
        let ffmpeg = options.find_ffmpeg()?;
        let h264 = H264Encoder::choose(&ffmpeg, preset, &options.ffmpeg_args)?;
        let mut encoding = Encoding::new(preset, h264, Container::of(output)?, header)?;
        let pending = PendingFile::beside(output)?;
        let (mut audio, mut scratch, mut later) = (None, Vec::new(), Vec::new());
        if encoding.preset == Preset::Gif {
            scratch = vec![PendingFile::beside(output)?, PendingFile::beside(output)?];
            later =
                gif_commands(&ffmpeg, scratch[0].path(), scratch[1].path(), pending.path()).into();
            if options.audio.is_some() || options.music.is_some() {
                encoding.notes.push("a GIF has no sound".to_owned());
            }
        } else {
            audio = AudioTrack::new(&ffmpeg, header, options)?;
        }
        encoding.feed.sound = audio.as_ref().map(|audio| audio.rate);

        let file = scratch.first().unwrap_or(&pending).path();
        let command = encoding.command(&ffmpeg, &options.ffmpeg_args, file);
        let task = format!("write {}", output.display());
        let (mut process, stdin) = ffmpeg.start_fed(command, task.clone())?;
        let feed =
            StreamWriter::new(stdin, &encoding.feed).map_err(|_| process.why_it_stopped())?;
        let mut closing = Closing::new(process, task, pending);
        closing.then(later, scratch);
        closing.may_change_length = !options.ffmpeg_args.is_empty();
        let writer =
            WriterThread::new(feed, encoding.feed.picture_bytes(), options.cancel.clone())?;
        Ok(Self { closing, writer, encoding, audio, size: header.size, frames: 0, dropped: None })
    }

    /// Adds a frame. The picture may have any layout, but must have the video's size.
    pub fn picture(&mut self, picture: Picture) -> Result<(), Error> {
        let (frame, size) = (self.frames, picture.layout.size);
        require(size == self.size, format_args!("frame {frame} is {size}, not {}", self.size))?;
        require(
            picture.is_valid(),
            format_args!("frame {frame} has too few bytes for its size and stride"),
        )?;
        let sent = if self.keeps_next_frame() {
            let feed = self.encoding.feed;
            self.dropped = None;
            self.writer.picture(|bytes| match feed.pixels {
                Pixels::Yuv420 => to_yuv(picture, feed.size, bytes),
                _ => picture.copy_over(bytes),
            })
        } else {
            let dropped = self.dropped.get_or_insert_default();
            try_resize(dropped, size.pixels() * 4).map(|()| picture.copy_over(dropped))
        };
        self.end_frame(sent)
    }

    /// Adds a frame that is the same as the last, which saves converting it again.
    pub fn repeat_picture(&mut self) -> Result<(), Error> {
        require(self.frames > 0, "there is no picture to repeat yet")?;
        let sent = if !self.keeps_next_frame() {
            Ok(())
        } else if let Some(dropped) = self.dropped.take() {
            self.writer.picture(|bytes| bytes.copy_from_slice(&dropped))
        } else {
            self.writer.repeat_picture()
        };
        self.end_frame(sent)
    }

    /// Adds sound, left and right in turn, in slices of any length. It may run ahead of the
    /// pictures or behind them.
    pub fn samples(&mut self, samples: &[f32]) -> Result<(), Error> {
        require(samples.len().is_multiple_of(2), "samples must come in pairs")?;
        if let Some(audio) = &mut self.audio {
            audio.push(samples);
        }
        self.release_sound()
    }

    /// Whether the next frame would be taken with no wait for ffmpeg.
    pub fn is_ready(&mut self) -> bool {
        // After a failure nothing waits, and the next call reports it.
        self.writer.is_ready().unwrap_or(true)
    }

    /// Ends the video and waits until it has appeared.
    pub fn finish(self) -> Result<Report, Error> {
        self.close()?.wait()
    }

    /// Ends the video, but leaves ffmpeg to finish while the caller does something else.
    pub fn close(mut self) -> Result<Closing, Error> {
        require(self.frames > 0, "there are no frames to make a video of")?;
        let closed = self.finish_sound().and_then(|()| self.writer.close());
        self.explain(closed)?;
        let frames = self.frames.div_ceil(self.encoding.keep_every);
        self.closing.expect(Report { frames, notes: self.encoding.notes });
        self.closing.writer = Some(self.writer);
        Ok(self.closing)
    }

    /// Adds a frame in YUV 4:2:0, which is converted in `rgba` only if ffmpeg is fed otherwise.
    #[cfg(feature = "cli")]
    pub(crate) fn planes(&mut self, planes: &[u8], rgba: &mut Vec<u8>) -> Result<(), Error> {
        if (self.encoding.feed.pixels, self.encoding.feed.size) != (Pixels::Yuv420, self.size) {
            return self.picture(retake_frames::from_yuv(planes, self.size, rgba).map_err(Error)?);
        }
        let sent = self.writer.picture(|bytes| bytes.copy_from_slice(planes));
        self.end_frame(sent)
    }

    /// Makes the sound so far as long as the pictures so far.
    #[cfg(feature = "cli")]
    pub(crate) fn end_segment(&mut self) -> Result<(), Error> {
        if let Some(audio) = &mut self.audio {
            audio.end_segment(self.frames);
        }
        self.release_sound()
    }

    fn keeps_next_frame(&self) -> bool {
        self.frames.is_multiple_of(self.encoding.keep_every)
    }

    fn end_frame(&mut self, sent: Result<()>) -> Result<(), Error> {
        self.explain(sent)?;
        self.frames += 1;
        self.release_sound()
    }

    fn release_sound(&mut self) -> Result<(), Error> {
        let Some(audio) = &mut self.audio else { return Ok(()) };
        let released = audio.release(self.frames, |samples| self.writer.samples(samples));
        self.explain(released)
    }

    fn finish_sound(&mut self) -> Result<()> {
        if let Some(audio) = &mut self.audio {
            let note = audio.finish(self.frames, |samples| self.writer.samples(samples))?;
            self.encoding.notes.extend(note);
        }
        Ok(())
    }

    /// Turns a failure to feed ffmpeg into ffmpeg's reason.
    fn explain(&mut self, fed: Result<()>) -> Result<(), Error> {
        fed.map_err(|error| {
            Error(if self.writer.has_failed() {
                self.closing.process.why_it_stopped()
            } else {
                error
            })
        })
    }
}

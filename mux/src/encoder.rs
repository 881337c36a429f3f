//! A video in the making.

use crate::closing::{Closing, Report};
use crate::colour::to_yuv;
use crate::error::require;
use crate::ffmpeg::{Ffmpeg, Process};
use crate::recipe::{Recipe, gif_commands};
use crate::relay::Relay;
use crate::soundtrack::Soundtrack;
use crate::{Error, Options, Preset};
use anyhow::Result;
use retake_format::stream::{Pixels, StreamHeader, StreamWriter};
use retake_format::{Picture, Size};
use retake_shell::Draft;
use std::path::Path;

/// Takes pictures and sound a little at a time, and makes a video of them.
///
/// Dropping it cancels the video: ffmpeg is ended, and any older file stays as it was.
#[derive(Debug)]
pub struct Encoder {
    // Dropped first, which ends ffmpeg and so any write that the relay is waiting in.
    closing: Closing,
    relay: Relay,
    recipe: Recipe,
    soundtrack: Option<Soundtrack>,
    size: Size,
    frames: u64,
    /// The latest picture, if the recipe dropped it. It may yet be repeated.
    dropped: Option<Vec<u8>>,
}

impl Encoder {
    /// Starts a video with the header's size and rate. If the header has a rate for sound, the
    /// caller is to give [`Encoder::samples`] at that rate.
    pub fn new(output: &Path, header: &StreamHeader, options: &Options) -> Result<Self, Error> {
        Self::start(output, header, options).map_err(Error)
    }

    pub(crate) fn start(output: &Path, header: &StreamHeader, options: &Options) -> Result<Self> {
        let mut recipe = Recipe::new(output, header, options)?;
        let ffmpeg = Ffmpeg::find(options)?;
        let draft = Draft::beside(output)?;
        let (mut soundtrack, mut scratch, mut later) = (None, Vec::new(), Vec::new());
        if recipe.preset == Preset::Gif {
            scratch = vec![Draft::beside(output)?, Draft::beside(output)?];
            later =
                gif_commands(&ffmpeg, scratch[0].path(), scratch[1].path(), draft.path()).into();
            if options.audio.is_some() || options.music.is_some() {
                recipe.notes.push("a GIF has no sound".to_owned());
            }
        } else {
            soundtrack = Soundtrack::new(&ffmpeg, header, options)?;
        }
        recipe.feed.sound = soundtrack.as_ref().map(|soundtrack| soundtrack.rate);

        let file = scratch.first().unwrap_or(&draft).path();
        let command = recipe.command(&ffmpeg, &options.ffmpeg_args, file);
        let task = format!("write {}", output.display());
        let (mut process, stdin) = Process::start_fed(command, task.clone())?;
        let feed = StreamWriter::new(stdin, &recipe.feed).map_err(|_| process.why_it_stopped())?;
        let mut closing = Closing::new(process, task, draft);
        closing.then(later, scratch);
        closing.may_change_length = !options.ffmpeg_args.is_empty();
        let relay = Relay::new(feed, recipe.feed.picture_bytes())?;
        Ok(Self { closing, relay, recipe, soundtrack, size: header.size, frames: 0, dropped: None })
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
            let feed = self.recipe.feed;
            self.dropped = None;
            self.relay.picture(|bytes| match feed.pixels {
                Pixels::Yuv420 => to_yuv(picture, feed.size, bytes),
                _ => picture.copy_over(bytes),
            })
        } else {
            picture.copy_to(self.dropped.get_or_insert_default());
            Ok(())
        };
        self.end_frame(sent)
    }

    /// Adds a frame that is the same as the last, which saves converting it again.
    pub fn repeat_picture(&mut self) -> Result<(), Error> {
        require(self.frames > 0, "there is no picture to repeat yet")?;
        let sent = if !self.keeps_next_frame() {
            Ok(())
        } else if let Some(dropped) = self.dropped.take() {
            self.relay.picture(|bytes| bytes.copy_from_slice(&dropped))
        } else {
            self.relay.repeat_picture()
        };
        self.end_frame(sent)
    }

    /// Adds sound, left and right in turn, in slices of any length. It may run ahead of the
    /// pictures or behind them.
    pub fn samples(&mut self, samples: &[f32]) -> Result<(), Error> {
        require(samples.len().is_multiple_of(2), "samples must come in pairs")?;
        if let Some(soundtrack) = &mut self.soundtrack {
            soundtrack.push(samples);
        }
        self.release_sound()
    }

    /// Whether the next frame would be taken with no wait for ffmpeg.
    pub fn is_ready(&mut self) -> bool {
        // After a failure nothing waits, and the next call reports it.
        self.relay.is_ready().unwrap_or(true)
    }

    /// Ends the video and waits until it has appeared.
    pub fn finish(self) -> Result<Report, Error> {
        self.close()?.wait()
    }

    /// Ends the video, but leaves ffmpeg to finish while the caller does something else.
    pub fn close(mut self) -> Result<Closing, Error> {
        require(self.frames > 0, "there are no frames to make a video of")?;
        let closed = self.finish_sound().and_then(|()| self.relay.close());
        self.explain(closed)?;
        let frames = self.frames.div_ceil(self.recipe.keep_every);
        self.closing.expect(Report { frames, notes: self.recipe.notes });
        self.closing.relay = Some(self.relay);
        Ok(self.closing)
    }

    /// Adds a frame in YUV 4:2:0, which is converted in `rgba` only if ffmpeg is fed otherwise.
    #[cfg(feature = "cli")]
    pub(crate) fn planes(&mut self, planes: &[u8], rgba: &mut Vec<u8>) -> Result<(), Error> {
        if (self.recipe.feed.pixels, self.recipe.feed.size) != (Pixels::Yuv420, self.size) {
            return self.picture(crate::colour::from_yuv(planes, self.size, rgba));
        }
        let sent = self.relay.picture(|bytes| bytes.copy_from_slice(planes));
        self.end_frame(sent)
    }

    /// Makes the sound so far as long as the pictures so far.
    #[cfg(feature = "cli")]
    pub(crate) fn end_segment(&mut self) -> Result<(), Error> {
        if let Some(soundtrack) = &mut self.soundtrack {
            soundtrack.end_segment(self.frames);
        }
        self.release_sound()
    }

    fn keeps_next_frame(&self) -> bool {
        self.frames.is_multiple_of(self.recipe.keep_every)
    }

    fn end_frame(&mut self, sent: Result<()>) -> Result<(), Error> {
        self.explain(sent)?;
        self.frames += 1;
        self.release_sound()
    }

    fn release_sound(&mut self) -> Result<(), Error> {
        let Some(soundtrack) = &mut self.soundtrack else { return Ok(()) };
        let released = soundtrack.release(self.frames, |samples| self.relay.samples(samples));
        self.explain(released)
    }

    fn finish_sound(&mut self) -> Result<()> {
        if let Some(soundtrack) = &mut self.soundtrack {
            let note = soundtrack.finish(self.frames, |samples| self.relay.samples(samples))?;
            self.recipe.notes.extend(note);
        }
        Ok(())
    }

    /// Turns a failure to feed ffmpeg into ffmpeg's reason.
    fn explain(&mut self, fed: Result<()>) -> Result<(), Error> {
        fed.map_err(|error| {
            Error(if self.relay.has_failed() {
                self.closing.process.why_it_stopped()
            } else {
                error
            })
        })
    }
}

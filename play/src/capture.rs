//! The frame stream of a game that is being recorded.

use crate::camera::Look;
use crate::outputs::{Destination, Format};
use crate::reel::{Reel, SharedSize};
use crate::schedule::Schedule;
use crate::sound::{Sources, note_unheard_events, stream_rate};
use anyhow::{Error, Result, ensure};
use retake_format::{Event, Frame, Picture, Rate, SampleRate};
use retake_host::{Door, Hello, Viewer};
use std::path::Path;

/// A viewer that writes every frame of a run whose length is not known ahead.
///
/// If writing fails, it ends the run well and tells afterwards, so that the take is kept.
pub struct Capture {
    rate: Rate,
    /// Until the first sound or picture, which settles the rate of the stream's sound.
    destination: Option<Destination>,
    /// The pictures that came before then. None showed anything.
    blanks: u64,
    reel: Option<Reel>,
    failure: Option<Error>,
    frames: Frame,
    /// A hooked game's mixer plays its sound events, and nobody plays an SDK game's.
    is_sdk: bool,
    has_sound_events: bool,
}

impl Capture {
    /// Opens the file, folder or pipe, or stdout for `-`.
    pub fn new(path: &Path, rate: Rate) -> Result<Self> {
        let format = Format::of(path)?;
        ensure!(format != Format::Wav, "a capture has pictures: name a .nut file");
        Ok(Self {
            rate,
            destination: Some(Destination::open(path, format)?),
            blanks: 0,
            reel: None,
            failure: None,
            frames: Frame(0),
            is_sdk: false,
            has_sound_events: false,
        })
    }

    /// Ends the stream with its mark.
    pub fn finish(mut self) -> Result<()> {
        self.write(None, |_| Ok(()));
        self.failure.map_or(Ok(()), Err)?;
        if self.is_sdk && self.has_sound_events {
            note_unheard_events("the take");
        }
        self.reel.map_or(Ok(()), |reel| reel.finish(self.frames))
    }

    fn write(&mut self, mixer: Option<SampleRate>, write: impl FnOnce(&mut Reel) -> Result<()>) {
        let written = self.start(mixer).and_then(|()| self.reel.as_mut().map_or(Ok(()), write));
        if let Err(error) = written {
            (self.reel, self.failure) = (None, Some(error));
        }
    }

    fn start(&mut self, mixer: Option<SampleRate>) -> Result<()> {
        let Some(destination) = self.destination.take() else { return Ok(()) };
        let mut options = retake_mix::Options::new(self.rate);
        options.sample_rate = stream_rate(mixer);
        let sound = Sources { options, own_mixer: true, events: None };
        let schedule = Schedule::new(self.rate, Frame::MAX, false);
        let (look, size) = (Look::default(), SharedSize::default());
        let reel = self.reel.insert(Reel::new(&schedule, look, Some(&sound), destination, size)?);
        (0..self.blanks).try_for_each(|_| reel.picture(None))
    }
}

impl Viewer for Capture {
    fn hello(&mut self, hello: &Hello) -> Result<()> {
        self.is_sdk = hello.door == Door::Sdk;
        Ok(())
    }

    fn plan(&mut self, _frame: Frame, blends: &mut Vec<f32>) {
        blends.push(1.0);
    }

    fn picture(&mut self, picture: Option<Picture>) -> Result<()> {
        if self.destination.is_some() && picture.is_none() {
            self.blanks += 1;
        } else {
            self.write(None, |reel| reel.picture(picture));
        }
        Ok(())
    }

    fn samples(&mut self, frame: Frame, rate: SampleRate, samples: &[f32]) -> Result<()> {
        self.write(Some(rate), |reel| reel.samples(frame, rate, samples));
        Ok(())
    }

    fn event(&mut self, _frame: Frame, event: &Event) -> Result<()> {
        self.has_sound_events |= event.is_sound();
        Ok(())
    }

    fn has_had_enough(&self) -> bool {
        self.failure.is_some()
    }

    fn end_frame(&mut self, frame: Frame) -> Result<()> {
        self.frames = frame.next();
        if self.reel.is_some() {
            self.write(None, |reel| reel.end_frame(frame));
        }
        Ok(())
    }
}

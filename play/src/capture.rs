//! The frame stream of a game that is being recorded.

use crate::camera::Look;
use crate::outputs::{Destination, Format};
use crate::reel::{Reel, SharedSize};
use crate::schedule::Schedule;
use crate::sound::{Sources, note_unheard_events, stream_rate};
use anyhow::{Result, ensure};
use retake_format::{Event, Frame, Picture, Rate, SampleRate};
use retake_host::{Door, Hello, Viewer};
use std::mem;
use std::path::Path;

/// A viewer that writes every frame of a run whose length is not known ahead.
///
/// If writing fails, it ends the run well and tells afterwards, so that the take is kept.
pub struct Capture {
    rate: Rate,
    /// Or why writing it failed.
    reel: Result<Reel>,
    /// The game's first samples, if they come before its first picture, settle the stream's rate.
    has_had_samples: bool,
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
        let (schedule, sound) = (Schedule::new(rate, Frame::MAX, false), sources(rate, None));
        let (look, size) = (Look::default(), SharedSize::default());
        let reel =
            Reel::new(&schedule, look, Some(&sound), Destination::open(path, format)?, size)?;
        Ok(Self {
            rate,
            reel: Ok(reel),
            has_had_samples: false,
            frames: Frame(0),
            is_sdk: false,
            has_sound_events: false,
        })
    }

    /// Ends the stream with its mark.
    pub fn finish(self) -> Result<()> {
        let reel = self.reel?;
        if self.is_sdk && self.has_sound_events {
            note_unheard_events("the take");
        }
        reel.finish(self.frames)
    }

    fn write(&mut self, write: impl FnOnce(&mut Reel) -> Result<()>) -> Result<()> {
        if let Ok(Err(error)) = self.reel.as_mut().map(write) {
            self.reel = Err(error);
        }
        Ok(())
    }
}

fn sources(rate: Rate, mixer: Option<SampleRate>) -> Sources {
    let mut options = retake_mix::Options::new(rate);
    options.sample_rate = stream_rate(mixer);
    Sources { options, own_mixer: true, events: None }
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
        self.write(|reel| reel.picture(picture))
    }

    fn samples(&mut self, frame: Frame, rate: SampleRate, samples: &[f32]) -> Result<()> {
        if !mem::replace(&mut self.has_had_samples, true) {
            let sound = sources(self.rate, Some(rate));
            self.write(|reel| reel.hear_instead(&sound))?;
        }
        self.write(|reel| reel.samples(frame, rate, samples))
    }

    fn event(&mut self, _frame: Frame, event: &Event) -> Result<()> {
        self.has_sound_events |= event.is_sound();
        Ok(())
    }

    fn has_had_enough(&self) -> bool {
        self.reel.is_err()
    }

    fn end_frame(&mut self, frame: Frame) -> Result<()> {
        self.frames = frame.next();
        self.write(|reel| reel.end_frame(frame))
    }
}

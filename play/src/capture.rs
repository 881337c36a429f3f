//! The frame stream of a game that is being recorded.

use crate::compositor::PictureOptions;
use crate::monotony::Monotony;
use crate::output_viewer::{OutputViewer, SharedSize};
use crate::outputs::{Destination, Format};
use crate::schedule::Schedule;
use crate::sound::{Sources, note_unheard_events, stream_rate};
use anyhow::{Result, ensure};
use retake_format::{Event, Frame, Picture, Rate, SampleRate};
use retake_host::{Hello, Integration, Viewer};
use retake_shell::CancelToken;
use std::mem;
use std::path::Path;

/// A viewer that writes every frame of a run whose length is not known ahead.
///
/// If writing fails, it ends the run well and tells afterwards, so that the take is kept.
pub struct Capture {
    rate: Rate,
    /// Or why writing it failed.
    output: Result<OutputViewer>,
    monotony: Monotony,
    /// The game's first samples, if they come before its first picture, settle the stream's rate.
    has_had_samples: bool,
    frames: Frame,
    /// A hooked game's mixer plays its sound events, and nobody plays an SDK game's.
    is_sdk: bool,
    has_sound_events: bool,
}

impl Capture {
    /// Opens the file, folder or pipe, or stdout for `-`.
    pub fn new(path: &Path, rate: Rate, cancel: CancelToken) -> Result<Self> {
        let format = Format::of(path)?;
        ensure!(
            format != Format::Wav,
            "--capture writes pictures, which a WAV cannot hold: name a .nut file"
        );
        let (schedule, sound) = (Schedule::new(rate, Frame::MAX, false), sources(rate, None));
        let (pictures, size) = (PictureOptions::default(), SharedSize::default());
        let destination = Destination::open(path, format)?;
        let (sound, monotony) = (Some(&sound), Monotony::default());
        let output = OutputViewer::new(
            &schedule,
            pictures,
            sound,
            destination,
            size,
            monotony.clone(),
            cancel,
        )?;
        Ok(Self {
            rate,
            output: Ok(output),
            monotony,
            has_had_samples: false,
            frames: Frame(0),
            is_sdk: false,
            has_sound_events: false,
        })
    }

    /// Ends the stream with its mark.
    pub fn finish(self) -> Result<()> {
        let output = self.output?;
        if self.is_sdk && self.has_sound_events {
            note_unheard_events("the take");
        }
        self.monotony.report();
        output.finish(self.frames)
    }

    fn write(&mut self, write: impl FnOnce(&mut OutputViewer) -> Result<()>) -> Result<()> {
        if let Ok(Err(error)) = self.output.as_mut().map(write) {
            self.output = Err(error);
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
        self.is_sdk = hello.integration == Integration::Sdk;
        Ok(())
    }

    fn plan(&mut self, _frame: Frame, blends: &mut Vec<f32>) {
        blends.push(1.0);
    }

    fn picture(&mut self, picture: Option<Picture>) -> Result<()> {
        self.write(|output| output.picture(picture))
    }

    fn samples(&mut self, frame: Frame, rate: SampleRate, samples: &[f32]) -> Result<()> {
        if !mem::replace(&mut self.has_had_samples, true) {
            let sound = sources(self.rate, Some(rate));
            self.write(|output| output.hear_instead(&sound))?;
        }
        self.write(|output| output.samples(frame, rate, samples))
    }

    fn event(&mut self, _frame: Frame, event: &Event) -> Result<()> {
        self.has_sound_events |= event.is_sound();
        Ok(())
    }

    fn has_had_enough(&self) -> bool {
        self.output.is_err()
    }

    fn end_frame(&mut self, frame: Frame) -> Result<()> {
        self.frames = frame.next();
        self.write(|output| output.end_frame(frame))
    }
}

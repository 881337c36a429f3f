//! A replay's sound events and the game's own samples, as one track.

use crate::failure;
use retake_format::{ContentHash, SoundStart};
use retake_mix::internal::Resampler;
use retake_mix::{Mixer, Options, Sounds};
use retake_sdk::internal::{Run, read_sound};
use retake_sdk::{Event, Frame, Rate, Result, SampleRate, Setup};
use std::collections::HashSet;

/// Its samples are left and right in turn, and come a few milliseconds behind the frames.
pub struct Soundtrack {
    options: Options,
    sounds: Sounds,
    loaded: HashSet<ContentHash>,
    mixer: Mixer,
    resampler: Resampler,
    /// What each of the two has made, and the other has not yet.
    mixed: Vec<f32>,
    own: Vec<f32>,
}

impl Soundtrack {
    pub fn new(rate: Rate) -> Result<Self> {
        let (options, sounds) = (Options::new(rate), Sounds::new());
        Ok(Self {
            mixer: Mixer::new(&options, &sounds).map_err(failure)?,
            resampler: Resampler::new(&options).map_err(failure)?,
            options,
            sounds,
            loaded: HashSet::new(),
            mixed: Vec::new(),
            own: Vec::new(),
        })
    }

    pub fn sample_rate(&self) -> SampleRate {
        self.options.sample_rate
    }

    /// Takes in the frame that the run has just stepped, and gives the samples that are ready.
    pub fn add(&mut self, frame: Frame, run: &Run) -> Result<Vec<f32>> {
        for event in run.events() {
            if let Event::SoundStart(start) = event {
                self.load(start, run.setup())?;
            }
            self.mixer.event(frame, event).map_err(failure)?;
        }
        self.mixer.advance(frame.next());

        let [from, to] = [frame, frame.next()].map(|frame| self.options.sample_of(frame).0);
        let silence = vec![0.0; (to - from) as usize * 2];
        let (rate, samples) = run.samples().unwrap_or((self.sample_rate(), &silence));
        self.resampler.push(frame, rate, samples, &mut self.own);
        self.ready()
    }

    /// The rest of a take of so many frames.
    pub fn finish(&mut self, frames: Frame) -> Result<Vec<f32>> {
        self.mixer.finish(frames);
        self.resampler.finish(frames, &mut self.own);
        self.ready()
    }

    fn load(&mut self, start: &SoundStart, setup: &Setup) -> Result<()> {
        if self.loaded.insert(start.hash) {
            self.sounds.insert(read_sound(setup, &start.name)?);
        }
        Ok(())
    }

    fn ready(&mut self) -> Result<Vec<f32>> {
        while let Some(slice) = self.mixer.pull().map_err(failure)? {
            self.mixed.extend_from_slice(slice.samples());
        }
        let both = ..self.mixed.len().min(self.own.len());
        Ok(self.mixed.drain(both).zip(self.own.drain(both)).map(|(a, b)| a + b).collect())
    }
}

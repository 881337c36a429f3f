//! A replay's sound: the game's own samples, its sound events, or the sum of both.

use retake_format::{Event, Frame, SampleRate};
use retake_mix::{Mixer, Options, Resampler, Result, Sounds};
use std::ops::Range;

/// Each picture that passes pushes the mixer's tables out of the caches, so it mixes for a fifth of
/// a second at a time.
const BATCHES_A_SECOND: u32 = 5;

/// Takes what a replay reports, and gives out samples by their place in a straight run.
pub struct Soundtrack {
    options: Options,
    own: Option<Track<Resampler>>,
    events: Option<Track<Mixer>>,
    /// The rate of the game's latest samples, and the frame after theirs.
    own_clock: (SampleRate, Frame),
    /// The place of the first sample in the tracks.
    position: u64,
    /// The place from which events are next mixed.
    next_batch: u64,
}

struct Track<T> {
    source: T,
    ready: Vec<f32>,
}

impl Soundtrack {
    /// Has the game's samples if `own_mixer`, and its events if there are `sounds` to play them with.
    pub fn new(options: &Options, own_mixer: bool, sounds: Option<&Sounds>) -> Result<Self> {
        Ok(Self {
            own: own_mixer.then(|| Resampler::new(options)).transpose()?.map(Track::new),
            events: sounds.map(|sounds| Mixer::new(options, sounds)).transpose()?.map(Track::new),
            own_clock: (options.sample_rate, Frame(0)),
            position: options.sample_of(options.from).0,
            next_batch: 0,
            options: options.clone(),
        })
    }

    /// The output's.
    pub(crate) fn sample_rate(&self) -> SampleRate {
        self.options.sample_rate
    }

    /// Takes in a frame of the game's own mixer, left and right in turn.
    pub(crate) fn samples(&mut self, frame: Frame, rate: SampleRate, samples: &[f32]) {
        if let Some(own) = &mut self.own {
            own.source.push(frame, rate, samples, &mut own.ready);
            self.own_clock = (rate, frame.next());
        }
    }

    /// Takes in an event.
    pub(crate) fn event(&mut self, frame: Frame, event: &Event) -> Result<()> {
        if let Some(mixer) = &mut self.events {
            mixer.source.event(frame, event)?;
        }
        // After a seek, hours of events may come before the first frame ends.
        self.pull_batch(frame)
    }

    /// Says that all of a frame has been given.
    pub(crate) fn end_frame(&mut self, frame: Frame) -> Result<()> {
        // A mixer that has not started, or has stopped, must not hold up the sound.
        let (rate, heard_until) = self.own_clock;
        if self.own.is_some() && heard_until <= frame {
            let [start, end] =
                [frame, frame.next()].map(|it| self.options.rate.sample_of(it, rate).0);
            self.samples(frame, rate, &vec![0.0; (end - start) as usize * 2]);
        }
        if let Some(mixer) = &mut self.events {
            mixer.source.advance(frame.next());
        }
        self.pull_batch(frame)
    }

    /// Says that the take has ended, after so many frames.
    pub(crate) fn finish(&mut self, frames: Frame) -> Result<()> {
        if let Some(own) = &mut self.own {
            own.source.flush(frames, &mut own.ready);
        }
        self.pull()?;
        if let Some(mixer) = &mut self.events {
            mixer.source.finish(frames);
        }
        self.pull()
    }

    /// Up to where every source has given its samples.
    pub(crate) fn ready_until(&mut self) -> u64 {
        self.position + self.tracks().map(|track| track.len() as u64 / 2).min().unwrap_or(0)
    }

    /// Where the sound ends that rings on after the last frame, if that was asked for.
    pub(crate) fn end_of_tail(&self) -> Option<u64> {
        let mixer = self.events.as_ref().filter(|_| self.options.tail)?;
        Some(self.position + mixer.ready.len() as u64 / 2)
    }

    /// A stretch of the sound, with silence where there is none. All before its end is forgotten.
    pub(crate) fn take(&mut self, stretch: Range<u64>) -> Vec<f32> {
        let [skipped, used] =
            [stretch.start, stretch.end].map(|at| at.saturating_sub(self.position) as usize * 2);
        let mut sum = vec![0.0; used - skipped];
        for track in self.tracks() {
            let samples = track.drain(..used.min(track.len())).skip(skipped);
            sum.iter_mut().zip(samples).for_each(|(sum, sample)| *sum += sample);
        }
        self.position = stretch.end;
        sum
    }

    fn tracks(&mut self) -> impl Iterator<Item = &mut Vec<f32>> {
        let own = self.own.iter_mut().map(|own| &mut own.ready);
        own.chain(self.events.iter_mut().map(|mixer| &mut mixer.ready))
    }

    fn pull_batch(&mut self, frame: Frame) -> Result<()> {
        let now = self.options.sample_of(frame).0;
        if now < self.next_batch {
            return Ok(());
        }
        self.next_batch = now + u64::from(self.options.sample_rate.0 / BATCHES_A_SECOND);
        self.pull()
    }

    fn pull(&mut self) -> Result<()> {
        if let Some(mixer) = &mut self.events {
            while let Some(slice) = mixer.source.pull()? {
                mixer.ready.extend(slice.samples());
            }
        }
        Ok(())
    }
}

impl<T> Track<T> {
    fn new(source: T) -> Self {
        Self { source, ready: Vec::new() }
    }
}

//! The sound that goes with a schedule: the game's own samples, its sound events, or both.

use crate::schedule::Schedule;
use anyhow::Result;
use retake_format::{Event, Frame, SampleRate};
use retake_mix::internal::Resampler;
use retake_mix::{Mixer, Options, Sounds};
use retake_shell::note;
use std::ops::Range;

/// What is to be heard.
#[derive(Clone)]
pub struct Sources {
    /// For the take as a whole.
    pub options: Options,
    /// Whether the samples of the game's own mixer are.
    pub own_mixer: bool,
    /// Where the files are, if sound events are.
    pub events: Option<Sounds>,
}

impl Sources {
    /// The options for what passes during a schedule.
    pub fn options_for(&self, schedule: &Schedule) -> Options {
        let mut options = self.options.clone();
        (options.from, options.to) = (schedule.span().start, Some(schedule.span().end));
        options
    }

    /// The frames to replay. Filters reach a little to both sides of what is heard.
    pub fn frames_needed(&self, schedule: &Schedule) -> Range<Frame> {
        let mut options = self.options_for(schedule);
        options.tail = false;
        let (span, horizon) = (schedule.span(), options.horizon().unwrap_or(Frame::MAX));
        // Earlier events are in the take, but earlier samples come only from the game.
        let lead = if self.own_mixer { horizon.0 - span.end.0 } else { 0 };
        Frame(span.start.0.saturating_sub(lead))..horizon
    }
}

/// Takes what a replay reports, and gives out samples by their place in a straight run.
pub struct Sound {
    options: Options,
    own: Option<Lane<Resampler>>,
    events: Option<(Lane<Mixer>, Sounds)>,
    /// The rate of the game's latest samples, and the frame after theirs.
    own_clock: (SampleRate, Frame),
    /// The place of the first sample in the lanes.
    position: u64,
}

struct Lane<T> {
    source: T,
    ready: Vec<f32>,
}

impl Sound {
    pub fn new(sources: &Sources, schedule: &Schedule) -> Result<Self> {
        let options = sources.options_for(schedule);
        let own = sources.own_mixer.then(|| Resampler::new(&options)).transpose()?;
        let events = match &sources.events {
            Some(sounds) => Some((Lane::new(Mixer::new(&options, sounds)?), sounds.clone())),
            None => None,
        };
        Ok(Self {
            own: own.map(Lane::new),
            events,
            own_clock: (options.sample_rate, Frame(0)),
            position: options.sample_of(options.from).0,
            options,
        })
    }

    pub fn rate(&self) -> SampleRate {
        self.options.sample_rate
    }

    pub fn samples(&mut self, frame: Frame, rate: SampleRate, samples: &[f32]) {
        if let Some(own) = &mut self.own {
            own.source.push(frame, rate, samples, &mut own.ready);
            self.own_clock = (rate, frame.next());
        }
    }

    pub fn event(&mut self, frame: Frame, event: &Event) -> Result<()> {
        if let Some((mixer, _)) = &mut self.events {
            mixer.source.event(frame, event)?;
        }
        // After a seek, hours of events may come before the first frame ends.
        self.pull()
    }

    pub fn end_frame(&mut self, frame: Frame) -> Result<()> {
        // A mixer that has not started, or has stopped, must not hold up the sound.
        let (rate, heard_until) = self.own_clock;
        if self.own.is_some() && heard_until <= frame {
            let [start, end] =
                [frame, frame.next()].map(|it| self.options.rate.sample_of(it, rate).0);
            self.samples(frame, rate, &vec![0.0; (end - start) as usize * 2]);
        }
        if let Some((mixer, _)) = &mut self.events {
            mixer.source.advance(frame.next());
        }
        self.pull()
    }

    /// Says that the take has ended, after so many frames.
    pub fn finish(&mut self, frames: Frame) -> Result<()> {
        if let Some(own) = &mut self.own {
            own.source.finish(frames, &mut own.ready);
        }
        if let Some((mixer, _)) = &mut self.events {
            mixer.source.finish(frames);
        }
        self.pull()
    }

    /// Up to where every source has given its samples.
    pub fn ready_until(&mut self) -> u64 {
        self.position + self.lanes().map(|lane| lane.len() as u64 / 2).min().unwrap_or(0)
    }

    /// Where the sound ends that rings on after the last frame, if that was asked for.
    pub fn end_of_tail(&self) -> Option<u64> {
        let (mixer, _) = self.events.as_ref().filter(|_| self.options.tail)?;
        Some(self.position + mixer.ready.len() as u64 / 2)
    }

    /// A stretch of the sound, with silence where there is none. All before its end is forgotten.
    pub fn take(&mut self, stretch: Range<u64>) -> Vec<f32> {
        let [skipped, used] =
            [stretch.start, stretch.end].map(|at| at.saturating_sub(self.position) as usize * 2);
        let mut sum = vec![0.0; used - skipped];
        for lane in self.lanes() {
            let samples = lane.drain(..used.min(lane.len())).skip(skipped);
            sum.iter_mut().zip(samples).for_each(|(sum, sample)| *sum += sample);
        }
        self.position = stretch.end;
        sum
    }

    fn lanes(&mut self) -> impl Iterator<Item = &mut Vec<f32>> {
        let own = self.own.iter_mut().map(|own| &mut own.ready);
        own.chain(self.events.iter_mut().map(|(mixer, _)| &mut mixer.ready))
    }

    fn pull(&mut self) -> Result<()> {
        if let Some((mixer, sounds)) = &mut self.events {
            while let Some(slice) = mixer.source.pull()? {
                mixer.ready.extend(slice.samples());
            }
            sounds.take_notes().into_iter().for_each(note);
        }
        Ok(())
    }
}

impl<T> Lane<T> {
    fn new(source: T) -> Self {
        Self { source, ready: Vec::new() }
    }
}

/// The rate for a game's own sound. It is kept if it is a usual one for video, and so good enough
/// for music that is laid under it later.
pub fn stream_rate(mixer: Option<SampleRate>) -> SampleRate {
    mixer.filter(|rate| [44_100, 88_200, 96_000].contains(&rate.0)).unwrap_or(SampleRate(48_000))
}

/// Only `mix` and `retake render` turn sound events into sound.
pub fn note_unheard_events(take: &str) {
    note(format_args!(
        "{take} has sound events, which are not in this output: use `retake render`, or `mix` and \
         then `mux --audio`"
    ));
}

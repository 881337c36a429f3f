//! Several ranges of a take from one replay, each with an output of its own.
//!
//! They may overlap, and come in any order. The game draws an instant once, however many want it.

use crate::compositor::PictureOptions;
use crate::job::Job;
use crate::output_viewer::{OutputViewer, SharedSize};
use crate::outputs::Destination;
use crate::schedule::{Schedule, span_of};
use crate::sound::{Sources, frames_needed};
use anyhow::{Context, Result};
use retake_format::{Event, Frame, Picture, SampleRate, Size};
use retake_frames::try_resize;
use retake_host::Viewer;
use std::collections::VecDeque;
use std::ops::Range;

/// One of the outputs of a replay.
pub struct Excerpt {
    pub schedule: Schedule,
    pub pictures: PictureOptions,
    pub sound: Option<Sources>,
    /// It is finished as soon as its range has passed, so that few are open at once. That is before
    /// the replay's verdict, so it must be a place that the user does not see.
    pub destination: Destination,
}

/// Shows each excerpt its part of a replay.
pub(crate) struct Excerpts {
    /// `None` once it is finished.
    outputs: Vec<Option<Output>>,
    /// For each picture that has been planned and has not come, the outputs that want it.
    wanted_by: VecDeque<Vec<usize>>,
    /// How many pictures have come that were not the same as the last.
    pictures: u64,
    /// The latest of those, if an output was not shown it. The next may be the same.
    latest: Option<(Size, Vec<u8>)>,
    take_frames: Frame,
}

struct Output {
    viewer: OutputViewer,
    frames: Range<Frame>,
    /// How many of its planned pictures have not come.
    owed: usize,
    /// What [`Excerpts::pictures`] was when it was last shown one.
    has_seen: u64,
}

impl Excerpts {
    pub fn new(job: &Job, excerpts: Vec<Excerpt>) -> Result<Self> {
        let output = |Excerpt { schedule, pictures, sound, destination }| {
            let viewer = OutputViewer::new(
                &schedule,
                pictures,
                sound.as_ref(),
                destination,
                SharedSize::default(),
                job.monotony.clone(),
                job.game.cancel.clone(),
            )?;
            let frames = frames_needed(&schedule, sound.as_ref());
            Ok(Some(Output { viewer, frames, owed: 0, has_seen: 0 }))
        };
        Ok(Self {
            outputs: excerpts.into_iter().map(output).collect::<Result<_>>()?,
            wanted_by: VecDeque::new(),
            pictures: 0,
            latest: None,
            take_frames: job.take.frames(),
        })
    }

    /// From the first frame that any of them needs to the last.
    pub fn frames(&self) -> Range<Frame> {
        span_of(self.outputs.iter().flatten().map(|output| output.frames.clone()))
    }

    /// Completes those that lasted to the replay's end.
    pub fn finish(self) -> Result<()> {
        self.outputs.into_iter().flatten().try_for_each(|it| it.viewer.finish(self.take_frames))
    }

    fn begun_by(&mut self, frame: Frame) -> impl Iterator<Item = (usize, &mut Output)> {
        let outputs = self.outputs.iter_mut().enumerate();
        outputs
            .filter_map(|(index, output)| Some((index, output.as_mut()?)))
            .filter(move |(_, output)| output.frames.start <= frame)
    }

    fn keep(&mut self, picture: Picture) -> Result<()> {
        let (size, rgba) = self.latest.get_or_insert((picture.layout.size, Vec::new()));
        *size = picture.layout.size;
        try_resize(rgba, size.pixels() * 4)?;
        picture.copy_over(rgba);
        Ok(())
    }
}

impl Viewer for Excerpts {
    fn plan(&mut self, frame: Frame, blends: &mut Vec<f32>) {
        let (mut wishes, mut own) = (Vec::new(), Vec::new());
        for (index, output) in self.begun_by(frame) {
            output.viewer.plan(frame, &mut own);
            output.owed += own.len();
            wishes.extend(own.drain(..).map(|blend| (blend, index)));
        }
        wishes.sort_by(|a, b| a.0.total_cmp(&b.0));
        for alike in wishes.chunk_by(|a, b| a.0 == b.0) {
            blends.push(alike[0].0);
            self.wanted_by.push_back(alike.iter().map(|&(_, index)| index).collect());
        }
    }

    fn picture(&mut self, picture: Option<Picture>) -> Result<()> {
        let wanted_by = self.wanted_by.pop_front().context("the game drew unasked")?;
        if let Some(picture) = picture {
            self.pictures += 1;
            if wanted_by.len() < self.outputs.iter().flatten().count() {
                self.keep(picture)?;
            }
        }
        let latest = self.latest.as_ref().map(|(size, rgba)| Picture::rgba(*size, rgba));
        for index in wanted_by {
            let output = self.outputs[index].as_mut().expect("it is owed this picture");
            let has_missed_it = output.has_seen < self.pictures;
            output.viewer.picture(picture.or(latest.filter(|_| has_missed_it)))?;
            (output.owed, output.has_seen) = (output.owed - 1, self.pictures);
        }
        Ok(())
    }

    fn samples(&mut self, frame: Frame, rate: SampleRate, samples: &[f32]) -> Result<()> {
        self.begun_by(frame).try_for_each(|(_, output)| output.viewer.samples(frame, rate, samples))
    }

    /// A sound from before a range may ring on into it.
    fn event(&mut self, frame: Frame, event: &Event) -> Result<()> {
        self.outputs.iter_mut().flatten().try_for_each(|output| output.viewer.event(frame, event))
    }

    fn end_frame(&mut self, frame: Frame) -> Result<()> {
        self.begun_by(frame).try_for_each(|(_, output)| output.viewer.end_frame(frame))?;
        let is_whole = |output: &mut Output| output.frames.end <= frame.next() && output.owed == 0;
        let mut whole = self.outputs.iter_mut().filter_map(|output| output.take_if(is_whole));
        whole.try_for_each(|output| output.viewer.finish(self.take_frames))
    }
}

//! The viewer that asks a game for a schedule's instants, and makes an output of them.

use crate::compositor::{Captions, Composed, Compositor, PictureOptions};
use crate::monotony::{Monotony, Mouse};
use crate::outputs::{Destination, OpenOutput};
use crate::schedule::{Instants, Schedule};
use crate::sound::Sources;
use anyhow::{Context, Result};
use retake_format::stream::StreamHeader;
use retake_format::{Event, Frame, HookRules, Picture, SampleRate, Size};
use retake_host::Viewer;
use retake_movie::MovieWriter;
use retake_shell::{CancelToken, note};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// How much of the output may wait for a first picture to tell its size.
const LONGEST_BLANK: Duration = Duration::from_secs(60);

/// The size of an output. Parts that are made side by side share it, and the first decides.
#[derive(Clone)]
pub struct SharedSize {
    pub size: Arc<OnceLock<Size>>,
    pub decides: bool,
}

pub struct OutputViewer {
    schedule: Schedule,
    options: PictureOptions,
    size: SharedSize,
    monotony: Monotony,
    mouse: Mouse,
    cancel: CancelToken,
    to_plan: Instants,
    to_come: Instants,
    captions: Option<Captions>,
    /// Until the size is known.
    destination: Option<Destination>,
    /// How many pictures came before then. None showed anything.
    blanks: u64,
    /// From then on.
    compositor: Option<Compositor>,
    movie: MovieWriter<OpenOutput>,
    /// The frame that the first instant of the next picture lies in.
    caption_frame: Option<Frame>,
}

impl Default for SharedSize {
    fn default() -> Self {
        Self { size: Arc::default(), decides: true }
    }
}

impl SharedSize {
    /// The size, which is the one proposed or else a usual one if it falls to this to decide.
    pub fn settle(&self, proposed: Option<Size>) -> Size {
        let proposed = proposed.unwrap_or(HookRules::default().display);
        *if self.decides { self.size.get_or_init(|| proposed) } else { self.size.wait() }
    }
}

impl OutputViewer {
    pub fn new(
        schedule: &Schedule,
        options: PictureOptions,
        sound: Option<&Sources>,
        destination: Destination,
        size: SharedSize,
        monotony: Monotony,
        cancel: CancelToken,
    ) -> Result<Self> {
        let has_pictures = destination.has_pictures();
        let mut pictures = schedule.clone();
        if !has_pictures {
            pictures.frames.start = pictures.frames.end;
        }
        let sound = sound.map(|sources| sources.soundtrack(schedule)).transpose()?;
        let mut viewer = Self {
            schedule: schedule.clone(),
            options,
            size,
            monotony,
            mouse: None,
            cancel,
            to_plan: pictures.instants(),
            to_come: pictures.instants(),
            captions: (options.overlay && has_pictures).then(Captions::default),
            destination: Some(destination),
            blanks: 0,
            compositor: None,
            movie: MovieWriter::new(schedule.fps, schedule.frames.start, sound),
            caption_frame: None,
        };
        if !has_pictures {
            viewer.movie.skip_pictures(schedule.frames.end);
            viewer.start(Some(Size::new(1, 1)))?;
        }
        Ok(viewer)
    }

    /// Changes what is heard, unless the output has started. All so far must have been silence.
    pub fn hear_instead(&mut self, sources: &Sources) -> Result<()> {
        if self.destination.is_some() {
            self.movie.replace_sound(sources.soundtrack(&self.schedule)?);
        }
        Ok(())
    }

    /// Completes the output, after a take of so many frames.
    pub fn finish(mut self, take_frames: Frame) -> Result<()> {
        self.start(None)?;
        let output = self.movie.finish(take_frames)?;
        if self.blanks > 0 && !self.compositor.is_some_and(|it| it.has_seen_a_picture()) {
            note("the game showed no picture, so the frames are black");
        }
        output.finish()
    }

    /// Starts the output, unless it has started. `size` is the first picture's.
    fn start(&mut self, size: Option<Size>) -> Result<()> {
        let Some(destination) = self.destination.take() else { return Ok(()) };
        let frames = &self.schedule.frames;
        let mut header =
            StreamHeader::new(self.size.settle(self.options.size.or(size)), self.schedule.fps);
        header.sound = self.movie.sample_rate();
        header.frames = (frames.end < Frame::MAX.0).then_some(frames.end - frames.start);
        self.compositor = Some(Compositor::new(header.size, &self.options, self.schedule.blur)?);
        self.movie.open(destination.start(&header, frames.start, &self.cancel)?);
        (0..self.blanks).try_for_each(|_| self.add(None))
    }

    /// Uses a picture for the next instant, and for all after it that are the same.
    fn add(&mut self, mut picture: Option<Picture>) -> Result<()> {
        let (instant, count) = self.to_come.next_run().context("the game drew unasked")?;
        let compositor = self.compositor.as_mut().context("the output has failed")?;
        for _ in 0..count {
            let frame = *self.caption_frame.get_or_insert(instant.frame);
            let caption = || self.captions.as_mut().map(|it| it.of(frame)).unwrap_or_default();
            match compositor.add(picture.take(), caption)? {
                Composed::NotYet => continue,
                Composed::Same => self.movie.picture(None)?,
                Composed::Frame(picture) => self.movie.picture(Some(picture))?,
            }
            self.caption_frame = None;
        }
        Ok(())
    }
}

impl Viewer for OutputViewer {
    fn plan(&mut self, frame: Frame, blends: &mut Vec<f32>) {
        self.to_plan.plan(frame, blends);
    }

    fn picture(&mut self, picture: Option<Picture>) -> Result<()> {
        self.monotony.see(picture, self.mouse);
        let is_waiting = self.destination.is_some() && picture.is_none();
        if is_waiting && self.blanks < self.schedule.fps.frame_at(LONGEST_BLANK).0 {
            self.blanks += 1;
            return Ok(());
        }
        self.start(picture.map(|picture| picture.layout.size))?;
        self.add(picture)
    }

    fn samples(&mut self, frame: Frame, rate: SampleRate, samples: &[f32]) -> Result<()> {
        self.movie.samples(frame, rate, samples);
        Ok(())
    }

    fn event(&mut self, frame: Frame, event: &Event) -> Result<()> {
        if let Event::MouseMove(motion) = event {
            self.mouse = Some((motion.x, motion.y));
        }
        if let Some(captions) = &mut self.captions {
            captions.push(frame, event);
            captions.catch_up(self.schedule.span().start);
        }
        self.movie.event(frame, event)
    }

    fn end_frame(&mut self, frame: Frame) -> Result<()> {
        self.movie.end_frame(frame)
    }
}

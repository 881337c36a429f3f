//! Puts a replay's pictures and sound into an output, in step with each other.

use crate::camera::{Camera, Captions, Look};
use crate::outputs::{Destination, Sink};
use crate::schedule::{Instants, Schedule};
use crate::sound::Sources;
use anyhow::{Context, Result};
use retake_format::stream::StreamHeader;
use retake_format::{Event, Frame, HookRules, Picture, SampleRate, Size};
use retake_host::Viewer;
use retake_mix::internal::Soundtrack;
use retake_shell::note;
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

/// The viewer that makes an output.
pub struct Reel {
    schedule: Schedule,
    look: Look,
    size: SharedSize,
    to_plan: Instants,
    to_come: Instants,
    captions: Option<Captions>,
    sound: Option<Soundtrack>,
    /// Until the size is known.
    destination: Option<Destination>,
    /// How many pictures came before then. None showed anything.
    blanks: u64,
    rolling: Option<(Camera, Box<dyn Sink>)>,
    /// The next output frame to get its picture, and the next to get its sound.
    pictured: u64,
    voiced: u64,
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

impl Reel {
    pub fn new(
        schedule: &Schedule,
        look: Look,
        sound: Option<&Sources>,
        destination: Destination,
        size: SharedSize,
    ) -> Result<Self> {
        let has_pictures = destination.has_pictures();
        let mut pictures = schedule.clone();
        if !has_pictures {
            pictures.frames.start = pictures.frames.end;
        }
        let mut reel = Self {
            schedule: schedule.clone(),
            look,
            size,
            to_plan: pictures.instants(),
            to_come: pictures.instants(),
            captions: (look.overlay && has_pictures).then(Captions::default),
            sound: sound.map(|sources| sources.soundtrack(schedule)).transpose()?,
            destination: Some(destination),
            blanks: 0,
            rolling: None,
            pictured: pictures.frames.start,
            voiced: schedule.frames.start,
            caption_frame: None,
        };
        if !has_pictures {
            reel.start(Some(Size::new(1, 1)))?;
        }
        Ok(reel)
    }

    /// Changes what is heard, unless the output has started. All so far must have been silence.
    pub fn hear_instead(&mut self, sources: &Sources) -> Result<()> {
        if self.rolling.is_none() {
            self.sound = Some(sources.soundtrack(&self.schedule)?);
        }
        Ok(())
    }

    /// Completes the output, after a take of so many frames.
    pub fn finish(mut self, take_frames: Frame) -> Result<()> {
        self.start(None)?;
        if let Some(sound) = &mut self.sound {
            sound.finish(take_frames)?;
        }
        self.release_sound(true)?;
        let (camera, mut sink) = self.rolling.context("the output has failed")?;
        if let Some(sound) = &mut self.sound {
            let end = self.schedule.fps.sample_of(Frame(self.voiced), sound.sample_rate()).0;
            if let Some(tail) = sound.end_of_tail().filter(|&tail| tail > end) {
                sink.samples(sound.take(end..tail))?;
            }
        }
        if self.blanks > 0 && !camera.has_seen_a_picture() {
            note("the game showed no picture, so the frames are black");
        }
        sink.finish()
    }

    /// Starts the output, unless it has started. `size` is the first picture's.
    fn start(&mut self, size: Option<Size>) -> Result<()> {
        let Some(destination) = self.destination.take() else { return Ok(()) };
        let frames = &self.schedule.frames;
        let mut header =
            StreamHeader::new(self.size.settle(self.look.size.or(size)), self.schedule.fps);
        header.sound = self.sound.as_ref().map(Soundtrack::sample_rate);
        header.frames = (frames.end < Frame::MAX.0).then_some(frames.end - frames.start);
        let camera = Camera::new(header.size, &self.look, self.schedule.blur);
        self.rolling = Some((camera, destination.start(&header, frames.start)?));
        (0..self.blanks).try_for_each(|_| self.expose(None))
    }

    /// Uses a picture for the next instant, and for all after it that are the same.
    fn expose(&mut self, mut picture: Option<Picture>) -> Result<()> {
        let (instant, count) = self.to_come.next_run().context("the game drew unasked")?;
        for _ in 0..count {
            let (camera, sink) = self.rolling.as_mut().context("the output has failed")?;
            let frame = *self.caption_frame.get_or_insert(instant.frame);
            let caption = || self.captions.as_mut().map(|it| it.of(frame)).unwrap_or_default();
            if camera.expose(picture.take(), caption, sink.as_mut())? {
                self.pictured += 1;
                self.caption_frame = None;
                self.release_sound(false)?;
            }
        }
        Ok(())
    }

    /// Sends each frame's sound once that and its picture are there, or at the end, what there is.
    fn release_sound(&mut self, is_over: bool) -> Result<()> {
        let (Some(sound), Some((_, sink))) = (&mut self.sound, &mut self.rolling) else {
            return Ok(());
        };
        while self.voiced < self.pictured {
            let [start, end] = [self.voiced, self.voiced + 1]
                .map(|frame| self.schedule.fps.sample_of(Frame(frame), sound.sample_rate()).0);
            if !is_over && sound.ready_until() < end {
                break;
            }
            sink.samples(sound.take(start..end))?;
            self.voiced += 1;
        }
        Ok(())
    }
}

impl Viewer for Reel {
    fn plan(&mut self, frame: Frame, blends: &mut Vec<f32>) {
        self.to_plan.plan(frame, blends);
    }

    fn picture(&mut self, picture: Option<Picture>) -> Result<()> {
        let is_waiting = self.rolling.is_none() && picture.is_none();
        if is_waiting && self.blanks < self.schedule.fps.frame_at(LONGEST_BLANK).0 {
            self.blanks += 1;
            return Ok(());
        }
        self.start(picture.map(|picture| picture.layout.size))?;
        self.expose(picture)
    }

    fn samples(&mut self, frame: Frame, rate: SampleRate, samples: &[f32]) -> Result<()> {
        if let Some(sound) = &mut self.sound {
            sound.samples(frame, rate, samples);
        }
        Ok(())
    }

    fn event(&mut self, frame: Frame, event: &Event) -> Result<()> {
        if let Some(captions) = &mut self.captions {
            captions.push(frame, event);
            captions.catch_up(self.schedule.span().start);
        }
        Ok(self.sound.as_mut().map_or(Ok(()), |sound| sound.event(frame, event))?)
    }

    fn end_frame(&mut self, frame: Frame) -> Result<()> {
        if let Some(sound) = &mut self.sound {
            sound.end_frame(frame)?;
        }
        self.release_sound(false)
    }
}

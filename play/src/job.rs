//! One replay of a take, with all that was asked of it.

use crate::compositor::PictureOptions;
use crate::excerpts::{Excerpt, Excerpts};
use crate::monotony::Monotony;
use crate::output_viewer::{OutputViewer, SharedSize};
use crate::outputs::Destination;
use crate::profile::Profile;
use crate::schedule::{Instants, Schedule, span_of};
use crate::sound::{Sources, frames_needed};
use anyhow::{Result, ensure};
use retake_format::{Event, Frame, Picture, SampleRate};
use retake_host::{GameArgs, Nobody, ProfileRow, ReplayOptions, Verdict, Viewer, replay};
use retake_mix::Sounds;
use retake_shell::{TakeFile, note};
use std::ops::Range;

#[derive(Clone)]
pub struct Job<'a> {
    pub take: &'a TakeFile,
    pub game: GameArgs,
    pub replay: ReplayOptions,
    pub schedule: Schedule,
    pub pictures: PictureOptions,
    pub monotony: Monotony,
    pub sound: Option<Sources>,
}

/// What comes of a job, besides its verdict.
#[derive(Default)]
pub struct Outputs {
    pub frames: Option<Destination>,
    pub size: SharedSize,
    pub profile: Option<Profile>,
}

/// Shows a replay to all who want it.
struct Viewers<'a> {
    output: Option<&'a mut dyn Viewer>,
    /// What the game draws for nobody, so that drawing can be measured or checked.
    unseen: Option<Instants>,
    sounds: Option<&'a Sounds>,
    profile: Option<&'a mut Profile>,
    span: Range<Frame>,
    advance: &'a dyn Fn() -> Result<()>,
}

impl Job<'_> {
    /// How many frames of the take pass, which is what its progress counts.
    pub fn length(&self) -> u64 {
        let span = self.schedule.span();
        span.end.0 - span.start.0
    }

    /// Runs the game unseen, so that the sounds in its memory reach the user's cache.
    pub fn fetch_sounds(&self) -> Result<()> {
        let game = GameArgs { quiet: true, ..self.game.clone() };
        let to = Some(self.schedule.span().end);
        let options = ReplayOptions { hears: true, to, ..self.replay.clone() };
        replay(self.take, &game, &options, &mut Nobody).map(drop)
    }

    /// Replays, and finishes the outputs if the replay is usable. `advance` hears of each frame in
    /// the range, and may end the run.
    pub fn run(&self, outputs: Outputs, advance: &dyn Fn() -> Result<()>) -> Result<Verdict> {
        let Outputs { frames, size, mut profile } = outputs;
        let (take, schedule, sound) = (self.take, &self.schedule, self.sound.as_ref());
        ensure!(
            frames.is_none() || take.frames() > Frame(0),
            take.flaw().unwrap_or(format!("{} has no frames", take.name()))
        );
        if let Some(profile) = &mut profile
            && let Some(failure) = profile.run_earlier(self, advance)?
        {
            return Ok(failure);
        }
        let draws = self.replay.draws
            || profile.is_some()
            || frames.as_ref().is_some_and(Destination::has_pictures);
        let output = |to| {
            let (monotony, cancel) = (self.monotony.clone(), self.game.cancel.clone());
            OutputViewer::new(schedule, self.pictures, sound, to, size, monotony, cancel)
        };
        let mut output = frames.map(output).transpose()?;
        let viewers = Viewers {
            unseen: (output.is_none() && draws).then(|| schedule.instants()),
            output: output.as_mut().map(|output| output as _),
            sounds: self.sounds(),
            profile: profile.as_mut(),
            span: schedule.span(),
            advance,
        };
        let verdict = self.replay(frames_needed(schedule, sound), draws, viewers)?;
        if verdict.is_usable() {
            profile.map(Profile::finish).transpose()?;
            output.map(|output| output.finish(take.frames())).transpose()?;
        }
        Ok(verdict)
    }

    /// Replays once for all of the excerpts, which stand in for the job's own schedule. Their sound
    /// must be the job's or none. `advance` hears of each frame from the first of them to the last.
    pub fn run_excerpts(
        &self,
        excerpts: Vec<Excerpt>,
        advance: &dyn Fn() -> Result<()>,
    ) -> Result<Verdict> {
        let span = span_of(excerpts.iter().map(|excerpt| excerpt.schedule.span()));
        let mut excerpts = Excerpts::new(self, excerpts)?;
        let frames = excerpts.frames();
        let (output, sounds) = (Some(&mut excerpts as _), self.sounds());
        let viewers = Viewers { output, unseen: None, sounds, profile: None, span, advance };
        let verdict = self.replay(frames, true, viewers)?;
        if verdict.is_usable() {
            excerpts.finish()?;
        }
        Ok(verdict)
    }

    fn replay(&self, frames: Range<Frame>, draws: bool, mut viewers: Viewers) -> Result<Verdict> {
        let options = ReplayOptions {
            from: frames.start,
            to: Some(frames.end),
            draws,
            hears: viewers.sounds.is_some(),
            profile: viewers.profile.is_some(),
            ..self.replay.clone()
        };
        replay(self.take, &self.game, &options, &mut viewers)
    }

    fn sounds(&self) -> Option<&Sounds> {
        self.sound.as_ref().and_then(|sound| sound.events.as_ref())
    }
}

impl Viewers<'_> {
    fn show(&mut self, show: impl FnOnce(&mut dyn Viewer) -> Result<()>) -> Result<()> {
        match &mut self.output {
            Some(output) => show(*output),
            None => show(&mut Nobody),
        }
    }
}

impl Viewer for Viewers<'_> {
    fn plan(&mut self, frame: Frame, blends: &mut Vec<f32>) {
        if let Some(output) = &mut self.output {
            output.plan(frame, blends);
        } else if let Some(unseen) = &mut self.unseen {
            unseen.plan(frame, blends);
        }
    }

    fn picture(&mut self, picture: Option<Picture>) -> Result<()> {
        self.show(|output| output.picture(picture))
    }

    fn wants_samples(&self) -> bool {
        self.output.is_some()
    }

    fn samples(&mut self, frame: Frame, rate: SampleRate, samples: &[f32]) -> Result<()> {
        self.show(|output| output.samples(frame, rate, samples))
    }

    fn event(&mut self, frame: Frame, event: &Event) -> Result<()> {
        self.show(|output| output.event(frame, event))?;
        self.sounds.into_iter().flat_map(Sounds::take_notes).for_each(note);
        Ok(())
    }

    fn sound_file(&mut self, bytes: &[u8]) {
        if let Some(sounds) = self.sounds {
            sounds.insert(bytes);
        }
    }

    fn profile(&mut self, frame: Frame, row: &ProfileRow) -> Result<()> {
        self.profile.as_mut().map_or(Ok(()), |profile| profile.write(frame, row))
    }

    fn end_frame(&mut self, frame: Frame) -> Result<()> {
        if self.span.contains(&frame) {
            (self.advance)()?;
        }
        self.show(|output| output.end_frame(frame))
    }
}

//! One replay of a take, with all that was asked of it.

use crate::compositor::PictureOptions;
use crate::monotony::Monotony;
use crate::output_viewer::{OutputViewer, SharedSize};
use crate::outputs::Destination;
use crate::profile::Profile;
use crate::schedule::{Instants, Schedule};
use crate::sound::Sources;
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
    output: Option<OutputViewer>,
    /// What the game draws for nobody, so that drawing can be measured or checked.
    unseen: Option<Instants>,
    sounds: Option<&'a Sounds>,
    profile: Option<Profile>,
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
        let Outputs { frames, size, profile } = outputs;
        let (take, schedule) = (self.take, &self.schedule);
        ensure!(
            frames.is_none() || take.frames() > Frame(0),
            take.flaw().unwrap_or(format!("{} has no frames", take.name()))
        );
        let mut options = self.replay.clone();
        options.profile = profile.is_some();
        options.draws |= options.profile || frames.as_ref().is_some_and(Destination::has_pictures);
        let sounds = self.sound.as_ref().and_then(|sound| sound.events.as_ref());
        options.hears = sounds.is_some();
        let span = schedule.span();
        let heard = self.sound.as_ref().map_or(span.clone(), |it| it.frames_needed(schedule));
        (options.from, options.to) = (heard.start, Some(heard.end.max(schedule.end_of_drawing())));

        let cancel = self.game.cancel.clone();
        let output = |to| {
            let (sound, monotony) = (self.sound.as_ref(), self.monotony.clone());
            OutputViewer::new(schedule, self.pictures, sound, to, size, monotony, cancel)
        };
        let unseen = (frames.is_none() && options.draws).then(|| schedule.instants());
        let mut viewers = Viewers {
            output: frames.map(output).transpose()?,
            unseen,
            sounds,
            profile,
            span,
            advance,
        };
        let verdict = replay(take, &self.game, &options, &mut viewers)?;
        if verdict.is_usable() {
            viewers.profile.map(Profile::finish).transpose()?;
            viewers.output.map(|output| output.finish(take.frames())).transpose()?;
        }
        Ok(verdict)
    }
}

impl Viewers<'_> {
    fn show(&mut self, show: impl FnOnce(&mut dyn Viewer) -> Result<()>) -> Result<()> {
        match &mut self.output {
            Some(output) => show(output),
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

    fn profile(&mut self, _frame: Frame, row: &ProfileRow) -> Result<()> {
        self.profile.as_mut().map_or(Ok(()), |profile| profile.write(row))
    }

    fn end_frame(&mut self, frame: Frame) -> Result<()> {
        if self.span.contains(&frame) {
            (self.advance)()?;
        }
        self.show(|output| output.end_frame(frame))
    }
}

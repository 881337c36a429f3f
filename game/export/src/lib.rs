//! Exports a take as a video from inside a game, a slice at a time, so that the game can draw its
//! own progress bar and offer to cancel.
//!
//! ```no_run
//! # use retake_sdk::{Game, Session, Size, Take};
//! # use std::time::Duration;
//! # fn run(session: &Session, game: &mut dyn Game, take: &Take) -> retake_sdk::Result<()> {
//! use retake_export::{Export, Options};
//!
//! let options = Options::new(Size::new(1280, 720));
//! let mut export = Export::start(game, session.setup(), take, "lap.mp4", &options)?;
//! while export.advance(game, Duration::from_millis(15))? {
//!     println!("{:.0}%", export.progress() * 100.0);
//! }
//! # Ok(())
//! # }
//! ```

mod options;
mod os;
mod video;

pub use options::Options;

use retake_mux::Closing;
use retake_runtime::{Renderer, Replay, SavedGame, catch_panic};
use retake_sdk::{Error, Game, Result, Setup, Take};
use std::fmt::Display;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{mem, thread};
use video::Video;

/// How long to leave ffmpeg alone when it is behind.
const NAP: Duration = Duration::from_millis(1);

/// A video that is being made. The file appears when it is whole; until then an old one stays.
///
/// The game acts out the take meanwhile, so it should not call
/// [`Session::frame`](retake_sdk::Session::frame). It is put back as it was when the export ends,
/// fails or is [cancelled](Export::cancel). Dropping the export cancels it without that.
pub struct Export {
    replay: Replay,
    saved_game: SavedGame,
    renderer: Renderer,
    stage: Stage,
}

enum Stage {
    Shooting(Box<Video>),
    /// ffmpeg has every frame, and is finishing the file.
    Closing(Box<Closing>),
    Done,
    Failed,
}

impl Export {
    /// Begins a video, whose kind follows from the extension of `path`, such as `.mp4`. On Unix
    /// the process ignores `SIGPIPE` from then on, unless it has a handler.
    ///
    /// # Errors
    ///
    /// If the take cannot be watched in this game, there is no ffmpeg, or the file cannot be made.
    pub fn start(
        game: &mut dyn Game,
        setup: &Setup,
        take: &Take,
        path: impl AsRef<Path>,
        options: &Options,
    ) -> Result<Self> {
        let renderer = Renderer::new(setup, Some(options.size), options.choices.iter().cloned())?;
        let (replay, saved_game) = Replay::start(game, setup, take)?;
        match Video::new(take, path.as_ref(), options) {
            Ok(video) => {
                Ok(Self { replay, saved_game, renderer, stage: Stage::Shooting(video.into()) })
            }
            Err(error) => saved_game.restore(game).and(Err(error)),
        }
    }

    /// Works for about `budget`, and for at least a frame if ffmpeg can take one. Returns `false`
    /// once the video is finished.
    ///
    /// # Errors
    ///
    /// If the replay goes out of step or ffmpeg fails. That ends the export.
    pub fn advance(&mut self, game: &mut dyn Game, budget: Duration) -> Result<bool> {
        match self.stage {
            Stage::Done => return Ok(false),
            Stage::Failed => return Err(failure("the export has failed already")),
            Stage::Shooting(_) | Stage::Closing(_) => {}
        }
        let began = Instant::now();
        loop {
            let worked = catch_panic(self.replay.position(), || self.work(game));
            if matches!(self.stage, Stage::Done | Stage::Failed) {
                return self.leave(game).and(worked).map(|()| false);
            } else if began.elapsed() >= budget {
                return Ok(true);
            }
        }
    }

    /// How much is done, from 0 to 1. It is 1 only when the video is finished.
    pub fn progress(&self) -> f32 {
        if matches!(self.stage, Stage::Done) {
            return 1.0;
        }
        // The last hundredth stands for the frames that ffmpeg still holds.
        0.99 * self.replay.position().0 as f32 / self.replay.take().frames().0 as f32
    }

    /// Stops ffmpeg, removes what it wrote, and puts the game back as it was.
    ///
    /// # Errors
    ///
    /// If the game would not restore what it saved itself.
    pub fn cancel(mut self, game: &mut dyn Game) -> Result<()> {
        match self.stage {
            Stage::Shooting(_) | Stage::Closing(_) => self.leave(game),
            Stage::Done | Stage::Failed => Ok(()),
        }
    }

    fn leave(&mut self, game: &mut dyn Game) -> Result<()> {
        let discarded = catch_panic(self.replay.position(), || self.renderer.discard(game));
        self.saved_game.restore(game).and(discarded)
    }

    /// Does the next small piece. An error or a panic drops the stage, which stops ffmpeg.
    fn work(&mut self, game: &mut dyn Game) -> Result<()> {
        self.stage = match mem::replace(&mut self.stage, Stage::Failed) {
            Stage::Shooting(mut video) => {
                if !video.is_ready() {
                    thread::sleep(NAP);
                } else if !self.shoot(game, &mut video)? {
                    self.stage = Stage::Closing(video.close(self.replay.position())?.into());
                    return Ok(());
                }
                Stage::Shooting(video)
            }
            Stage::Closing(mut closing) => match closing.poll().map_err(failure)? {
                Some(_) => Stage::Done,
                None => {
                    thread::sleep(NAP);
                    Stage::Closing(closing)
                }
            },
            over => over,
        };
        Ok(())
    }

    /// Adds the next frame, or returns `false` if there is none.
    fn shoot(&mut self, game: &mut dyn Game, video: &mut Video) -> Result<bool> {
        let frame = self.replay.position();
        if !self.replay.step(game, false)? {
            return self.renderer.flush(game, video).map(|()| false);
        }
        video.hear(frame, self.replay.simulation())?;
        self.renderer.capture(game, video, 1.0, false).map(|()| true)
    }
}

/// The alternate form of an error has all of its causes.
fn failure(cause: impl Display) -> Error {
    Error::Export(format!("{cause:#}"))
}

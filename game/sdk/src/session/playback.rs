//! Watching a take inside the game.

use super::Live;
use super::clock::Clock;
use crate::{Frame, Game, Result, Take};
use retake_runtime::{Replay, SavedGame, catch_panic};
use std::time::{Duration, Instant};

/// How long one frame may spend on a seek or on fast play, so that the game stays responsive.
const WORK_IN_A_FRAME: Duration = Duration::from_millis(25);

const SLOWEST: f32 = 0.01;
const FASTEST: f32 = 100.0;

/// The controls of a take that is being watched. It is heard only at its own speed.
#[derive(Debug)]
pub struct Playback {
    replay: Replay,
    /// The game as it was before.
    saved_game: SavedGame,
    clock: Clock,
    speed: f32,
    paused: bool,
    seek: Option<Frame>,
    audible: bool,
    attracts: bool,
    /// Where the player's axes were at the start.
    axes: Vec<i16>,
}

impl Playback {
    /// The take.
    pub fn take(&self) -> &Take {
        self.replay.take()
    }

    /// How many frames have been played, up to [`Take::frames`].
    pub fn position(&self) -> Frame {
        self.replay.position()
    }

    /// Goes to a position, from the last snapshot before it. A long way takes several frames.
    pub fn seek(&mut self, position: Frame) {
        self.seek = Some(position.min(self.take().frames()));
    }

    /// Whether a seek is still on its way.
    pub fn is_seeking(&self) -> bool {
        self.seek.is_some()
    }

    /// Whether the take has played to its end.
    pub fn is_over(&self) -> bool {
        self.seek.is_none() && self.replay.is_over()
    }

    /// Whether it is paused.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Pauses it, or plays on.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    /// How many times its own speed it plays at.
    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// Sets the speed, which is kept from 0.01 to 100.
    pub fn set_speed(&mut self, speed: f32) {
        self.speed = if speed.is_nan() { 1.0 } else { speed.clamp(SLOWEST, FASTEST) };
    }

    /// Makes this an attract mode: watching stops by itself at the take's end, or when the player
    /// presses any button or pushes any axis.
    pub fn attract(&mut self) {
        self.attracts = true;
    }

    pub(super) fn start(game: &mut dyn Game, live: &Live, take: &Take) -> Result<Self> {
        let (replay, saved_game) = Replay::start(game, live.simulation.setup(), take)?;
        Ok(Self {
            replay,
            saved_game,
            clock: Clock::new(take.rate()),
            speed: 1.0,
            paused: false,
            seek: None,
            audible: false,
            attracts: false,
            axes: live.devices.axes().to_vec(),
        })
    }

    /// Steps and draws, or returns `false` if watching is to stop.
    pub(super) fn frame(
        &mut self,
        game: &mut dyn Game,
        live: &mut Live,
        elapsed: Duration,
    ) -> Result<bool> {
        // A button that is already down at the start is the one that began the watching.
        let is_touched = self.position() > Frame(0) && live.devices.is_touched(&self.axes);
        live.devices.discard();
        if self.attracts && (is_touched || self.is_over()) {
            return Ok(false);
        }
        let plays = !self.paused && !self.is_seeking() && !self.is_over();
        self.set_audible(game, plays && self.speed == 1.0);

        let deadline = Instant::now() + WORK_IN_A_FRAME;
        if let Some(target) = self.seek {
            self.seek_towards(game, target, deadline)?;
        } else if plays {
            self.play(game, elapsed, deadline)?;
        }
        let blend = if self.is_over() { 1.0 } else { self.clock.blend() };
        catch_panic(self.position(), || live.renderer.show(game, blend))?;
        Ok(true)
    }

    pub(super) fn end(mut self, game: &mut dyn Game) -> Result<()> {
        self.set_audible(game, false);
        self.saved_game.restore(game)
    }

    fn seek_towards(
        &mut self,
        game: &mut dyn Game,
        target: Frame,
        deadline: Instant,
    ) -> Result<()> {
        self.replay.jump_towards(game, target)?;
        while self.position() < target && self.replay.step(game, false)? {
            if Instant::now() >= deadline {
                return Ok(());
            }
        }
        self.seek = None;
        self.clock.rest();
        Ok(())
    }

    fn play(&mut self, game: &mut dyn Game, elapsed: Duration, deadline: Instant) -> Result<()> {
        self.clock.advance(elapsed, self.speed.into());
        while self.clock.take_step() && self.replay.step(game, self.audible)? {
            if self.speed > 1.0 && Instant::now() >= deadline {
                self.clock.rest();
            }
        }
        Ok(())
    }

    fn set_audible(&mut self, game: &mut dyn Game, audible: bool) {
        match (self.audible, audible) {
            (false, true) => self.replay.simulation().resume_sounds(game),
            (true, false) => self.replay.simulation().stop_sounds(game),
            _ => {}
        }
        self.audible = audible;
    }
}

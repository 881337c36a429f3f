//! Replaying a take inside the game, checked as any replay is.

use crate::simulation::Simulation;
use crate::take::{Events, weight};
use crate::{Desync, Error, Event, Frame, Game, Result, Setup, Take, cannot_save};
use retake_format::{Aspect, InputState};
use retake_replay::{FrameLog, Verifier};
use std::iter::Peekable;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The most memory that one frame's events may take, snapshots aside.
const MAX_FRAME_BYTES: usize = 16 << 20;

/// A take, and a game on its way through it.
#[derive(Debug)]
pub struct Replay {
    take: Take,
    simulation: Simulation,
    events: Peekable<Events>,
    /// The frames that can be jumped to. The first is 0.
    snapshots: Vec<Frame>,
    log: FrameLog,
    verifier: Verifier,
    /// What the take has for the frame, besides its input.
    recorded: Vec<Event>,
}

/// A game's state, kept while the game acts out a take.
#[derive(Debug)]
pub struct SavedGame(Vec<u8>);

impl SavedGame {
    /// Puts the game back as it was.
    pub fn restore(&self, game: &mut dyn Game) -> Result<()> {
        game.restore(&self.0).map_err(|error| Error::BadState(error.to_string()))
    }
}

/// Runs the game's code on what a take gave it. That may be a state which the game never expected,
/// so a panic becomes an error.
pub fn catch_panic<T>(frame: Frame, call: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(call)).unwrap_or(Err(Error::Panicked(frame)))
}

impl Replay {
    /// Checks the whole file, and puts the game at its start. On an error the game is as it was.
    pub fn start(game: &mut dyn Game, setup: &Setup, take: &Take) -> Result<(Self, SavedGame)> {
        if take.game() != &*setup.name {
            return Err(Error::OtherGame(take.game().chars().take(64).collect()));
        } else if take.version() != &*setup.version {
            return Err(Error::OtherVersion(take.version().chars().take(64).collect()));
        } else if take.rate().fps() < setup.rate.fps().min(1.0) {
            // Such a step could ask for gigabytes of samples.
            return Err(Error::Unreadable("its steps are over a second long".into()));
        }
        let mut saved_game = SavedGame(Vec::new());
        game.save(&mut saved_game.0);
        if saved_game.0.is_empty() {
            return Err(cannot_save());
        }
        let header = &take.summary.header;
        let mut replay = Self {
            take: take.clone(),
            simulation: Simulation::new(setup.clone(), header.rate, header.seed)?,
            events: take.events()?.peekable(),
            snapshots: find_snapshots(take)?,
            log: FrameLog::new(header.check_every),
            verifier: Verifier::new(header, Frame(0)),
            recorded: Vec::new(),
        };
        match replay.jump(game, Frame(0)) {
            Ok(()) => Ok((replay, saved_game)),
            Err(error) => saved_game.restore(game).and(Err(error)),
        }
    }

    /// The take.
    pub fn take(&self) -> &Take {
        &self.take
    }

    /// The simulation, with what its last step reported.
    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// How many frames have been stepped.
    pub fn position(&self) -> Frame {
        self.simulation.frame
    }

    /// Whether there is no frame left.
    pub fn is_over(&self) -> bool {
        self.position() >= self.take.frames() || self.simulation.quit
    }

    /// Steps the next frame, or returns `false` if there is none.
    pub fn step(&mut self, game: &mut dyn Game, audible: bool) -> Result<bool> {
        if self.is_over() {
            return Ok(false);
        }
        let frame = self.position();
        self.recorded.clear();
        while let Some(event) = self.next_event(|at| at <= frame)? {
            if event.is_input() {
                catch_panic(frame, || self.simulation.feed(game, event))?;
            } else if !matches!(event, Event::Snapshot(_)) {
                self.recorded.push(event);
            }
        }
        catch_panic(frame, || self.simulation.step(game, audible))?;
        self.check(frame).map(|()| true)
    }

    /// Jumps to the last snapshot up to `target`, unless stepping from here is shorter.
    pub fn jump_towards(&mut self, game: &mut dyn Game, target: Frame) -> Result<()> {
        let snapshot = self.snapshots[self.snapshots.partition_point(|&at| at <= target) - 1];
        if (snapshot..=target).contains(&self.position()) {
            return Ok(());
        }
        self.jump(game, snapshot)
    }

    fn jump(&mut self, game: &mut dyn Game, frame: Frame) -> Result<()> {
        self.events = self.take.events()?.peekable();
        let mut input_state = InputState::default();
        while let Some(event) = self.next_event(|at| at < frame)? {
            if self.simulation.setup.declares(&event) {
                input_state.apply(&event);
            }
        }
        // A snapshot may come after some of its frame's input.
        let mut early = Vec::new();
        let (snapshot, is_start) = loop {
            match self.next_event(|at| at == frame)? {
                Some(Event::Start(snapshot)) => break (snapshot, true),
                Some(Event::Snapshot(snapshot)) => break (snapshot, false),
                Some(event) => early.push(event),
                None => return Err(Error::Unreadable("its file has changed".into())),
            }
        };
        catch_panic(frame, || self.simulation.jump(game, frame, &snapshot.bytes))?;
        self.simulation.inherits_sounds = is_start;
        for event in input_state.events().cloned().chain(early) {
            self.simulation.input.apply(event, &self.simulation.setup);
        }
        let summary = &self.take.summary;
        self.log = FrameLog::new(summary.header.check_every);
        self.verifier =
            Verifier::new(&summary.header, frame).until(summary.frames, summary.ending.as_ref());
        Ok(())
    }

    fn next_event(&mut self, is_due: impl Fn(Frame) -> bool) -> Result<Option<Event>> {
        let next = self.events.next_if(|next| next.as_ref().map_or(true, |(at, _)| is_due(*at)));
        Ok(next.transpose()?.map(|(_, event)| event))
    }

    fn check(&mut self, frame: Frame) -> Result<()> {
        self.simulation.events().for_each(|event| self.log.digest_event(event));
        if let Some((rate, samples)) = self.simulation.samples() {
            self.log.add_samples(rate, samples);
        }
        self.log.end_frame(frame);
        let desync = self.verifier.check(frame, &self.recorded, &mut self.log);
        let quit_early = self.simulation.quit && self.position() < self.take.frames();
        let desync = desync
            .or_else(|| self.is_over().then(|| self.verifier.finish()).flatten())
            .or_else(|| quit_early.then(|| Desync::in_frame(Aspect::Exit, frame)));
        desync.map_or(Ok(()), |desync| Err(Error::Desync(desync.into())))
    }
}

/// Reads a take to its end, so that one which is damaged or past a limit is refused at once.
fn find_snapshots(take: &Take) -> Result<Vec<Frame>> {
    let mut snapshots = Vec::new();
    let (mut latest, mut bytes) = (Frame(0), 0);
    for event in take.events()? {
        let (frame, event) = event?;
        if frame != latest {
            (latest, bytes) = (frame, 0);
        }
        if !matches!(event, Event::Start(_) | Event::Snapshot(_)) {
            bytes += weight(&event);
        } else if snapshots.last() != Some(&frame) {
            snapshots.push(frame);
        }
        if bytes > MAX_FRAME_BYTES {
            return Err(Error::Unreadable(format!("its frame {frame} is over 16 MiB")));
        }
    }
    if snapshots.first() != Some(&Frame(0)) {
        return Err(Error::Unreadable("it has no saved state to start from".into()));
    }
    Ok(snapshots)
}

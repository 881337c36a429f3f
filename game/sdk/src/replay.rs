//! Replaying a take inside the game, checked as any replay is.

use crate::run::Run;
use crate::take::{Events, weight};
use crate::{Desync, Error, Event, Frame, Game, Result, Setup, Take};
use retake_format::internal::{Digester, Held, Verifier};
use std::iter::Peekable;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

/// The most memory that one frame's events may take, snapshots aside.
const MAX_FRAME_BYTES: usize = 16 << 20;

/// A take, and a game on its way through it.
#[derive(Debug)]
pub struct Replay {
    take: Take,
    run: Run,
    events: Peekable<Events>,
    /// The frames that can be jumped to. The first is 0.
    snapshots: Vec<Frame>,
    digester: Digester,
    verifier: Verifier,
    /// The checks of the frame, as they were and as they are.
    recorded: Vec<Event>,
    now: Vec<Event>,
}

/// A game's state, kept while the game acts out a take.
#[derive(Debug)]
pub struct Bookmark(Vec<u8>);

impl Bookmark {
    /// Puts the game back as it was.
    pub fn return_to(&self, game: &mut dyn Game) -> Result<()> {
        game.restore(&self.0).map_err(|error| Error::BadState(error.to_string()))
    }
}

/// Runs the game's code on what a take gave it. That may be a state which the game never expected,
/// so a panic becomes an error.
pub fn guard<T>(frame: Frame, call: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(call)).unwrap_or(Err(Error::Panicked(frame)))
}

impl Replay {
    /// Checks the whole file, and puts the game at its start. On an error the game is as it was.
    pub fn start(game: &mut dyn Game, setup: &Setup, take: &Take) -> Result<(Self, Bookmark)> {
        if take.game() != &*setup.name {
            return Err(Error::OtherGame(take.game().chars().take(64).collect()));
        } else if take.version() != &*setup.version {
            return Err(Error::OtherVersion(take.version().chars().take(64).collect()));
        } else if take.rate().fps() < setup.rate.fps().min(1.0) {
            // Such a step could ask for gigabytes of samples.
            return Err(Error::Unreadable("its steps are over a second long".into()));
        }
        let mut bookmark = Bookmark(Vec::new());
        game.save(&mut bookmark.0);
        if bookmark.0.is_empty() {
            return Err(Error::cannot_save());
        }
        let header = &take.summary.header;
        let mut replay = Self {
            take: take.clone(),
            run: Run::new(Arc::new(setup.clone()), header.rate, header.seed),
            events: take.events()?.peekable(),
            snapshots: find_snapshots(take)?,
            digester: Digester::new(header.check_every),
            verifier: Verifier::new(header, Frame(0)),
            recorded: Vec::new(),
            now: Vec::new(),
        };
        match replay.jump(game, Frame(0)) {
            Ok(()) => Ok((replay, bookmark)),
            Err(error) => bookmark.return_to(game).and(Err(error)),
        }
    }

    /// The take.
    pub fn take(&self) -> &Take {
        &self.take
    }

    /// The run, with what its last step reported.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// How many frames have been stepped.
    pub fn position(&self) -> Frame {
        self.run.frame
    }

    /// Whether there is no frame left.
    pub fn is_over(&self) -> bool {
        self.position() >= self.take.frames() || self.run.quit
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
                guard(frame, || self.run.feed(game, event))?;
            } else if !matches!(event, Event::Snapshot(_)) {
                self.recorded.push(event);
            }
        }
        guard(frame, || self.run.step(game, audible))?;
        self.check(frame).map(|()| true)
    }

    /// Jumps to the last snapshot up to `target`, unless stepping from here is shorter.
    pub(crate) fn jump_towards(&mut self, game: &mut dyn Game, target: Frame) -> Result<()> {
        let snapshot = self.snapshots[self.snapshots.partition_point(|&at| at <= target) - 1];
        if (snapshot..=target).contains(&self.position()) {
            return Ok(());
        }
        self.jump(game, snapshot)
    }

    fn jump(&mut self, game: &mut dyn Game, frame: Frame) -> Result<()> {
        self.events = self.take.events()?.peekable();
        let mut held = Held::default();
        while let Some(event) = self.next_event(|at| at < frame)? {
            if self.run.setup.declares(&event) {
                held.apply(&event);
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
        guard(frame, || self.run.jump(game, frame, &snapshot.bytes))?;
        self.run.inherits_sounds = is_start;
        for event in held.events().cloned().chain(early) {
            self.run.input.apply(event, &self.run.setup);
        }
        let header = &self.take.summary.header;
        self.digester = Digester::new(header.check_every);
        self.verifier = Verifier::new(header, frame);
        Ok(())
    }

    fn next_event(&mut self, is_due: impl Fn(Frame) -> bool) -> Result<Option<Event>> {
        let next = self.events.next_if(|next| next.as_ref().map_or(true, |(at, _)| is_due(*at)));
        Ok(next.transpose()?.map(|(_, event)| event))
    }

    fn check(&mut self, frame: Frame) -> Result<()> {
        self.run.events().for_each(|event| self.digester.event(event));
        if let Some((_, samples)) = self.run.samples() {
            self.digester.samples(samples);
        }
        self.now.clear();
        self.digester.end_frame(frame, &mut self.now);
        if self.take.is_complete() && frame.next() == self.take.summary.frames {
            self.digester.finish(&mut self.now);
        }
        let desync = self.verifier.compare(frame, &self.recorded, &self.now);
        let quit_early = self.run.quit && self.position() < self.take.frames();
        let desync = desync
            .or_else(|| self.is_over().then(|| self.verifier.finish()).flatten())
            .or_else(|| quit_early.then(|| Desync::early_exit(frame)));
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

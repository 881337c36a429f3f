//! Running a candidate, and telling how it failed.

use super::Args;
use super::best::Best;
use super::inputs::Inputs;
use anyhow::{Context, Result, bail};
use retake_format::{Exit, Frame};
use retake_host::{GameArgs, Input, RecordOptions, Viewer, record};
use retake_shell::{ScratchFolder, TakeFile, interrupt};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fmt, fs};

/// What Rust, C, Python and a browser print before the place of a failure.
const PLACE_MARKS: [&str; 4] = ["panicked at ", "Assertion ", "  File \"", "Uncaught "];

#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// The game's own, with its place in the source if it printed one.
    Game(Exit, Option<String>),
    /// The test command's exit code.
    Test(i32),
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Game(exit, None) => write!(f, "the game {exit}"),
            Self::Game(exit, Some(place)) => write!(f, "the game {exit} ({place})"),
            Self::Test(code) => write!(f, "the test fails with exit code {code}"),
        }
    }
}

pub struct Trials<'a> {
    args: &'a Args,
    options: RecordOptions,
    take: PathBuf,
    _scratch: ScratchFolder,
    stopwatch: Stopwatch,
    pub best: Best,
}

/// Finds the longest that the game has taken over a frame, the first included.
struct Stopwatch {
    lap: Instant,
    longest: Duration,
}

impl Viewer for Stopwatch {
    fn wants_samples(&self) -> bool {
        false
    }

    fn begin_frame(&mut self, _: Frame) {
        self.longest = self.longest.max(self.lap.elapsed());
        self.lap = Instant::now();
    }
}

impl<'a> Trials<'a> {
    pub fn new(take: &TakeFile, args: &'a Args) -> Result<Self> {
        let scratch = ScratchFolder::new().context("cannot make a temporary folder")?;
        Ok(Self {
            args,
            options: RecordOptions::of(take, args.trust)?,
            take: scratch.path().join("trial.take"),
            _scratch: scratch,
            stopwatch: Stopwatch { lap: Instant::now(), longest: Duration::ZERO },
            best: Best::new(),
        })
    }

    /// Learns how the original fails, and how much of it is played by then.
    pub fn first(&mut self, inputs: &Inputs) -> Result<(Failure, Inputs)> {
        let (failure, played) =
            self.run(inputs, self.args.game.timeout)?.context(match self.args.test {
                Some(_) => "there is nothing to shrink: the test passes on this take",
                None => {
                    "there is nothing to shrink: the game neither crashes nor hangs on this take; \
                 say what is wrong with --test"
                }
            })?;
        self.best.offer(&played, &self.take)?;
        Ok((failure, played))
    }

    /// Whether the failure stops the game. A page, for one, plays on to its last frame and fails then.
    pub fn ends_the_run(&mut self, failure: &Failure, played: &Inputs) -> Result<bool> {
        if !matches!(failure, Failure::Game(..)) {
            return Ok(false);
        }
        let longer = self.fails_as(failure, &played.until(played.frames.next()), true)?;
        Ok(longer.is_some_and(|longer| longer.frames <= played.frames))
    }

    /// If the input fails in this way, gives as much of it as was played. In a `hurry` the game
    /// counts as hung much sooner.
    pub fn fails_as(
        &mut self,
        failure: &Failure,
        inputs: &Inputs,
        hurry: bool,
    ) -> Result<Option<Inputs>> {
        let short = self.stopwatch.longest * 4 + Duration::from_millis(300);
        let given = self.args.game.timeout;
        let timeout = if hurry { Some(given.map_or(short, |it| it.min(short))) } else { given };
        let result = self.run(inputs, timeout);
        interrupt::check()?;
        let failed = if hurry { result.ok().flatten() } else { result? };
        let played = failed.filter(|failed| failed.0 == *failure).map(|failed| failed.1);
        played.iter().try_for_each(|played| self.best.offer(played, &self.take))?;
        Ok(played)
    }

    pub fn last_take(&self) -> Result<Vec<u8>> {
        Ok(fs::read(&self.take)?)
    }

    fn run(
        &mut self,
        inputs: &Inputs,
        timeout: Option<Duration>,
    ) -> Result<Option<(Failure, Inputs)>> {
        self.best.count_run();
        self.options.frames = Some(inputs.frames);
        self.stopwatch.lap = Instant::now();
        let game = GameArgs { timeout, quiet: true, ..self.args.game.clone() };
        let input = Input::Events(Box::new(inputs.events.iter().cloned().map(Ok)));
        let recorded = record(&self.take, &game, &self.options, input, &mut self.stopwatch)?;
        interrupt::check()?;
        let exit = recorded.ending.exit;
        let failure = match &self.args.test {
            Some(test) => self.run_test(test)?,
            None => exit.is_failure().then(|| Failure::Game(exit, place(&recorded.last_words))),
        };
        Ok(failure.map(|failure| (failure, inputs.until(recorded.ending.frames))))
    }

    fn run_test(&self, test: &str) -> Result<Option<Failure>> {
        let mut shell = Command::new("sh");
        shell.args(["-c", test, "test"]).arg(&self.take).stdin(Stdio::null());
        let output = shell.output().context("cannot run the test, which needs `sh`")?;
        match output.status.code() {
            Some(0) => Ok(None),
            Some(126 | 127) => {
                bail!("cannot run the test: {}", String::from_utf8_lossy(&output.stderr).trim())
            }
            code => Ok(Some(Failure::Test(code.unwrap_or(-1)))),
        }
    }
}

/// Two bugs may end a game with the same code or signal.
fn place(last_words: &str) -> Option<String> {
    let marked = |line: &str| {
        let start = PLACE_MARKS.iter().find_map(|mark| line.find(mark))?;
        Some(line[start..].trim().to_owned())
    };
    last_words.lines().rev().find_map(marked)
}

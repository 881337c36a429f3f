//! Starting a game, and making sure that it ends.

pub mod debugger;
#[cfg(target_os = "linux")]
mod gpu;
#[cfg(target_os = "linux")]
mod helpers;
mod os;
mod process;
mod program;
pub mod tracing;

pub use os::time_zone;
pub use process::{Activity, Process};

use anyhow::{Context, Result};
use debugger::Debugger;
use retake_format::{Frame, Moment, NamedValue};
use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// The game to run.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct GameArgs {
    /// Count the game as hung when one frame takes this long, such as 90s or 2:00. 0 means never
    /// [default: 30s, but 3:00 for the first 10 frames, and never while you play]
    #[arg(long, value_name = "T", value_parser = duration)]
    pub timeout: Option<Duration>,

    /// Whether a game that does not use SDL draws on the graphics card or in software
    #[arg(long, value_name = "HOW", default_value = "auto", ignore_case = true)]
    pub graphics: Graphics,

    /// The command that starts the game, with its arguments
    #[arg(last = true, required = true, value_name = "GAME")]
    pub command: Vec<OsString>,

    /// Keeps what the game prints for an error message, and prints no notes.
    #[arg(skip)]
    pub quiet: bool,

    /// Variables that the game has besides this process's own.
    #[arg(skip)]
    pub environment: Vec<(&'static str, OsString)>,

    /// Those that a hooked game finds in its file as it starts.
    #[arg(skip)]
    pub first_tweaks: Vec<NamedValue>,

    /// Whether there is a debugger that the command does not name, such as one behind a script.
    #[arg(skip)]
    pub has_debugger: bool,

    /// The frame before which the game is stopped for a debugger.
    #[arg(skip)]
    pub break_at: Option<Frame>,

    /// When to give up on the whole run.
    #[arg(skip)]
    pub deadline: Option<Instant>,

    /// Ends the run early. On a command line, that is Ctrl-C.
    #[arg(skip = retake_shell::interrupt::token())]
    pub cancel: retake_shell::CancelToken,
}

/// What a game on the private X server draws with.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Graphics {
    /// Use the graphics card if it can draw a test picture, and software if not
    #[default]
    Auto,
    /// Use the graphics card, and stop with an error if it cannot draw
    Gpu,
    /// Draw on the CPU, with Mesa's software drivers
    Software,
}

impl GameArgs {
    /// The game with this command line.
    pub fn new(command: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        Self { command: command.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// The file that the command runs.
    pub fn program(&self) -> Result<PathBuf> {
        program::find(self.command.first().context("give the game's command after `--`")?)
    }

    /// Whether the command is a debugger's, which gets the terminal.
    pub fn has_terminal(&self) -> bool {
        !self.quiet && (self.has_debugger || Debugger::named_in(&self.command).is_some())
    }

    /// Whether a person may hold the game up at any time. It must then be started only once.
    pub fn is_debugged(&self) -> bool {
        self.has_terminal() || self.break_at.is_some()
    }

    /// How long a game may be silent. A player can see for themselves that it hangs.
    pub(crate) fn patience(&self, live: bool) -> Duration {
        if self.is_debugged() {
            return Duration::MAX;
        }
        self.timeout.unwrap_or(if live { Duration::MAX } else { Duration::from_secs(30) })
    }

    /// The same at its start, when an engine compiles its shaders.
    pub(crate) fn patience_for_loading(&self, live: bool) -> Duration {
        self.patience(live).max(self.timeout.unwrap_or(Duration::from_secs(180)))
    }

    pub(crate) fn note(&self, message: impl std::fmt::Display) {
        if !self.quiet {
            retake_shell::note(message);
        }
    }
}

/// Whether a game could open a window.
pub fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux")
        || ["DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"].into_iter().any(is_set)
}

/// Real time has no frames, so a bare number is seconds.
fn duration(text: &str) -> Result<Duration, &'static str> {
    let is_bare = text.trim().parse::<f64>().is_ok();
    match format!("{}{}", text.trim(), if is_bare { "s" } else { "" }).parse() {
        Ok(Moment::Time(Duration::ZERO)) => Ok(Duration::MAX),
        Ok(Moment::Time(time)) => Ok(time),
        _ => Err("give a time such as 30s, 500ms or 2:00, or 0 for no limit"),
    }
}

#[test]
fn a_bare_number_is_seconds_and_minutes_do_not_pass_for_milliseconds() {
    for (text, millis) in [("2", 2000), ("0.5", 500), ("2s", 2000), ("2ms", 2), ("2:00", 120_000)] {
        assert_eq!(duration(text), Ok(Duration::from_millis(millis)), "{text}");
    }
    assert_eq!(duration("0"), Ok(Duration::MAX));
    assert!(duration("2m").is_err());
}

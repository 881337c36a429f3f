//! How a tool speaks and ends.

use crate::progress;
use retake_io::Cancelled;
use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::OnceLock;

const TROUBLE: u8 = 2;
/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

static TOOL: OnceLock<String> = OnceLock::new();

/// The answer of a tool that did its job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Outcome {
    /// Exit 0.
    Done,
    /// Exit 1: a desync, a crash of the game, a check that found faults.
    Negative,
}

/// Runs a tool and turns its result into a message and an exit code.
pub fn conclude(tool: &str, run: impl FnOnce() -> anyhow::Result<Outcome>) -> ExitCode {
    TOOL.get_or_init(|| tool.to_owned());
    #[cfg(unix)]
    #[allow(unsafe_code)]
    // SAFETY: this sets no handler. A limit on a file's size is then an error like a full disk,
    // and not a death that leaves unfinished files behind.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
    match run() {
        Ok(Outcome::Done) => ExitCode::SUCCESS,
        Ok(Outcome::Negative) => ExitCode::FAILURE,
        Err(error) if error.chain().any(is_closed_pipe) => ExitCode::SUCCESS,
        Err(error) => {
            note(format_args!("{error:#}"));
            ExitCode::from(if error.is::<Cancelled>() { INTERRUPTED } else { TROUBLE })
        }
    }
}

/// Tells the user something on stderr, above any progress bar.
pub fn note(message: impl Display) {
    let line = format!("{}: {message}\n", TOOL.get().map_or("retake", String::as_str));
    // With stderr gone there is nobody left to tell.
    progress::suspended(|| io::stderr().write_all(line.as_bytes()).ok());
}

/// Code that writes to a child process must turn this error into its own, or it passes for the
/// reader of stdout going away.
fn is_closed_pipe(error: &(dyn std::error::Error + 'static)) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

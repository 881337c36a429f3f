//! The options of `play` for a replay under a debugger.

use crate::job::Job;
use anyhow::{Context, Result, ensure};
use retake_host::GameArgs;
use std::io::{self, IsTerminal};

#[derive(Debug, clap::Args)]
pub struct DebugArgs {
    /// Stop in the debugger at this frame, time or marker. With no debugger, wait for one to attach
    #[arg(long, value_name = "T")]
    break_at: Option<String>,
    /// Let the game use the terminal, for a debugger that is started by a script or by the game
    #[arg(long)]
    debug: bool,
}

impl DebugArgs {
    pub fn are_given(&self) -> bool {
        self.debug || self.break_at.is_some()
    }

    /// Whether stdout is the terminal that a person debugs on, and so no place for frames.
    pub fn has_stdout(&self, game: &GameArgs) -> bool {
        (self.are_given() || game.is_debugged()) && io::stdout().is_terminal()
    }

    pub fn apply(&self, job: &mut Job) -> Result<()> {
        job.game.has_debugger = self.debug;
        let Some(moment) = &self.break_at else { return Ok(()) };
        let frame = job.take.locate(moment, None).context("--break-at")?;
        let end = job.schedule.span().end;
        ensure!(frame < end, "--break-at is frame {frame}, and the replay ends before frame {end}");
        job.game.break_at = Some(frame);
        Ok(())
    }
}

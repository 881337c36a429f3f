//! `--break-at`: the game gets no order for a frame until a debugger has it.

use super::Runner;
use crate::launch::{debugger, tracing};
use anyhow::{Context, Result, ensure};
use retake_wire::Integration;

impl Runner<'_> {
    /// Fails if there is a breakpoint that this game cannot be stopped at.
    pub(super) fn check_breakpoint(&self) -> Result<()> {
        if self.break_at.is_some() {
            let process = self.connection.peer().context("--break-at works only on Linux")?;
            ensure!(
                self.hello.integration == Integration::Sdk
                    || tracing::runs(process, &self.hello.executable),
                "--break-at cannot stop a game that runs in a browser"
            );
        }
        Ok(())
    }

    /// Between two frames, hands the game to its debugger if the next one is that frame.
    pub(super) fn break_if_due(&mut self) -> Result<()> {
        let frame = self.break_at.take_if(|&mut frame| frame <= self.to_begin && !self.gone);
        let Some((frame, process)) = frame.zip(self.connection.peer()) else { return Ok(()) };
        debugger::break_in(self.game, process, frame)
    }
}

//! What each frame cost, as the CSV that `scale` reads.

use anyhow::{Result, ensure};
use retake_host::ProfileRow;
use retake_shell::Output;
use retake_shell::sheet::text_cell;
use std::io::Write;
use std::path::Path;

pub struct Profile {
    output: Output,
    has_rows: bool,
}

impl Profile {
    pub fn create(path: &Path) -> Result<Self> {
        let mut output = Output::text(path)?;
        writeln!(output, "track,scenario,distance,percent,cpu_ms,gpu_ms")?;
        Ok(Self { output, has_rows: false })
    }

    pub fn write(&mut self, row: &ProfileRow) -> Result<()> {
        let ProfileRow { track, scenario, distance, percent, cpu_ms, gpu_ms } = row;
        let (track, scenario) = (text_cell(track), text_cell(scenario));
        self.has_rows = true;
        Ok(writeln!(
            self.output,
            "{track},{scenario},{distance},{percent},{cpu_ms:.4},{gpu_ms:.4}"
        )?)
    }

    pub fn finish(self) -> Result<()> {
        ensure!(self.has_rows, "the game reports no profile: it has to give one as it draws");
        self.output.finish()
    }
}

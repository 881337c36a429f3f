//! What each frame cost, as the CSV that `scale` reads.

mod runs;

use crate::job::Job;
use anyhow::{Result, ensure};
use retake_format::{ContentHash, Frame, Rate, content_hash};
use retake_host::{ProfileRow, Verdict};
use retake_shell::sheet::text_cell;
use retake_shell::{Output, TakeFile};
use retake_wire::Codec;
use runs::{EarlierRuns, Timing};
use std::io::Write;
use std::ops::Range;
use std::path::Path;

const COLUMNS: &str = "track,scenario,distance,percent,cpu_ms,gpu_ms";
const DETAILS: &str = "frame,seconds,take,cpu_spread,gpu_spread,yardstick_ns";

pub struct Profile {
    output: Output,
    /// What the take is called in the columns of [`DETAILS`], if they are written. An SDK game's
    /// profile has them only with `--repeat`, since the first release wrote none.
    take: Option<String>,
    rate: Rate,
    span: Range<Frame>,
    runs: u8,
    earlier: EarlierRuns,
    has_rows: bool,
}

impl Profile {
    pub fn create(path: &Path, job: &Job, repeat: Option<u8>) -> Result<Self> {
        let has_details = repeat.is_some() || job.take.header().hook.is_some();
        let take = has_details.then(|| fingerprint(job.take)).transpose()?;
        let mut output = Output::text(path)?;
        match take {
            Some(_) => writeln!(output, "{COLUMNS},{DETAILS}")?,
            None => writeln!(output, "{COLUMNS}")?,
        }
        let (rate, span, runs) = (job.take.header().rate, job.schedule.span(), repeat.unwrap_or(1));
        Ok(Self {
            output,
            take,
            rate,
            span,
            runs,
            earlier: EarlierRuns::default(),
            has_rows: false,
        })
    }

    /// Makes all runs but the last, which gives the rows. A verdict is that of one that failed.
    pub fn run_earlier(
        &mut self,
        job: &Job,
        advance: &dyn Fn() -> Result<()>,
    ) -> Result<Option<Verdict>> {
        for _ in 1..self.runs {
            let verdict = self.earlier.add(job, advance)?;
            if !verdict.is_usable() {
                return Ok(Some(verdict));
            }
        }
        Ok(None)
    }

    pub fn write(&mut self, frame: Frame, row: &ProfileRow) -> Result<()> {
        if !self.span.contains(&frame) {
            return Ok(());
        }
        self.has_rows = true;
        let runs = self.earlier.beside(Timing::of(frame, row))?;
        let (cpu_ms, cpu_spread) = least(runs.iter().map(|run| run.cpu_ms));
        let (gpu_ms, gpu_spread) = least(runs.iter().map(|run| run.gpu_ms));
        let (track, scenario) = (text_cell(&row.track), text_cell(&row.scenario));
        let [distance, percent] = [row.distance, row.percent].map(|it| known(it, it.to_string()));
        write!(self.output, "{track},{scenario},{distance},{percent},{cpu_ms},{gpu_ms}")?;
        if let Some(take) = &self.take {
            let seconds = self.rate.time_of(frame).as_secs_f64();
            let yardsticks = words(runs.iter().map(|run| run.yardstick.nanos.to_string()));
            write!(
                self.output,
                ",{frame},{seconds:.4},{take},{cpu_spread},{gpu_spread},{yardsticks}"
            )?;
        }
        Ok(writeln!(self.output)?)
    }

    pub fn finish(self) -> Result<()> {
        ensure!(
            self.has_rows,
            "the game reports no profile: it draws nothing in these frames, or it uses the SDK and \
             does not report its frame times"
        );
        self.output.finish()
    }
}

/// The least of some runs' times, and by how many percent each run took longer.
fn least(times: impl Iterator<Item = f32> + Clone) -> (String, String) {
    let least = times.clone().fold(f32::NAN, f32::min);
    let excess = |ms: f32| if least > 0.0 { (ms / least - 1.0).max(0.0) * 100.0 } else { 0.0 };
    let spread = words(times.map(|ms| format!("{:.0}", excess(ms))));
    (known(least, format!("{least:.4}")), known(least, spread))
}

fn known(number: f32, cell: String) -> String {
    if number.is_nan() { String::new() } else { cell }
}

fn words(words: impl Iterator<Item = String>) -> String {
    Vec::from_iter(words).join(" ")
}

/// Stands for the seed and the input, so a take keeps it when its checks are made anew. It starts
/// with a letter, or a spreadsheet might read it as a number.
fn fingerprint(take: &TakeFile) -> Result<String> {
    let (mut hash, mut bytes) = (ContentHash(take.header().seed), Vec::new());
    for event in take.events()? {
        let (frame, event) = event?;
        if event.is_input() {
            bytes.clear();
            hash.put(&mut bytes);
            frame.put(&mut bytes);
            event.put(&mut bytes);
            hash = content_hash(&bytes);
        }
    }
    Ok(format!("t{:08x}", hash.0 as u32))
}

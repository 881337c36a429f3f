//! `scale eval`.

use super::options::{Captures, Timing, increase, read_table};
use super::print;
use crate::eval::{Terms, evaluate};
use anyhow::Result;
use retake_shell::note;
use std::io::Write;
use std::path::PathBuf;

/// Compare a table with fixed levels and online scalers, on other laps measured at every level
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// A table, baked as CSV. Its budget holds unless --fps or --budget is given
    table: PathBuf,
    #[command(flatten)]
    timing: Timing,
    /// How many more frames are begun before a scaler or the guard learns a frame's time
    #[arg(long, value_name = "FRAMES", default_value_t = 0)]
    latency: u8,
    /// Give the table a guard, which corrects it by each frame's time
    #[arg(long)]
    guard: bool,
    /// Lengthen all the laps' times by this percentage, to stand for a slower machine
    #[arg(long, value_name = "PCT", default_value = "0", value_parser = increase)]
    slower: f32,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "Captures")]
    captures: Captures,
}

const EXAMPLE: &str = "\
Example:
  retake scale eval table.csv other-lap-{100,90,80,70,60,50}.csv --latency 2 --guard";

pub fn run(args: &Args) -> Result<()> {
    let table = read_table(&args.table)?;
    let rate = args.timing.rate();
    let budget = args.timing.budget(table.tracks[0].pieces[0].budget_ms);
    let mut runs = args.captures.read(rate)?;
    let samples = runs.iter_mut().flat_map(|run| &mut run.samples);
    let times = samples.flat_map(|it| [&mut it.frame_ms, &mut it.gpu_ms, &mut it.cpu_ms]);
    times.flatten().for_each(|ms| *ms *= 1.0 + args.slower);
    let terms = Terms { budget, latency: args.latency.into(), has_guard: args.guard };
    let results = evaluate(&table, &runs, terms)?;
    results.warning().inspect(|warning| note(warning));
    if args.json {
        print(|out| writeln!(out, "{:#}", results.to_json(rate)))
    } else {
        print(|out| results.write_text(rate, out))
    }
}

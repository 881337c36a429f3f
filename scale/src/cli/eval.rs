//! `scale eval`.

use super::options::{Captures, Timing, increase, read_table};
use super::print;
use crate::eval::{Terms, evaluate};
use anyhow::Result;
use retake_shell::note;
use std::io::Write;
use std::path::PathBuf;

/// Score a table against fixed resolutions and ordinary dynamic resolution. Give it laps that the
/// table was not baked from, profiled at every level
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// A table, baked as CSV. Its own budget is used unless you give --fps or --budget
    table: PathBuf,
    #[command(flatten)]
    timing: Timing,
    /// How many frames late the game learns a frame's GPU time
    #[arg(long, value_name = "FRAMES", default_value_t = 0)]
    latency: u8,
    /// Also score the table with its guard, which lowers the resolution further when frames take
    /// longer than the table expects
    #[arg(long)]
    guard: bool,
    /// Lengthen all the laps' times by this percentage, to simulate a slower machine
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

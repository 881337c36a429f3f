//! `scale eval`.

use super::options::{Captures, Timing, read_table};
use super::print;
use crate::eval::evaluate;
use anyhow::Result;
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
    /// How many more frames are begun before an online scaler learns a frame's time
    #[arg(long, value_name = "FRAMES", default_value_t = 0)]
    latency: u8,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "Captures")]
    captures: Captures,
}

const EXAMPLE: &str = "\
Example:
  retake scale eval table.csv other-lap-{100,90,80,70,60,50}.csv --latency 2";

pub fn run(args: &Args) -> Result<()> {
    let table = read_table(&args.table)?;
    let rate = args.timing.rate();
    let budget = args.timing.budget(table.tracks[0].pieces[0].budget_ms);
    let results = evaluate(&table, &args.captures.read(rate)?, budget, args.latency.into())?;
    if args.json {
        print(|out| writeln!(out, "{:#}", results.to_json(rate)))
    } else {
        print(|out| results.write_text(rate, out))
    }
}

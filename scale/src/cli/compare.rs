//! `scale compare`.

use super::options::increase;
use super::{print, write_svg};
use crate::compare::{Comparison, Timeline, svg};
use anyhow::{Result, ensure};
use retake_shell::{Outcome, is_standard_stream};
use std::io::Write;
use std::path::PathBuf;

/// Find where a build became slower or faster, from two profiles of one take
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// The profile of the old build
    old: PathBuf,
    /// The profile of the new build
    new: PathBuf,
    /// Exit with 1 if any run of frames is slower by more than this percentage, and by more than
    /// timing noise can explain
    #[arg(long, value_name = "PERCENT", value_parser = increase)]
    fail_over: Option<f32>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Also draw both profiles as an SVG chart
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

const EXAMPLE: &str = "\
Example:
  retake play run.take --profile old.csv --repeat 3 -- old/game
  retake play run.take --profile new.csv --repeat 3 -- new/game
  retake scale compare old.csv new.csv --fail-over 15 -o report.svg";

pub fn run(args: &Args) -> Result<Outcome> {
    let draws_only = args.output.as_deref().is_some_and(is_standard_stream);
    ensure!(
        !(draws_only && args.json),
        "the chart and --json cannot both go to stdout: give -o a file name"
    );
    let (old, new) = (Timeline::read(&args.old)?, Timeline::read(&args.new)?);
    let comparison = Comparison::new(old, new, args.fail_over)?;
    if let Some(path) = &args.output {
        write_svg(path, [&args.old, &args.new], |out| svg::write(&comparison, out))?;
    }
    if args.json {
        print(|out| writeln!(out, "{:#}", comparison.to_json()))?;
    } else if !draws_only {
        print(|out| comparison.write_text(out))?;
    }
    Ok(if comparison.fails() { Outcome::Negative } else { Outcome::Done })
}

//! `scale bake`.

use super::options::{Captures, Timing, percentage, positive, share};
use super::write_pending;
use crate::bake::{Baked, Course, Recipe, bake};
use crate::statistic::Statistic;
use crate::table::DEFAULT_PIECE_METRES;
use crate::write::Format;
use crate::{Status, Table};
use anyhow::{Context, Result};
use retake_shell::{Output, check_outputs, note};
use std::path::{Path, PathBuf};

/// How many pieces a note names before it only counts them.
const NAMED_PIECES: usize = 5;

/// Make a resolution table: cut each track into pieces, and give each piece the highest resolution
/// that holds the frame rate
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// Where to write the table, as .csv, .json, .h or .rs. Repeat it to write several formats
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: Vec<PathBuf>,
    /// Write this format, whatever the file's extension is
    #[arg(long)]
    format: Option<Format>,
    #[command(flatten)]
    timing: Timing,
    /// Which of a piece's frame times must fit the budget: mean, median, max or a percentile such
    /// as p95
    #[arg(long, default_value = "mean")]
    stat: Statistic,
    /// Keep this percentage of the budget spare on the GPU, as a safety margin
    #[arg(long, value_name = "PCT", default_value = "0", value_parser = share)]
    headroom: f32,
    /// Lower the resolution this many pieces before a slow piece
    #[arg(long, value_name = "PIECES", default_value_t = 0)]
    lead: u8,
    /// Do not raise the resolution for just one piece
    #[arg(long)]
    smooth: bool,
    /// The tracks are not laps: the last piece does not lead to the first
    #[arg(long)]
    open: bool,
    /// The resolutions to choose from, as percentages of the full width and height
    #[arg(long, value_name = "PCT", value_delimiter = ',', value_parser = percentage)]
    #[arg(default_value = "100,90,80,70,60,50")]
    levels: Vec<u8>,
    /// The length of a piece of track
    #[arg(long, value_name = "METRES", default_value_t = DEFAULT_PIECE_METRES)]
    #[arg(value_parser = positive)]
    piece_length: f32,
    /// The length of a piece in time, for a capture that has no positions
    #[arg(long, value_name = "SECONDS", default_value_t = 2.0, value_parser = positive)]
    piece_seconds: f32,
    /// The percentage of the GPU's time at full size that does not depend on the resolution. It is
    /// used only for pieces that were profiled at a single resolution
    #[arg(long, value_name = "PCT", default_value = "11", value_parser = share)]
    fixed_share: f32,
    #[command(flatten, next_help_heading = "Captures")]
    captures: Captures,
}

const EXAMPLE: &str = "\
Example:
  retake scale bake lap-100.csv lap-60.csv --stat p95 --headroom 5 -o table.csv -o table.h";

pub fn run(args: &Args) -> Result<()> {
    let format = |path: &PathBuf| {
        check_outputs([path], &args.captures.paths)?;
        args.format.map_or_else(|| format_of(path), Ok)
    };
    let formats = args.output.iter().map(format).collect::<Result<Vec<_>>>()?;
    let recipe = Recipe {
        budget: args.timing.budget(None),
        statistic: args.stat,
        headroom: args.headroom,
        levels: args.levels.clone(),
        piece_metres: args.piece_length,
        piece_seconds: args.piece_seconds,
        fixed_share: args.fixed_share.into(),
        lead: args.lead,
        smooth: args.smooth,
        course: if args.open { Course::Open } else { Course::Lap },
    };
    let Baked { table, unfitted } = bake(args.captures.read(args.timing.rate())?, &recipe)?;

    if unfitted > 0 {
        note(format_args!(
            "{} profiled at one percentage only, so {}% of the time at full size is assumed not to \
             depend on the resolution. Add a lap at another percentage to measure that",
            pieces_are(unfitted),
            (args.fixed_share * 1e4).round() / 1e2
        ));
    }
    note_pieces(&table, Status::CpuBound, "CPU-bound");
    note_pieces(&table, Status::TooSlow, "too slow even at the lowest level");
    note_pieces(&table, Status::NoSamples, "left with no samples");

    // No output appears until all are written, so that they always agree.
    let outputs = args.output.iter().zip(formats);
    let pending =
        outputs.map(|(path, format)| write_pending(path, |out| format.write(&table, out)));
    pending.collect::<Result<Vec<_>>>()?.into_iter().try_for_each(Output::finish)
}

fn format_of(path: &Path) -> Result<Format> {
    if path.extension().is_none() {
        return Ok(Format::Csv);
    }
    Format::of_extension(path).with_context(|| {
        format!("{} is not .csv, .json, .h or .rs: rename it, or give --format", path.display())
    })
}

fn note_pieces(table: &Table, status: Status, what: &str) {
    let count = table.pieces_that_are(status).count();
    let named = table.pieces_that_are(status).take(NAMED_PIECES);
    let mut names: Vec<_> = named.map(|(track, index)| format!("{track} {index}")).collect();
    names.extend((count > NAMED_PIECES).then(|| "and more".to_owned()));
    if count > 0 {
        note(format_args!("{} {what}: {}", pieces_are(count), names.join(", ")));
    }
}

fn pieces_are(count: usize) -> String {
    if count == 1 { "1 piece is".to_owned() } else { format!("{count} pieces are") }
}

//! `scale report`.

use super::options::read_table;
use super::{print, write_svg};
use crate::report::terminal::{self, Terminal};
use crate::report::{Changes, Report, svg};
use anyhow::Result;
use clap::ColorChoice;
use retake_format::Size;
use retake_shell::is_standard_stream;
use std::env;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

/// The width of a report that goes to a file or a pipe.
const PAGE_WIDTH: usize = 120;

/// Show a table as a heat map, and list the pieces that are too slow. Given two tables, also show
/// what changed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  retake scale report old.csv new.csv -o changes.svg")]
pub struct Args {
    /// A table, baked as CSV
    table: PathBuf,
    /// A later build's table, to show and to compare with the first
    newer: Option<PathBuf>,
    /// Also draw the heat map as SVG. With `-`, only the SVG is printed
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The resolution at 100%
    #[arg(long, value_name = "WxH", default_value = "3840x2160")]
    size: Size,
    /// When to colour the terminal's heat map
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
}

pub fn run(args: &Args) -> Result<()> {
    let first = read_table(&args.table)?;
    let newer = args.newer.as_deref().map(read_table).transpose()?;
    let changes = newer.as_ref().map(|newer| Changes::between(&first, newer)).transpose()?;
    let report = Report::new(newer.as_ref().unwrap_or(&first), args.size, changes);

    if let Some(path) = &args.output {
        write_svg(path, args.newer.iter().chain([&args.table]), |out| svg::write(&report, out))?;
        if is_standard_stream(path) {
            return Ok(());
        }
    }
    print(|out| terminal::write(&report, terminal(args.color), out))
}

fn terminal(colour: ColorChoice) -> Terminal {
    let is_refused = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let size = terminal_size::terminal_size_of(io::stdout());
    Terminal {
        width: size.map_or(PAGE_WIDTH, |(width, _)| width.0.into()),
        has_colour: match colour {
            ColorChoice::Auto => io::stdout().is_terminal() && !is_refused,
            choice => choice == ColorChoice::Always,
        },
    }
}

//! The `scale` command.

mod bake;
mod compare;
mod eval;
mod options;
mod report;
mod stats;

use anyhow::{Result, ensure};
use retake_shell::{Outcome, Output, check_outputs, interrupt};
use std::io;
use std::path::{Path, PathBuf};

/// Work with frame times: summarise them, compare two builds, or bake a table of the resolution
/// that each part of a track can afford
#[derive(clap::Args)]
#[command(after_help = EXAMPLE, subcommand_required = true, arg_required_else_help = true)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLE: &str = "\
Example:
  retake play lap.take --profile lap.csv -- retake racer
  retake scale bake lap.csv --stat p95 -o table.csv
  retake scale report table.csv -o table.svg";

#[derive(clap::Subcommand)]
enum Command {
    Stats(stats::Args),
    Compare(compare::Args),
    Bake(bake::Args),
    Report(report::Args),
    Eval(eval::Args),
}

/// Runs `scale`.
pub fn run(args: Args) -> Result<Outcome> {
    match args.command {
        Command::Stats(args) => stats::run(&args),
        Command::Compare(args) => return compare::run(&args),
        Command::Bake(args) => bake::run(&args),
        Command::Report(args) => report::run(&args),
        Command::Eval(args) => eval::run(&args),
    }?;
    Ok(Outcome::Done)
}

/// Writes an output, but for the last step that makes a file appear.
fn write_pending(path: &Path, write: impl FnOnce(&mut Output) -> io::Result<()>) -> Result<Output> {
    let mut output = Output::text(path)?;
    // Until there is a pending file to remove, Ctrl-C may end the program at once.
    if output.is_file() {
        interrupt::catch();
    }
    write(&mut output)?;
    io::Write::flush(&mut output)?;
    interrupt::check()?;
    Ok(output)
}

fn write_svg<'a>(
    path: &Path,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    write: impl FnOnce(&mut Output) -> io::Result<()>,
) -> Result<()> {
    let is_svg = path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("svg"));
    ensure!(is_svg, "the picture is SVG: give {} the extension .svg", path.display());
    check_outputs([path], inputs)?;
    write_pending(path, write)?.finish()
}

fn print(write: impl FnOnce(&mut Output) -> io::Result<()>) -> Result<()> {
    write_pending(Path::new("-"), write)?.finish()
}

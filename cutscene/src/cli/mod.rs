//! The `cutscene` command.

mod check;
mod run;
mod stage;
mod staged_scene;
mod timeline;

use anyhow::Result;
use retake_shell::Outcome;

/// Check, chart and preview cutscenes that are written in XML, and turn them into takes
#[derive(clap::Parser)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Check(check::Args),
    Timeline(timeline::Args),
    Run(run::Args),
    Stage(stage::Args),
}

const EXAMPLE: &str = "\
Example:
  cutscene run scene.xml --stage stage.xml -o scene.take
  mix scene.take -o scene.wav
  play scene.take -- cutscene stage stage.xml | mux --audio scene.wav -o scene.mp4";

pub fn run(args: Args) -> Result<Outcome> {
    match args.command {
        Command::Check(args) => check::run(&args),
        Command::Timeline(args) => timeline::run(&args),
        Command::Run(args) => run::run(&args),
        Command::Stage(args) => stage::run(args),
    }
}

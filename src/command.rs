//! The list of subcommands.

use crate::manuals;
use anyhow::Result;
use retake_shell::Outcome;

/// Play a game once, then replay it into a lag-free video, a bug report or a test
#[derive(clap::Parser)]
#[command(name = "retake", version, after_help = EXAMPLE)]
pub enum Command {
    Cutscene(retake_cutscene::cli::Args),
    Mix(retake_mix::cli::Args),
    #[command(hide = true)]
    Manuals(manuals::Args),
}

const EXAMPLE: &str = "\
Example:
  retake rec -o run.take -- chocolate-doom -iwad freedoom1.wad
  retake render run.take -o run.mp4 -- chocolate-doom -iwad freedoom1.wad";

impl Command {
    pub fn run(self) -> Result<Outcome> {
        match self {
            Self::Cutscene(args) => retake_cutscene::cli::run(args),
            Self::Mix(args) => retake_mix::cli::run(args),
            Self::Manuals(args) => manuals::run(args),
        }
    }
}

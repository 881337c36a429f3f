//! The list of subcommands.

use crate::{demo, doctor, info, manuals, shrink, text, verify};
use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, ValueHint};
use retake_shell::Outcome;
use std::ffi::OsString;

/// Play a game once, then replay it into a lag-free video, a bug report or a test
#[derive(clap::Parser)]
#[command(name = "retake", version, after_help = EXAMPLE)]
pub enum Command {
    Rec(retake_rec::cli::Args),
    Play(retake_play::cli::Args),
    Render(Box<retake_play::render::Args>),
    Edit(Box<retake_edit::cli::Args>),
    View(retake_view::Args),
    Cutscene(retake_cutscene::cli::Args),
    Mix(retake_mix::cli::Args),
    Verify(verify::Args),
    Shrink(shrink::Args),
    Doctor(doctor::Args),
    Info(info::Args),
    /// Print a take as JSON Lines
    #[command(after_help = "Example:\n  retake dump run.take | grep '\"key\"'")]
    Dump(text::PrintArgs),
    Load(text::LoadArgs),
    /// Print a take's input as text, to edit and then play with `rec --script`
    #[command(after_help = "Example:\n  retake script run.take -o keys.txt")]
    Script(text::PrintArgs),
    Mux(retake_mux::cli::Args),
    Scale(retake_scale::cli::Args),
    Web(retake_web::Args),
    Racer(retake_racer::cli::Args),
    Demo(demo::Args),
    #[command(hide = true)]
    Manuals(manuals::Args),
}

const EXAMPLE: &str = "\
A take is a recording of a game's input. To record or replay one, put the game's command after `--`.
If a game does not replay, run `retake doctor -- GAME`.

Example:
  retake rec -o run.take -- chocolate-doom -iwad freedoom1.wad
  retake render run.take -o run.mp4 -- chocolate-doom -iwad freedoom1.wad";

impl Command {
    /// The subcommand's name, and the subcommand.
    pub fn parse_line(
        words: impl IntoIterator<Item: Into<OsString> + Clone>,
    ) -> Result<(String, Self), clap::Error> {
        let mut matches = allow_dashed_paths(Self::command()).try_get_matches_from(words)?;
        let name = matches.subcommand_name().unwrap_or_default().to_owned();
        Ok((name, Self::from_arg_matches_mut(&mut matches)?))
    }

    pub fn run(self) -> Result<Outcome> {
        match self {
            Self::Rec(args) => retake_rec::cli::run(args),
            Self::Play(args) => retake_play::cli::run(args),
            Self::Render(args) => retake_play::render::run(*args),
            Self::Edit(args) => retake_edit::cli::run(*args),
            Self::View(args) => retake_view::run(args),
            Self::Cutscene(args) => retake_cutscene::cli::run(args),
            Self::Mix(args) => retake_mix::cli::run(args),
            Self::Verify(args) => verify::run(args),
            Self::Shrink(args) => shrink::run(args),
            Self::Doctor(args) => doctor::run(args),
            Self::Info(args) => info::run(args),
            Self::Dump(args) => text::dump(args),
            Self::Load(args) => text::load(args),
            Self::Script(args) => text::script(args),
            Self::Mux(args) => retake_mux::cli::run(args),
            Self::Scale(args) => retake_scale::cli::run(args),
            Self::Web(args) => retake_web::run(args),
            Self::Racer(args) => retake_racer::cli::run(args),
            Self::Demo(args) => demo::run(args),
            Self::Manuals(args) => manuals::run(args),
        }
    }
}

/// Lets the path that follows an option start with a dash, in every tool alike.
pub fn allow_dashed_paths(command: clap::Command) -> clap::Command {
    let allow = |arg: clap::Arg| {
        let takes_a_path = !arg.is_positional() && arg.get_value_hint() == ValueHint::AnyPath;
        if takes_a_path { arg.allow_hyphen_values(true) } else { arg }
    };
    command.mut_args(allow).mut_subcommands(allow_dashed_paths)
}

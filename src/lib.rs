//! The `retake` command, and what makes each of its tools a program of its own.
//!
//! This library is internal. Games use `retake-sdk`, and programs that read takes `retake-format`.

mod command;
mod demo;
mod doctor;
mod info;
mod json;
mod manuals;
mod rerecord;
mod shrink;
mod text;
mod verify;

use clap::{Args, CommandFactory, FromArgMatches};
use command::Command;
use retake_shell::{Outcome, conclude};
use std::process::ExitCode;

/// Runs `retake`.
#[doc(hidden)]
pub fn main() -> ExitCode {
    let mut arguments = Command::command().get_matches();
    let name = arguments.subcommand_name().unwrap_or_default().to_owned();
    let command = Command::from_arg_matches_mut(&mut arguments);
    conclude(&name, || command.unwrap_or_else(|error| error.exit()).run())
}

/// Runs one tool under its own name.
#[doc(hidden)]
pub fn tool<A: Args>(name: &'static str, run: fn(A) -> anyhow::Result<Outcome>) -> ExitCode {
    let command = A::augment_args(clap::Command::new(name)).name(name);
    let mut arguments = command.version(env!("CARGO_PKG_VERSION")).get_matches();
    let arguments = A::from_arg_matches_mut(&mut arguments).unwrap_or_else(|error| error.exit());
    conclude(name, || run(arguments))
}

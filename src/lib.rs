//! The `retake` command, and what makes each of its tools a program of its own.
//!
//! This library is internal. Games use `retake-sdk`, and programs that read takes `retake-format`.

mod command;
mod demo;
mod doctor;
mod info;
mod json;
mod manuals;
mod recorded_command;
mod shrink;
mod text;
mod verify;

use clap::{Args, CommandFactory};
use command::{Command, allow_dashed_paths};
use recorded_command::exit_for;
use retake_shell::{Outcome, conclude};
use std::env;
use std::process::ExitCode;

/// Runs `retake`.
#[doc(hidden)]
pub fn main() -> ExitCode {
    let (name, command) = Command::parse_line(env::args_os())
        .unwrap_or_else(|error| exit_for(&error, allow_dashed_paths(Command::command())));
    conclude(&name, || command.run())
}

/// Runs one tool under its own name.
#[doc(hidden)]
pub fn tool<A: Args>(name: &'static str, run: fn(A) -> anyhow::Result<Outcome>) -> ExitCode {
    let command = allow_dashed_paths(A::augment_args(clap::Command::new(name)).name(name));
    let command = command.version(env!("CARGO_PKG_VERSION"));
    let mut arguments =
        command.clone().try_get_matches().unwrap_or_else(|error| exit_for(&error, command));
    let arguments = A::from_arg_matches_mut(&mut arguments).unwrap_or_else(|error| error.exit());
    conclude(name, || run(arguments))
}

/// The manual's code compiles.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../docs/cutscenes.md")]
    struct Cutscenes;
    #[doc = include_str!("../docs/determinism.md")]
    struct Determinism;
    #[doc = include_str!("../docs/sdk.md")]
    struct Sdk;
    #[doc = include_str!("../docs/shipping-replays.md")]
    struct ShippingReplays;
}

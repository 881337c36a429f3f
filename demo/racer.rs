//! `retake racer` as a program of its own. It records and renders a race through the SDK, so
//! `make demo` has none of the tools to compile.

use clap::Parser;
use retake_racer::cli::{Args, run};
use std::process::ExitCode;

#[derive(Parser)]
#[command(name = "racer")]
struct Command {
    #[command(flatten)]
    args: Args,
}

fn main() -> ExitCode {
    retake_shell::conclude("racer", || run(Command::parse().args))
}

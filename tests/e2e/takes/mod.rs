//! Takes, from `rec` to `verify` and `shrink`.

mod continuing;
mod damage;
mod golden;
mod overwriting;
mod recording;
mod shrink;
mod strangers;
mod text;
mod verify;

use crate::support::Scratch;
use serde_json::Value;
use std::os::unix::fs::symlink;
use std::path::Path;

/// A folder with a hooked game, `./sdl-game`, and one on the SDK, `./catch`.
fn with_games() -> Scratch {
    let scratch = Scratch::with_sdl_game();
    let catch = Path::new(env!("CARGO_BIN_EXE_retake")).with_file_name("examples/catch");
    assert!(catch.exists(), "{} is missing: run `make test`", catch.display());
    symlink(catch, scratch.path("catch")).unwrap();
    scratch
}

fn info(scratch: &Scratch, take: &str) -> Value {
    scratch.sh(&format!("retake info --json {take}")).ok().json()
}

/// A take's input, as the lines of a script with single spaces.
fn input(scratch: &Scratch, take: &str) -> Vec<String> {
    let script = scratch.sh(&format!("retake script {take}")).ok().text();
    let lines = script.lines().filter(|line| line.starts_with(|c: char| c.is_ascii_digit()));
    lines.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

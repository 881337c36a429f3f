//! A hooked game's own values: `RETAKE_REPORT` and `RETAKE_TWEAKS`.

mod changed_game;
mod ci;
mod helpers;
mod lines;
mod tweaks;

use crate::support::Scratch;
use serde_json::Value;

pub const PYGAME: &str = "/usr/bin/python3 pygame/game.py";
/// One jump, which with the game's own gravity reaches 22.5.
const JUMP: &str = "20 tap space\n70 end\n";

/// A folder with a copy of each example game, and a jump in `keys.txt`.
pub fn with_examples() -> Scratch {
    let scratch = Scratch::new();
    scratch.sh(r#"cp -r "$RETAKE_SOURCE"/examples/reporting/* ."#).ok();
    scratch.write("keys.txt", JUMP);
    scratch
}

/// Changes the source of the pygame example.
#[track_caller]
pub fn edit(scratch: &Scratch, old: &str, new: &str) {
    let source = scratch.text("pygame/game.py");
    assert!(source.contains(old), "{old}");
    scratch.write("pygame/game.py", source.replace(old, new));
}

/// A folder with `./report-game`, which writes these lines.
fn with_lines(lines: &str) -> Scratch {
    let scratch = Scratch::with_game("report-game");
    scratch.write("lines", lines);
    scratch
}

fn info(scratch: &Scratch, take: &str) -> Value {
    scratch.sh(&format!("retake info --json {take}")).ok().json()
}

/// The lines of `retake script` that have this verb.
fn scripted(scratch: &Scratch, verb: &str) -> Vec<String> {
    let script = scratch.sh("retake script a.take").ok().text();
    let lines = script.lines().map(|line| Vec::from_iter(line.split_whitespace()));
    lines.filter(|words| words.get(1) == Some(&verb)).map(|words| words.join(" ")).collect()
}

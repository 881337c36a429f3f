//! Browser games, in a real Chromium.

mod input;
mod loading;
mod pictures;
mod sound;
mod tools;

use crate::hook::logged;
use crate::support::{Run, Scratch};

/// A folder with the test game in `game`.
fn with_game() -> Scratch {
    let scratch = Scratch::new();
    scratch.sh(r#"cp -r "$RETAKE_SOURCE/tests/fixtures/web-game" game"#).ok();
    scratch
}

/// The command of that game, with some words in its address.
fn game(words: &str) -> String {
    format!("retake web 'game/index.html?{words}'")
}

/// Records a script's lines as `a.take`.
fn record(scratch: &Scratch, script: &str, game: &str) -> Run {
    scratch.write("keys.txt", script);
    scratch.sh(&format!("rec -o a.take --display 160x120 --script keys.txt -- {game}"))
}

#[track_caller]
fn log_of(script: &str, words: &str) -> String {
    logged(&record(&with_game(), script, &game(words)).ok().stderr).join("|")
}

//! `--tweaks`, with the real `rec` and `play`.

mod files;
mod links;
mod server;

use crate::sdk::{Linking, compile};
use crate::support::{Background, Scratch, wait_until};

const NO_PROXY: &str = "NO_PROXY=127.0.0.1";

/// A folder with `./dial`, whose tweaks are `top_speed`, `grip`, `rivals`, `rain` and `driver`.
fn with_dial() -> Scratch {
    let scratch = Scratch::new();
    compile(&scratch, "$RETAKE_SOURCE/tests/fixtures/tweaks/dial.c", Linking::Shared, "");
    scratch
}

/// Starts to record `a.take` in real time, and waits until the game has these values.
fn record_live(scratch: &Scratch, options: &str, values: &str) -> Background {
    scratch.write("felt.txt", "");
    let rec = format!("{NO_PROXY} exec rec -o a.take --check-every 1 {options} -- ./dial");
    let rec = scratch.spawn(&rec);
    wait_to_feel(scratch, values);
    rec
}

fn wait_to_feel(scratch: &Scratch, values: &str) {
    let line = format!(": {values}\n");
    wait_until(values, || scratch.read("felt.txt").ends_with(line.as_bytes()));
}

fn wait_to_hear(rec: &Background, words: &str) {
    wait_until(words, || rec.stderr().contains(words));
}

/// Each set of values that the game had in its last run, and the frame in which it first did.
fn felt(scratch: &Scratch) -> (Vec<u64>, Vec<String>) {
    let text = scratch.text("felt.txt");
    let lines = text.lines().map(|line| line.split_once(": ").unwrap());
    lines.map(|(frame, values)| (frame.parse::<u64>().unwrap(), values.to_owned())).unzip()
}

/// Ends a recording, and requires that it replays with the same values in the same frames.
fn stop_and_replay(scratch: &Scratch, rec: Background) -> String {
    rec.signal("INT");
    let said = rec.wait().ok().stderr;
    let live = felt(scratch);
    scratch.sh("rm -f felt.txt *.csv; play a.take --verify -- ./dial").ok();
    assert_eq!(felt(scratch), live);
    said
}

//! The demo game, under the tools and by itself.

mod demo;
mod pictures;
mod races;
mod replays;
mod sound;
mod window;

use crate::support::Scratch;
use serde_json::Value;

fn info(scratch: &Scratch, take: &str) -> Value {
    scratch.sh(&format!("retake info --json {take}")).ok().json()
}

/// Records `run.take` from the lines of a script, and tells what is in it.
fn record(scratch: &Scratch, script: &str, flags: &str) -> Value {
    scratch.write("script.txt", script);
    let rec = "rec -o run.take --seed 1 --script script.txt";
    scratch.sh(&format!("{rec} -- retake racer {flags}")).ok();
    info(scratch, "run.take")
}

/// The frame of a marker.
fn marker(info: &Value, name: &str) -> u64 {
    let found = info["markers"].as_array().unwrap().iter().find(|it| it["name"] == name);
    found.unwrap_or_else(|| panic!("no {name} in {info}"))["frame"].as_u64().unwrap()
}

/// How many seconds the picture and the sound of a video last.
fn durations(scratch: &Scratch, video: &str) -> [f64; 2] {
    ["v", "a"].map(|stream| {
        let ask = format!("-select_streams {stream} -show_entries stream=duration -of csv=p=0");
        let answer = scratch.sh(&format!("ffprobe -v error {ask} '{video}'")).ok().text();
        answer.trim().parse().unwrap()
    })
}

//! `retake demo`.

use super::{durations, info};
use crate::support::Scratch;

#[test]
fn the_demo_is_a_whole_race_with_sound() {
    let scratch = Scratch::new();
    scratch.sh("retake demo --size 96x54 --fps 2 --take kept.take").ok().says("demo.mp4");
    assert_eq!(scratch.list(""), ["demo.mp4", "kept.take"]);
    let info = info(&scratch, "kept.take");
    assert_eq!(info["stats"]["laps"], 1);
    let seconds = info["seconds"].as_f64().unwrap();
    assert!(seconds >= 20.0);
    assert!(durations(&scratch, "demo.mp4").iter().all(|lasts| (lasts - seconds).abs() < 0.6));
}

#[test]
fn a_demo_that_fails_leaves_nothing() {
    let scratch = Scratch::new();
    scratch.sh("PATH=$(dirname \"$(command -v retake)\") retake demo").exits(2).says("ffmpeg");
    assert_eq!((scratch.list(""), scratch.list("../tmp")), (vec![], vec![]));
}

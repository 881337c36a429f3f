//! The racer: a replay with drawing off, start-up included, and what its pictures cost.

use crate::bench::{Bench, Target};
use std::fs;

pub fn run(bench: &Bench) {
    for laps in [1, 3, 30] {
        let game = format!("retake racer --ai --laps {laps}");
        bench.sh(&format!("rec -o {laps}.take --headless --seed 1 -- {game} 2>log"));
        bench.sh(&format!("retake info --json {laps}.take >info.json"));
        let info = fs::read(bench.path("info.json")).unwrap();
        let info: serde_json::Value = serde_json::from_slice(&info).unwrap();
        let seconds = info["seconds"].as_f64().unwrap();
        let [cost] = bench.compare(5, [&format!("play {laps}.take --verify -- {game} 2>log")]);
        let what = format!("play --verify, a race of {seconds:.0} s");
        bench.report(&what, seconds / cost.wall_seconds, "x real", Target::AtLeast(500.0));
    }
    for track in ["alpine", "canyon", "harbour"] {
        let game = format!("retake racer --ai --laps 1 --track {track}");
        bench.sh(&format!("rec -o lap.take --headless --seed 1 -- {game} 2>log"));
        for size in ["1280x720", "1920x1080"] {
            // Twenty times as fast, 120 frames cover the lap.
            let play = format!("play lap.take --to 40s --speed 20 --size {size} --format rgba");
            let cost = bench.sh(&format!("{play} -- {game} >/dev/null 2>log"));
            let what = format!("a frame of {track} at {size}, CPU of play and the game");
            bench.report(&what, cost.cpu_seconds * 1000.0 / 120.0, "ms", Target::None);
        }
    }
}

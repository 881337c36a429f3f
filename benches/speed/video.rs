//! Rendering the racer with the draft preset, beside the two usual ways into ffmpeg.

use crate::bench::{Bench, Target, median};
use retake_format::Size;
use std::fs;

const FULL_HD: Size = Size::new(1920, 1080);
const FRAMES: u32 = 600;
/// The ways take turns, so that a change in the machine's speed falls on all alike.
const ROUNDS: usize = 3;
/// The countdown is over by then.
const FIRST: u32 = 600;

/// Runs a program, then notes its CPU time, and the peak memory of the tool that started it. The hook
/// would give the shell virtual times.
const METER: &str = r#"#!/usr/bin/env -S -u LD_PRELOAD bash
TIMEFORMAT='%3U %3S'
{ time PROGRAM "$@" 2>&3; } 3>&2 2>>"$0.cpu" || exit
awk '/VmHWM/ { print $2 }' /proc/$PPID/status >"$0.parent"
"#;

/// How a peer gets the colours that `render` has.
pub const TO_YUV: &str = "-vf scale=out_color_matrix=bt709:out_range=tv,format=yuv420p";
pub const BT709: &str = "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv";
const OURS: &str = "--preset draft --ffmpeg ./ffmpeg -o ours.mp4";

/// Milliseconds of CPU for each frame, with the start-up spread over them.
struct Shares {
    game: f64,
    ffmpeg: f64,
    tools: f64,
}

pub fn cpu(bench: &Bench) {
    prepare(bench);
    bench.sh(&format!("mix lap.take --from {FIRST} -o lap.wav"));
    let shot = shot(FULL_HD, FRAMES);
    let play = |options| format!("play {shot} {options} -- ./game 2>/dev/null");
    // The peers encode the sound too, but get it ready mixed.
    let draft = format!(
        "-i lap.wav -c:a aac {TO_YUV} -c:v libx264 -preset ultrafast -crf 18 {BT709} -y peer.mp4"
    );
    let raw = format!("-f rawvideo -pix_fmt rgba -s {FULL_HD} -r 60 -i -");
    let scripts = [
        format!("retake render {shot} {OURS} -- ./game"),
        format!("{} | mux --audio lap.wav {OURS}", play("")),
        format!("{} | ./ffmpeg -v error {raw} {draft}", play("--format rgba")),
        format!(
            "{}; ./ffmpeg -v error -framerate 60 -start_number {FIRST} -i png/frame-%06d.png {draft}",
            play("-o png/")
        ),
    ];
    let rounds = [(); ROUNDS].map(|()| scripts.each_ref().map(|it| Shares::of(bench, it)));
    let ways = [0, 1, 2, 3].map(|way| Shares::median(rounds.each_ref().map(|round| &round[way])));
    let [render, piped, rgba, pngs] = ways.each_ref().map(|way| way.ffmpeg + way.tools);

    let each = |what, figure| bench.report(what, figure, "ms/frame", Target::None);
    each("the racer's drawing at 1080p, left out below", ways[0].game);
    each("retake render, which also mixes the sound", render);
    each("play | mux", piped);
    each("RGBA piped to ffmpeg", rgba);
    each("a PNG for each frame, then ffmpeg", pngs);
    bench.report("RGBA piped to ffmpeg, over render", rgba / render, "times", Target::AtLeast(1.5));
    bench.report("RGBA piped to ffmpeg, over play | mux", rgba / piped, "times", Target::None);
    bench.report("PNGs, over render", pngs / render, "times", Target::AtLeast(3.0));
    bench.report("Retake's own share of render", ways[0].tools, "ms/frame", Target::AtMost(2.0));
    each("Retake's own share of play | mux", ways[1].tools);
}

pub fn memory(bench: &Bench) {
    prepare(bench);
    let megabytes = |tool| sum_of(bench, &format!("{tool}.parent")) * 1024.0 / 1e6;
    for frames in [12, 120] {
        let shot = shot(Size::new(3840, 2160), frames);
        let report = |tools, figure| {
            let what = format!("{tools} at 4K, {frames} frames");
            bench.report(&what, figure, "MB", Target::AtMost(400.0));
        };
        bench.sh(&format!("retake render {shot} {OURS} -- ./game"));
        report("retake render", megabytes("ffmpeg"));
        bench.sh(&format!("play {shot} -- ./game 2>/dev/null | mux {OURS}"));
        report("play and mux together", megabytes("game") + megabytes("ffmpeg"));
    }
}

fn prepare(bench: &Bench) {
    bench.write("game", METER.replace("PROGRAM", "retake racer --ai"));
    bench.write("ffmpeg", METER.replace("PROGRAM", "ffmpeg"));
    bench.sh(
        "chmod +x game ffmpeg; rec -o lap.take --headless --frames 1200 --seed 1 -- ./game 2>log",
    );
}

fn shot(size: Size, frames: u32) -> String {
    format!("lap.take --size {size} --from {FIRST} --to {}", FIRST + frames)
}

impl Shares {
    fn of(bench: &Bench, script: &str) -> Self {
        // `mux --audio` runs ffmpeg twice, and each run adds its line.
        let all = bench.sh(&format!("rm -f *.cpu; {script}")).cpu_seconds;
        let [game, ffmpeg] = ["game.cpu", "ffmpeg.cpu"].map(|file| sum_of(bench, file));
        let [game, ffmpeg, tools] =
            [game, ffmpeg, all - game - ffmpeg].map(|seconds| seconds * 1e3 / f64::from(FRAMES));
        Self { game, ffmpeg, tools }
    }

    fn median(rounds: [&Self; ROUNDS]) -> Self {
        let median = |share: fn(&Self) -> f64| median(rounds.map(share));
        Self {
            game: median(|it| it.game),
            ffmpeg: median(|it| it.ffmpeg),
            tools: median(|it| it.tools),
        }
    }
}

fn sum_of(bench: &Bench, file: &str) -> f64 {
    let text = fs::read_to_string(bench.path(file)).unwrap();
    text.split_whitespace().map(|number| number.replace(',', ".").parse::<f64>().unwrap()).sum()
}

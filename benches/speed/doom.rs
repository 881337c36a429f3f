//! Rendering Doom at 720p, beside the two parts that no way of making that video can avoid.

use crate::bench::{Bench, Target, median};
use crate::video::{BT709, TO_YUV};

const DOOM: &str = "/usr/games/chocolate-doom -iwad freedoom1.wad -nogui -playdemo demo1";
const SECONDS: u32 = 10;
/// That of the hook's display too.
const VIDEO_SIZE: &str = "1280x720";
/// With the name that x264 has for it, and a number of rounds. The slow one varies less.
const PRESETS: [(&str, &str, usize); 2] = [("draft", "ultrafast", 3), ("upload", "medium", 1)];
/// As `render` has it for an MP4.
const AAC: &str = "-c:a aac -b:a 384k -aac_pns 0 -cutoff:a 18000 -movflags +faststart";

pub fn run(bench: &Bench) {
    compare(bench, VIDEO_SIZE, "-fullscreen");
    compare(bench, "640x480", "-window -geometry 640x480");
}

fn compare(bench: &Bench, own_size: &str, window: &str) {
    let game = format!("--timeout 60 -- {DOOM} {window} &>log");
    bench.sh(&format!("rec -o a.take --headless --seed 1 --frames {SECONDS}s {game}"));
    bench.sh(&format!(
        "play a.take --size {VIDEO_SIZE} -o a.y4m {game}; play a.take -o a.wav {game}"
    ));
    // With a size to draw at, the game draws every frame, though nothing is made of them.
    let draw = format!("play a.take --verify --size {own_size} {game}");
    for (preset, x264, rounds) in PRESETS {
        let video = format!("-c:v libx264 -preset {x264} -crf 18 {BT709}");
        let encode = format!("ffmpeg -v error {BT709} -i a.y4m -i a.wav {video} {AAC} -y peer.mp4");
        let render =
            format!("retake render a.take --size {VIDEO_SIZE} --preset {preset} -o a.mp4 {game}");
        let rounds = Vec::from_iter(
            (0..rounds).map(|_| [&draw, &encode, &render].map(|it| bench.sh(it).cpu_seconds)),
        );

        println!("  Doom drawing at {own_size}, with the preset {preset}");
        for (index, part) in ["the game drawing", "the encoder", "retake render"].iter().enumerate()
        {
            let cost =
                median(rounds.iter().map(|round| round[index])) * 1e3 / f64::from(60 * SECONDS);
            bench.report(&format!("  {part}"), cost, "ms/frame", Target::None);
        }
        let ratio = median(rounds.iter().map(|[draw, encode, render]| render / (draw + encode)));
        bench.report("  render, over the other two", ratio, "times", Target::AtMost(1.2));

        // This peer does not enlarge.
        if own_size == VIDEO_SIZE {
            let piped = format!(
                "play a.take --format rgba --timeout 60 -- {DOOM} {window} 2>log | ffmpeg -v error \
                 -f rawvideo -pix_fmt rgba -s {own_size} -r 60 -i - -i a.wav {TO_YUV} {video} {AAC} -y peer.mp4"
            );
            let ratio = bench.sh(&piped).cpu_seconds / median(rounds.iter().map(|round| round[2]));
            bench.report("  RGBA piped to ffmpeg, over render", ratio, "times", Target::None);
        }
    }
}

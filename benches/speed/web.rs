//! A canvas game in a browser, beside timesnap, which films a page with no input and no sound.

use crate::bench::{Bench, Target};
use std::fs;

const GAME: &str = "retake web game";
const FRAMES: u32 = 600;

/// Offline, and under a first process that reaps the browser's orphans, so that their cost counts.
fn contained(script: &str) -> String {
    let inside = format!("PATH=$PATH:/usr/sbin; ip link set lo up; {script}; sleep 0.3; true");
    format!("unshare --map-root-user --net --pid --fork --mount-proc bash -ec '{inside}' &>log")
}

fn record(name: &str, frames: u32) -> String {
    contained(&format!("rec -o {name}.take --headless --frames {frames} -- {GAME}"))
}

pub fn run(bench: &Bench) {
    bench.sh(r#"cp -r "$RETAKE_SOURCE/benches/web-game" game"#);
    bench.sh("npm install --silent --ignore-scripts --prefix peer timesnap@0.3.3");
    rendering(bench);
    verifying(bench);
}

fn rendering(bench: &Bench) {
    bench.sh(&record("a", FRAMES));
    let timesnap = format!(
        r#"rm -rf pngs; peer/node_modules/.bin/timesnap game/index.html --viewport 1280,720 --fps 60 \
            --frames {FRAMES} --output-directory pngs --output-pattern %04d.png \
            --executable-path "$(which chromium)" --launch-arguments=--no-sandbox
        ffmpeg -y -framerate 60 -i pngs/%04d.png -c:v libx264 -preset ultrafast -pix_fmt yuv420p b.mp4"#
    );
    let render = format!("retake render a.take --preset draft -o a.mp4 -- {GAME}");
    let [ours, peer] = bench.compare(1, [&contained(&render), &contained(&timesnap)]);
    let millis = 1e3 * ours.cpu_seconds / f64::from(FRAMES);
    bench.report("render: a canvas game at 720p, with start-up", millis, "ms/frame", Target::None);
    let ratio = ours.cpu_seconds / peer.cpu_seconds;
    bench.report("  against timesnap's PNGs and ffmpeg", ratio, "x", Target::AtMost(0.67));
}

/// Runs a command, and writes to `memory` the kilobytes that all processes have, twice a second.
fn weighed(command: &str) -> String {
    let sum =
        r#"grep -hs ^Pss: /proc/[0-9]*/smaps_rollup | awk "{ sum += \$2 } END { print sum }""#;
    contained(&format!("while sleep 0.5; do {sum}; done >memory & {command}"))
}

fn verifying(bench: &Bench) {
    const SECONDS: u32 = 20;
    let [(short, least), (long, most)] = [SECONDS, 10 * SECONDS].map(|seconds| {
        bench.sh(&record("b", 60 * seconds));
        let cost = bench.sh(&weighed(&format!("play b.take --verify -- {GAME}")));
        let memory = fs::read_to_string(bench.path("memory")).unwrap();
        let kilobytes = memory.lines().filter_map(|line| line.parse::<u32>().ok()).max().unwrap();
        (cost, f64::from(kilobytes) * 1024.0 / 1e6)
    });
    let speed = f64::from(SECONDS) / short.wall_seconds;
    bench.report("verify: 20 s of it, with start-up", speed, "x real time", Target::AtLeast(2.0));
    bench.report("  the memory of all its processes", least, "MB", Target::None);
    bench.report("  and over ten times the length", most / least, "x", Target::AtMost(1.1));
    bench.report("  its largest process", short.peak_megabytes, "MB", Target::None);
    let growth = long.peak_megabytes / short.peak_megabytes;
    bench.report("  and over ten times the length", growth, "x", Target::AtMost(1.1));
}

//! Godot 4 through the hook, beside its own Movie Maker. Debian 12 lacks it, so this runs in a root
//! of Debian unstable.

use crate::bench::{Bench, Target};
use std::env;

const PACKAGES: &str = "godot libxcursor1 libxi6 libxinerama1 libxkbcommon0 libxrandr2";
const GODOT: &str = "godot --path game";
const FRAMES: u32 = 600;

pub fn run(bench: &Bench) {
    if env::var_os("IS_UNSTABLE").is_none() {
        let enter = r#""$RETAKE_SOURCE/scripts/in-unstable" "${UNSTABLE:?run make bench}""#;
        let own = env::current_exe().unwrap();
        bench.sh(&format!(
            "PACKAGES='{PACKAGES}' {enter} env IS_UNSTABLE=1 {own:?} engines | sed 1,2d"
        ));
        return;
    }
    bench.sh(r#"cp -r "$RETAKE_SOURCE/benches/godot-game" game"#);
    rendering(bench);
    recording(bench);
}

/// Every process counts, the X servers too.
fn rendering(bench: &Bench) {
    bench.sh(&format!("rec -o a.take --headless --frames {FRAMES} -- {GODOT} &>log"));
    let movie_maker = |file: &str, input: &str| {
        format!(
            "exec &>log; rm -rf movie; mkdir movie
            coproc Xvfb -displayfd 1 -screen 0 1280x720x24 -terminate
            server=$COPROC_PID; read -r number <&${{COPROC[0]}}
            DISPLAY=:$number {GODOT} --write-movie $PWD/movie/{file} --quit-after {FRAMES}
            kill $server || true; wait
            ffmpeg -y {input} -c:v libx264 -preset ultrafast -pix_fmt yuv420p -c:a aac b.mp4"
        )
    };
    let [render, pngs, avi] = bench.compare(
        3,
        [
            &format!("retake render a.take --preset draft -o a.mp4 -- {GODOT} &>log"),
            &movie_maker("a.png", "-framerate 60 -i movie/a%08d.png -i movie/a.wav"),
            &movie_maker("a.avi", "-i movie/a.avi"),
        ],
    );
    bench.report(
        "render: 10 s of Godot 4 at 960x720",
        render.cpu_seconds,
        "s of CPU",
        Target::None,
    );
    let [pngs, avi] = [pngs, avi].map(|peer| render.cpu_seconds / peer.cpu_seconds);
    bench.report("  against Movie Maker's PNGs and ffmpeg", pngs, "x", Target::AtMost(0.5));
    bench.report("  against its lossy AVI and ffmpeg", avi, "x", Target::None);
}

/// With nothing drawn and no pace to keep, a frame's time is all that the main thread does and waits
/// for. That has the game's own step and mixing in it, so it is more than the hook adds.
fn recording(bench: &Bench) {
    let record = |frames| format!("rec -o a.take --headless --frames {frames} -- {GODOT} &>log");
    let [short, long] = bench.compare(3, [&record(FRAMES), &record(7 * FRAMES)]);
    let millis = 1e3 * (long.wall_seconds - short.wall_seconds) / f64::from(6 * FRAMES);
    bench.report(
        "recording it undrawn, with its own work",
        millis,
        "ms/frame",
        Target::AtMost(2.0),
    );
}

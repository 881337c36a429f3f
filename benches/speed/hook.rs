//! What the hook costs a game that is being played, and how fast a take of Doom is verified.

use crate::bench::{Bench, Target};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

const DOOM: &str = "/usr/games/chocolate-doom -iwad freedoom1.wad -geometry 640x480 -nogui";
const LIVE_SECONDS: u32 = 6;
const TAKE_SECONDS: u32 = 60;

pub fn run(bench: &Bench) {
    recording(bench);
    // With no input, Doom plays its demos.
    bench.sh(&format!("rec -o doom.take --headless --frames {TAKE_SECONDS}s -- {DOOM} &>log"));
    let [verify] = bench.compare(3, [&format!("play doom.take --verify -- {DOOM} &>log")]);
    let speed = f64::from(TAKE_SECONDS) / verify.wall_seconds;
    bench.report("verifying Doom (libTAS: about 9)", speed, "x real", Target::AtLeast(20.0));
}

/// The peer is the same game without Retake. `rec` counts, and the X server does not.
fn recording(bench: &Bench) {
    let mut server = Command::new("Xvfb")
        .args(["-displayfd", "1", "-screen", "0", "1280x720x24", "-noreset"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    bench.sh(r#"make -s -C "$RETAKE_SOURCE/tests/fixtures" sdl-game"#);
    let small = r#"env SDL_FRAMEBUFFER_ACCELERATION=0 "$RETAKE_SOURCE/target/fixtures/sdl-game" surface hz=60 mixer"#;

    let set_up = format!(
        "export DISPLAY=:{number} HOME=$PWD SDL_AUDIODRIVER=dummy OPL_DRIVER=SDL; exec &>log;"
    );
    let costs = |rounds, game: &str| {
        let alone =
            format!("{set_up} timeout --foreground -s KILL {LIVE_SECONDS} {game} || (($? == 137))");
        let recorded = format!("{set_up} rec -o live.take --frames {LIVE_SECONDS}s -- {game}");
        bench.compare(rounds, [&alone, &recorded]).map(|cost| cost.cpu_seconds)
    };
    let [alone, recorded] = costs(11, &format!("{DOOM} -warp 1 1"));
    bench.report("Doom's CPU time alone", alone, "s", Target::None);
    let added = 100.0 * (recorded / alone - 1.0);
    bench.report("  added by recording", added, "%", Target::AtMost(3.0));
    // Doom's share includes OpenGL on the CPU. This tells what the cost is to a lighter game.
    let [alone, recorded] = costs(3, small);
    let added = 1e3 * (recorded - alone) / f64::from(60 * LIVE_SECONDS);
    bench.report("added to a game that does almost nothing", added, "ms/frame", Target::None);

    bench.sh(&format!("kill {}", server.id()));
    server.wait().unwrap();
}

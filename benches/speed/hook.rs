//! What the hook costs a game that is being played, and how fast a take of Doom is verified.

use crate::bench::{Bench, Target, median};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

const DOOM: &str = "/usr/games/chocolate-doom -iwad freedoom1.wad -geometry 640x480 -nogui";
const LIVE_SECONDS: u32 = 30;
const TAKE_SECONDS: u32 = 60;

pub fn run(bench: &Bench) {
    recording(bench);
    // With no input, Doom plays its demos.
    bench.sh(&format!("rec -o doom.take --headless --frames {TAKE_SECONDS}s -- {DOOM} &>log"));
    let [verify] = bench.compare(3, [&format!("play doom.take --verify -- {DOOM} &>log")]);
    let speed = f64::from(TAKE_SECONDS) / verify.wall_seconds;
    bench.report("verifying Doom", speed, "x real", Target::AtLeast(20.0));
}

/// The peer is the same game without Retake. The two run at once, since a machine's speed drifts by
/// more than they differ. All of `rec` counts, with its private X server; the desktops' do not.
fn recording(bench: &Bench) {
    let servers = [(); 2].map(|()| Server::start());
    let [first, second] = servers.each_ref().map(|server| {
        let display = &server.display;
        format!(
            "export DISPLAY=:{display} HOME=$PWD SDL_AUDIODRIVER=dummy OPL_DRIVER=SDL; exec &>log;"
        )
    });
    let costs = |seconds: u32, game: &str| {
        let alone =
            format!("{first} timeout --foreground -s KILL {seconds} {game} || (($? == 137))");
        let recorded = format!("{second} rec -o live.take --frames {seconds}s -- {game}");
        bench.at_once([&alone, &recorded]).map(|cost| cost.cpu_seconds)
    };

    let doom = format!("{DOOM} -warp 1 1");
    // This fills the caches of shaders.
    costs(3, &doom);
    let rounds = [(); 3].map(|()| costs(LIVE_SECONDS, &doom));
    let alone = median(rounds.map(|[alone, _]| 100.0 * alone / f64::from(LIVE_SECONDS)));
    bench.report("Doom alone", alone, "% of a core", Target::None);
    let added = median(rounds.map(|[alone, recorded]| 100.0 * (recorded / alone - 1.0)));
    bench.report("  added to that by recording", added, "%", Target::AtMost(3.0));

    // Doom's share hides in what it costs to draw on the CPU. These games draw next to nothing.
    bench.sh(r#"make -s -C "$RETAKE_SOURCE/tests/fixtures" sdl-game
        ln -s "$RETAKE_SOURCE/target/fixtures/sdl-game"; cp -r "$RETAKE_SOURCE/tests/fixtures/godot-game" ."#);
    bench.write("godot-game/override.cfg", "[debug]\nsettings/fps/force_fps=60\n");
    for (what, game) in [
        ("added to a small SDL game with OpenGL", "./sdl-game gl hz=60 mixer"),
        ("  with no OpenGL", "env SDL_FRAMEBUFFER_ACCELERATION=0 ./sdl-game surface hz=60 mixer"),
        ("added to a Godot game at 720p", "godot3 --path godot-game --resolution 1280x720"),
    ] {
        costs(2, game);
        let [alone, recorded] = costs(LIVE_SECONDS, game);
        let added = 1e3 * (recorded - alone) / f64::from(60 * LIVE_SECONDS);
        bench.report(what, added, "ms/frame", Target::None);
    }
}

/// An X server, until it is dropped.
struct Server {
    process: Child,
    display: String,
}

impl Server {
    fn start() -> Self {
        let mut process = Command::new("Xvfb")
            .args(["-displayfd", "1", "-screen", "0", "1280x720x24", "-noreset"])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let display = BufReader::new(process.stdout.take().unwrap()).lines().next();
        Self { process, display: display.unwrap().unwrap() }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Asked to end, it removes its socket.
        Command::new("sh").args(["-c", &format!("kill {}", self.process.id())]).status().unwrap();
        self.process.wait().unwrap();
    }
}

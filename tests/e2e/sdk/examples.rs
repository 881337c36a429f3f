//! The examples are built, recorded and replayed.

use super::{Linking, built, compile};
use crate::support::{Display, Scratch, source, wait_until};

/// The middle of a colour in one row of each of some RGBA pictures.
fn middles(
    pictures: &[u8],
    [width, height]: [usize; 2],
    row: usize,
    colour: [u8; 3],
) -> Vec<usize> {
    let middle = |picture: &[[u8; 4]]| {
        let found: Vec<_> =
            (0..width).filter(|x| picture[row * width + x][..3] == colour).collect();
        found[found.len() / 2]
    };
    pictures.as_chunks().0.chunks(width * height).map(middle).collect()
}

fn with_catch() -> Scratch {
    let scratch = Scratch::new();
    std::os::unix::fs::symlink(built("examples/catch"), scratch.path("catch")).unwrap();
    scratch
}

#[test]
fn the_rust_example_replays_at_any_size_and_draws_between_steps() {
    let scratch = with_catch();
    scratch.write("script", "0 axis move 1\n30 end\n");
    scratch.sh("rec -o a.take --script script -- ./catch").ok();

    // The paddle starts in the middle, and moves 4 pixels a step.
    let play = "play a.take -o - --format rgba --size 240x100 --from 10 --to 13";
    let paddle = |more: &str| {
        let pictures = scratch.sh(&format!("{play} {more} -- ./catch")).ok().stdout;
        middles(&pictures, [240, 100], 93, [255; 3])
    };
    let (plain, slow) = (paddle(""), paddle("--speed 0.5"));
    assert!(plain.iter().zip([164, 168, 172]).all(|(got, x)| got.abs_diff(x) <= 1), "{plain:?}");
    assert!(slow.len() == 6 && slow.is_sorted_by(|a, b| a < b), "{slow:?}");
}

#[test]
fn the_rust_example_is_played_live_and_replayed_with_no_display() {
    let scratch = with_catch();
    let display = Display::start(&scratch);
    let rec = scratch.spawn(&display.on("exec rec -o a.take -- ./catch"));
    display.act(&scratch, "Catch", "windowfocus --sync $window keydown Right");
    wait_until("the key is in the take", || {
        scratch.sh("retake dump a.take").text().contains("\"move\"")
    });
    scratch.sh(&display.on("xdotool keydown Escape")).ok();
    rec.wait().ok();
    scratch.sh("play a.take --verify -- ./catch").ok();
}

#[test]
fn the_c_example_uses_sdl_without_being_hooked_and_its_late_pictures_are_all_there() {
    for linking in [Linking::Static, Linking::Shared] {
        let scratch = Scratch::new();
        let flags = "$(pkg-config --cflags --libs sdl2 gl)";
        compile(&scratch, "$RETAKE_SOURCE/game/capi/examples/glide.c", linking, flags);
        scratch.write("script", "0 axis steer 1\n30 end\n");
        scratch.sh("rec -o a.take --seed 1 --script script -- ./glide").ok();
        let dump = scratch.sh("retake dump a.take").ok().text();
        assert!(dump.contains(r#""hook":null"#), "{dump}");

        let play = "play a.take -o - --format rgba --size 400x20 -- ./glide";
        let pictures = scratch.sh(play).ok().stdout;
        let kite = middles(&pictures, [400, 20], 7, [255, 51, 0]);
        assert!(kite.len() == 30 && kite[0] == 200 && kite[29] > 220, "{kite:?}");
        // The grass is at the bottom.
        assert_eq!(pictures[pictures.len() - 4..][..3], [51, 153, 51]);
    }
}

#[test]
fn the_c_cutscene_waits_for_its_game_and_is_drawn_in_place() {
    let scratch = Scratch::new();
    compile(&scratch, "$RETAKE_SOURCE/game/capi/examples/gate.c", Linking::Shared, "");
    assert_eq!(scratch.sh("./gate").ok().text(), "Who goes there?\n");
    scratch.sh("echo 2s tap next | rec -o a.take --headless --script - -- ./gate").ok();
    let script = scratch.sh("retake script a.take").ok().text();
    assert!(
        script.contains("# 120    marker opening") && script.contains("150    end"),
        "{script}"
    );

    // The rider's middle goes from 40 to 160 in a second, and the picture is twice as wide.
    let play = "play a.take --format rgba --size 640x360 --fps 2 --to 1.5s -- ./gate";
    let rider = middles(&scratch.sh(play).ok().stdout, [640, 360], 260, [255, 128, 0]);
    assert_eq!(rider, [80, 200, 320]);

    scratch.sh("echo 5 tap skip | rec -o a.take --headless --script - -- ./gate").ok();
    let dump = scratch.sh("retake dump a.take").ok().text();
    assert!(dump.contains(r#""name":"gate.y","value":{"f64":60.0}"#), "{dump}");
}

#[test]
fn the_manuals_c_game_works_with_the_commands_beside_it() {
    let page = std::fs::read_to_string(source("docs/sdk.md")).unwrap();
    let block = |kind| page.split(&format!("```{kind}\n")).nth(1).unwrap().split("```").next();
    let scratch = Scratch::new();
    scratch.write("lamp.c", block("c").unwrap());
    compile(&scratch, "lamp.c", Linking::Shared, "");
    scratch.sh(&format!("./lamp\n{}", block("console").unwrap().replace("$ ", ""))).ok();
    let pixels = "ffmpeg -v error -i lamp.mp4 -vf format=gray,crop=1:1 -f rawvideo -";
    let greys = scratch.sh(pixels).ok().stdout;
    assert!(greys.len() == 240 && greys[0] < 5 && greys[239] > 250, "{greys:?}");
}

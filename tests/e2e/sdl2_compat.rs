//! Takes that move between the original SDL2, which the system has, and sdl2-compat.

use crate::hook::{logged, record, replay};
use crate::support::Scratch;

const COMPAT: &str = r#"env LD_LIBRARY_PATH="$RETAKE_SOURCE/target/tools/sdl2-compat/lib""#;
const SCRIPT: &str = "2 press right\n3 type é\n4 mouse 59 59\n5 click left\n6 wheel 1\n\
                      7 pad 0 press start\n8 tap space\n9 window resize 200x150\n20 end";

/// Records on each, and requires that the other verifies the take and that the game logs the same.
#[track_caller]
fn assert_moves_both_ways(scratch: &Scratch, script: &str, game: &str) {
    for (made_on, played_on) in [("", COMPAT), (COMPAT, "")] {
        let made = record(scratch, script, &format!("{made_on} {game}")).ok();
        let played = scratch.sh(&format!("play a.take --verify -- {played_on} {game}"));
        let played = played.ok().says("replays as it was recorded");
        assert_eq!(logged(&played.stderr), logged(&made.stderr));
    }
}

#[test]
fn the_two_are_what_they_are_taken_for() {
    let scratch = Scratch::with_sdl_game();
    record(&scratch, "1 end", "./sdl-game describe").ok().says("on the original");
    record(&scratch, "1 end", &format!("{COMPAT} ./sdl-game describe")).ok().says("on sdl2-compat");
}

#[test]
fn a_take_of_our_game_moves_both_ways() {
    let scratch = Scratch::with_sdl_game();
    for way in ["describe logical=30x30 sprite=1 callback", "gl jobs queue", "hz=50 timer loader"] {
        assert_moves_both_ways(&scratch, SCRIPT, &format!("./sdl-game log {way}"));
    }
}

#[test]
fn blended_pixels_and_converted_sound_are_the_same_on_both() {
    let (scratch, game) =
        (Scratch::with_sdl_game(), "./sdl-game surface hz=60 blend mixer rate=44100");
    record(&scratch, "2 tap space\n10 end", game).ok();
    let film = replay(&scratch, game);
    assert!(film == replay(&scratch, &format!("{COMPAT} {game}")));
    // Alpha 128 of 0xc8 over 0x20, 0x30 and 0x40.
    assert_eq!(film.pixel(0, 20, 28), [0x74, 0x7c, 0x84]);
    let beep = film.sound.iter().filter(|sample| sample.abs() > 0.12).count();
    assert!((4200..=4410).contains(&beep), "the beep is {beep} samples long");
}

#[test]
fn a_take_of_doom_moves_both_ways() {
    let doom = "/usr/games/chocolate-doom -iwad freedoom1.wad -warp 1 1 -geometry 320x240 -nogui";
    assert_moves_both_ways(&Scratch::new(), "1.5s press left\n1.5s press right_ctrl\n3s end", doom);
}

#[test]
fn a_game_with_a_static_sdl2_gets_the_shared_one_in_its_place() {
    let scratch = Scratch::new();
    let build = r#"static=$(pkg-config --static --cflags --libs sdl2 | sed 's/-lSDL2 /-l:libSDL2.a /g')
        cc "$RETAKE_SOURCE/tests/fixtures/trials/desktop.c" -o static $static
        readelf --dynamic static"#;
    assert!(!scratch.sh(build).ok().text().contains("libSDL"));
    assert_moves_both_ways(&scratch, "7 end", "./static gamma");
}

#[test]
fn an_old_take_that_cannot_move_has_the_sdl_named_as_the_likely_cause() {
    let play = r#"play "$RETAKE_SOURCE/tests/golden/hooked-sprites.take" --verify --"#;
    let (scratch, game) = (Scratch::with_sdl_game(), "./sdl-game sprite=1 hz=50 timer callback");
    scratch
        .sh(&format!("{play} {COMPAT} {game}"))
        .exits(1)
        .says("running on sdl2-compat over SDL 3.");
    assert!(!scratch.sh(&format!("{play} {game}")).ok().stderr.contains("likely cause"));
}

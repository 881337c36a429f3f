//! `retake doctor`.

use crate::support::Scratch;

#[track_caller]
fn assert_finds(scratch: &Scratch, arguments: &str, code: i32, findings: &[&str]) {
    let report = scratch.sh(&format!("retake doctor --frames 20 {arguments}")).exits(code).text();
    for finding in findings {
        assert!(report.contains(finding), "no {finding:?} for {arguments} in:\n{report}");
    }
}

#[test]
fn a_healthy_game_is_described() {
    let findings = ["hooked   yes", "160x120", "48000 Hz, and events", "replays  yes\n"];
    assert_finds(&Scratch::with_sdl_game(), "-- ./sdl-game mixer", 0, &findings);
}

#[test]
fn a_game_that_does_not_replay_gets_its_cause_and_a_remedy() {
    let scratch = Scratch::with_sdl_game();
    let findings = ["replays  no: desync at frame 7", "a take does not hold", "rec --capture"];
    assert_finds(&scratch, "-- ./sdl-game nondeterministic=7", 1, &findings);
    let findings = ["warning  the game uses the network", "cause    most likely"];
    assert_finds(&scratch, "-- ./sdl-game nondeterministic network", 1, &findings);
    assert_finds(&scratch, "-- ./sdl-game network", 0, &[findings[0], "replays  yes"]);
    let findings = ["threads never waits", "cause    the game crashed with signal 6"];
    assert_finds(&scratch, "--timeout 200 -- ./sdl-game spinner crash=1", 1, &findings);
}

#[test]
fn a_game_that_cannot_be_hooked_gets_its_cause() {
    let scratch = Scratch::new();
    scratch
        .write("static.c", "#include <stdlib.h>\nint main(void) { getenv(\"SDL_VIDEODRIVER\"); }");
    scratch.write("start", "#!/bin/sh\n");
    scratch.sh("cc static.c -o static; chmod +x start").ok();
    assert_finds(&scratch, "-- ./static", 1, &["hooked   no", "static SDL", "shared library"]);
    assert_finds(&scratch, "-- ./start", 1, &["this is a script"]);
    assert_finds(&scratch, "-- xdotool version", 1, &["it uses X, but opened no window"]);
    scratch.sh("retake doctor -- no-such-game").exits(2).says("no such program");
}

#[test]
fn the_true_way_in_is_named() {
    let scratch = Scratch::with_game("x11-game");
    for (way, drawing) in [("sleep", "X's own drawing"), ("egl", "OpenGL"), ("vulkan", "Vulkan")] {
        let hooked = format!("through a private X server, with {drawing}\n");
        assert_finds(&scratch, &format!("-- ./x11-game {way}"), 0, &[&hooked, "live     tried"]);
    }
}

#[test]
fn a_game_that_differs_only_in_live_play_or_on_another_machine_does_not_replay() {
    let scratch = Scratch::with_sdl_game();
    for test in ["$SDL_VIDEODRIVER = x11", r#""$RETAKE_DOCTOR""#] {
        scratch.write("start", format!("[ {test} ] && exec ./sdl-game sprite=1; exec ./sdl-game"));
        assert_finds(&scratch, "-- sh start", 1, &["replays  no: after live play, desync"]);
    }
}

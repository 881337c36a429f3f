//! One game for each way in. In all of them, right moves a square, and space flashes and beeps.

use super::{BACKGROUND, SAMPLES_IN_A_FRAME, WHITE, record, replay, square};
use crate::support::Scratch;
use crate::video::media::peak;

const SCRIPT: &str = "12 press right\n42 release right\n48 tap space\n60 end\n";
const PYGAME: &str = r#"/usr/bin/python3 "$RETAKE_SOURCE/tests/fixtures/pygame_game.py""#;

/// `speed` is the game's own, in pixels a second.
#[track_caller]
fn assert_hooked(scratch: &Scratch, game: &str, speed: u32) {
    record(scratch, SCRIPT, game).ok();
    let film = replay(scratch, game);
    assert_eq!((film.header.size.to_string(), film.pictures.len()), ("160x120".into(), 60));
    assert_eq!((square(&film, 11), film.pixel(11, 5, 30)), (Some(72), BACKGROUND));
    let travel = square(&film, 59).unwrap() - 72;
    assert!(travel.abs_diff(speed / 2) <= 1, "the square went {travel} pixels in half a second");

    let flash = (0..60).position(|frame| film.pixel(frame, 5, 30) == WHITE).expect("a flash");
    assert!((48..=49).contains(&flash), "the flash is in frame {flash}");
    let (before, after) = film.sound.split_at(flash * SAMPLES_IN_A_FRAME);
    assert_eq!(peak(before), 0.0);
    assert!(peak(&after[..SAMPLES_IN_A_FRAME]) > 0.1);
    assert!(replay(scratch, game) == film, "two replays differ");
}

#[test]
fn the_renderer_of_sdl2() {
    assert_hooked(&Scratch::with_sdl_game(), "./sdl-game callback", 60);
}

#[test]
fn a_window_surface() {
    assert_hooked(&Scratch::with_sdl_game(), "./sdl-game surface hz=50 queue", 50);
}

#[test]
fn opengl() {
    assert_hooked(&Scratch::with_sdl_game(), "./sdl-game gl openal", 60);
}

#[test]
fn pygame_from_debian() {
    assert_hooked(&Scratch::new(), PYGAME, 50);
}

#[test]
fn pygame_from_the_wheel() {
    let scratch = Scratch::new();
    // Python would keep its greeting in a buffer, which is lost when the game is stopped.
    let game = format!(
        r#"env PYTHONUNBUFFERED=1 PYTHONPATH="$RETAKE_SOURCE/target/tools/pygame" {PYGAME}"#
    );
    assert_hooked(&scratch, &game, 50);
    record(&scratch, "1 end", &game).ok().says("pygame 2.6.1");
}

#[test]
fn love() {
    assert_hooked(&Scratch::new(), r#"love "$RETAKE_SOURCE/tests/fixtures/love-game""#, 60);
}

#[test]
fn sdl_1_2() {
    assert_hooked(&Scratch::with_game("sdl12-game"), "./sdl12-game", 50);
}

#[test]
fn sdl3() {
    assert_hooked(&Scratch::with_game("sdl3-game"), "./sdl3-game", 60);
}

#[test]
fn a_setgid_program_behind_a_script_that_runs_others_first() {
    let scratch = Scratch::with_sdl_game();
    scratch.write("start", "#!/bin/sh\nsleep 0.01\nmode=$(echo callback | cat)\n./scores $mode\n");
    // Root may give a file to any group, and others only to one of their own.
    scratch
        .sh("chmod +x start; cp -L sdl-game scores
             chgrp games scores || chgrp $(id -G | tr ' ' '\\n' | tail -1) scores; chmod g+s scores")
        .ok();
    assert_hooked(&scratch, "./start", 60);
}

#[test]
fn a_temporary_folder_that_forbids_running_files() {
    let scratch = Scratch::with_sdl_game();
    scratch.write(
        "noexec.sh",
        "mount -t tmpfs -o noexec tmp \"$TMPDIR\"
         rec -o a.take --headless --frames 5 -- ./sdl-game
         play a.take --verify -- ./sdl-game",
    );
    let run =
        scratch.sh("as_root=; [[ $EUID == 0 ]] || as_root=-r; unshare $as_root -m sh -e noexec.sh");
    run.ok().says("replays as it was recorded");
}

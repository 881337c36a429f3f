//! `retake shrink`.

use super::{info, input, with_games};

#[test]
fn three_keys_among_150_presses_over_40_seconds_shrink_to_those_three() {
    let scratch = with_games();
    let key = |press| match press {
        23 => "a",
        81 => "b",
        149 => "c",
        _ => ["left", "right", "up", "down", "x", "space"][press % 6],
    };
    let lines = (0..150).map(|press| format!("{} tap {}\n", press * 16 + 16, key(press)));
    scratch.write("script", lines.collect::<String>());
    scratch.sh("rec -o long.take --script script -- ./sdl-game combination").exits(1);
    assert_eq!(info(&scratch, "long.take")["frames"], 2401);

    scratch.sh("retake shrink long.take -o small.take -- ./sdl-game combination").ok();
    assert_eq!(input(&scratch, "small.take"), ["0 press a", "1 press b", "2 press c", "3 end"]);
    let replay = scratch.sh("play small.take --verify -- ./sdl-game combination");
    replay.exits(1).says("crashed with signal 11 at frame 2, as it did when it was recorded");
}

#[test]
fn a_hang_shrinks_too() {
    let scratch = with_games();
    let game = "--timeout 2s -- ./sdl-game hang=3";
    scratch.sh(&format!("echo '1 press a' | rec -o long.take --script - {game}")).exits(1);
    scratch.sh(&format!("retake shrink long.take -o small.take {game}")).ok().says("the game hung");
    assert_eq!(input(&scratch, "small.take"), ["4 end"]);
}

#[test]
fn a_test_command_says_what_is_wrong() {
    let scratch = with_games();
    scratch.write("script", "10 axis move 1\n50 axis move -1\n90 axis move 0\n2s end");
    scratch.sh("rec -o long.take --script script -- ./catch").ok();
    let shrink =
        |test| scratch.sh(&format!("retake shrink long.take -o small.take {test} -- ./catch"));
    shrink("").exits(2).says("nothing to shrink");
    shrink("--test true").exits(2).says("the test passes");
    shrink(r#"--test '! retake script "$1" | grep "move -1"'"#).ok();
    assert_eq!(input(&scratch, "small.take"), ["0 axis move -1", "1 end"]);
}

#[test]
fn it_shows_its_progress_and_keeps_its_best_take_when_it_is_interrupted() {
    let scratch = with_games();
    scratch.write("script", String::from_iter((1..40).map(|n| format!("{} tap a\n", n * 8))));
    scratch.sh("rec -o long.take --script script -- ./sdl-game").ok();
    // A take with a press fails, and the run after the first word of progress never ends.
    let test =
        r#"'while grep -q after said; do sleep 0.1; done; ! retake script "$1" | grep press'"#;
    let shrink =
        format!("exec retake shrink long.take -o small.take --test {test} -- ./sdl-game 2> said");
    scratch.write("said", "");
    let shrink = scratch.spawn(&shrink);
    crate::support::wait_until("it tells of progress", || {
        scratch.text("said").contains(", after ")
    });
    shrink.press_ctrl_c();
    shrink.wait().exits(130);
    assert!(scratch.text("said").contains("small.take has the best so far"));
    assert!((2..input(&scratch, "long.take").len()).contains(&input(&scratch, "small.take").len()));
    scratch.sh("play small.take --verify -- ./sdl-game").ok();
}

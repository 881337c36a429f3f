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

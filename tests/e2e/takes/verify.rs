//! Desyncs, and `retake verify`.

use super::{info, with_games};
use crate::support::Scratch;

/// `takes/good.take`, and `takes/bad.take`, as if the ball had since come to fall faster.
fn with_a_suite() -> Scratch {
    let scratch = with_games();
    scratch.write("script", "0 axis move 0.25\n5 marker mine\n20 axis move 0\n5s end");
    let script = r#"mkdir takes
        rec -o takes/good.take --seed 1 --script script -- ./catch
        echo '70 tweak fall 0.5' | cat - script | rec -o - --seed 1 --script - -- ./catch |
            retake dump | grep -v '"tweak"' | retake load -o takes/bad.take"#;
    scratch.sh(script).ok();
    scratch
}

#[test]
fn a_desync_names_the_frame_and_the_value() {
    let scratch = with_a_suite();
    let play = |options| scratch.sh(&format!("play takes/bad.take --verify {options} -- ./catch"));
    play("")
        .exits(1)
        .says("desync at frame 70: the state diverged")
        .says("`ball.y` was recorded as");
    play("--allow-desync").ok().says("desync at frame 70");
    play("--checks exit").ok().says("unchecked");
}

#[test]
fn a_suite_gives_a_line_or_an_object_for_each_take() {
    let scratch = with_a_suite();
    let lines = scratch.sh("retake verify takes --jobs 2 -- ./catch").exits(1);
    let lines = lines.says("1 passed, 1 failed").text();
    assert!(lines.starts_with("FAIL    takes/bad.take: desync at frame 70"), "{lines}");
    assert!(lines.ends_with("\nok      takes/good.take\n"), "{lines}");

    scratch.write("takes/junk.take", "junk, and plenty of it");
    let cases = scratch.sh("retake verify takes --json -- ./catch").exits(2).json();
    assert_eq!([0, 1, 2].map(|case| cases[case]["status"].clone()), ["fail", "pass", "error"]);
    assert_eq!(cases[0]["desync_frame"], 70);
    assert_eq!(cases[1]["stats"], info(&scratch, "takes/good.take")["stats"]);
}

#[test]
fn update_accepts_new_behaviour_and_keeps_the_input() {
    let scratch = with_a_suite();
    let update =
        "chmod 600 takes/*; retake verify takes --update -- ./catch >&2; stat -c %a takes/*";
    assert_eq!(scratch.sh(update).ok().says("1 passed, 1 updated").text(), "600\n600\n");
    assert_eq!(scratch.read("takes/bad.take"), scratch.read("takes/good.take"));
    assert_eq!(info(&scratch, "takes/bad.take")["markers"][0]["name"], "mine");
}

#[test]
fn update_keeps_a_take_whose_input_the_game_no_longer_reaches() {
    let scratch = with_games();
    scratch.sh("echo '40 tap a' | rec -o a.take --script - -- ./sdl-game").ok();
    let old = scratch.read("a.take");
    for change in ["quit=20", "crash=50"] {
        scratch.sh(&format!("retake verify a.take --update -- ./sdl-game {change}")).exits(1);
        assert_eq!(scratch.read("a.take"), old);
    }
}

#[test]
fn update_keeps_a_take_of_another_game() {
    let scratch = with_a_suite();
    let script = "retake dump takes/bad.take | sed '1s/catch/pong/' | retake load -o pong.take
        retake verify pong.take --update -- ./catch";
    let line = scratch.sh(script).exits(1).text();
    assert!(line.contains("not updated, since it is of another game"), "{line}");
}

#[test]
fn an_edited_score_fails() {
    let scratch = with_a_suite();
    let script = r#"retake dump takes/good.take | sed -E '$s/"int":[0-9]+/"int":999/' |
            retake load -o cheat.take
        retake verify cheat.take -- ./catch"#;
    let line = scratch.sh(script).exits(1).text();
    assert!(line.contains("the statistic `score` was recorded as 999"), "{line}");
}

#[test]
fn a_changed_build_is_a_note_and_no_failure() {
    let script = "rec -o a.take --headless --frames 9 -- ./sdl-game
        mkdir new; cp -L sdl-game new; echo >> new/sdl-game
        play a.take --verify -- new/sdl-game";
    with_games().sh(script).ok().says("the game's build has changed");
}

#[test]
fn new_art_need_not_fail_a_test_of_logic() {
    let scratch = with_games();
    scratch.sh("echo '5 tap space' | rec -o a.take --script - -- ./sdl-game callback").ok();
    let verify = |checks| {
        scratch.sh(&format!("retake verify a.take {checks} -- ./sdl-game callback size=99x99"))
    };
    assert!(verify("").exits(1).text().contains("the picture diverged"));
    verify("--checks sound,exit").ok();
}

#[test]
fn a_replay_that_would_check_nothing_of_what_was_asked_is_refused() {
    let scratch = with_games();
    scratch.sh("rec -o a.take --headless --frames 9 -- ./sdl-game").ok();
    let verify =
        |checks| scratch.sh(&format!("retake verify a.take --checks {checks} -- ./sdl-game >&2"));
    verify("state,exit")
        .exits(2)
        .says("has no checks of state, so")
        .says("give --checks picture,exit");
    verify("state,sound,picture").ok().says("the take has no checks of state or sound");
    verify("exit").ok();
    scratch
        .sh("play a.take --checks sound -o a.nut -- ./sdl-game")
        .exits(2)
        .says("no checks of sound");
}

#[test]
fn a_take_that_hangs_fails_at_its_time_out() {
    let scratch = with_games();
    scratch.sh("rec -o a.take --headless --frames 30 -- ./sdl-game").ok();
    let line = scratch.sh("retake verify a.take --timeout 3s -- ./sdl-game hang=9").exits(1).text();
    assert!(line.contains("the game hung at frame 9"), "{line}");
}

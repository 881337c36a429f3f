//! What the tools say when the game is no longer the one that was recorded.

use super::{PYGAME, edit, with_examples, with_lines};
use crate::support::Scratch;

#[test]
fn new_art_and_new_logic_are_told_apart_and_each_next_step_works() {
    let scratch = with_examples();
    let run = |command: &str| scratch.sh(&format!("{command} -- {PYGAME}"));
    run("rec -o a.take --script keys.txt").ok();

    edit(&scratch, "#ff8000", "#00ff00");
    let art =
        run("play a.take -o a.nut").exits(1).says("only the picture differs: the state agrees");
    art.says("give `--checks state,exit`").says("`retake verify --update`");
    run("play a.take -o a.nut --checks state,exit").ok();

    edit(&scratch, "speed = 5", "speed = 6");
    let logic = run("play a.take --verify --checks state").exits(1).says("the state diverged");
    let logic = logic.says("meant to play differently now, `retake verify --update`");
    assert!(!logic.stderr.contains("--checks"), "{}", logic.stderr);
}

#[test]
fn with_no_state_new_art_may_be_new_logic() {
    let scratch = Scratch::with_sdl_game();
    scratch.sh("rec -o a.take --headless --frames 5 -- ./sdl-game sprite=0").ok();
    let run = scratch.sh("play a.take --verify -- ./sdl-game sprite=1").exits(1);
    run.says("no state was checked, so this may be new art or new logic").says("`--checks exit`");
}

#[test]
fn a_fixed_crash_is_reported_as_fixed_and_then_guards_the_fix() {
    let scratch = with_examples();
    let run = |command: &str| scratch.sh(&format!("{command} -- {PYGAME}"));
    let [sound, broken] = ["    distance += 1", "    distance += 1\n    assert height < 20"];
    edit(&scratch, sound, broken);
    run("rec -o a.take --script keys.txt").exits(1);

    edit(&scratch, broken, sound);
    let case = &run("retake verify --json a.take").exits(1).json()[0];
    assert!(
        case["faults"][0].as_str().unwrap().starts_with("fixed: the game gets through frame 2")
    );
    assert!(case["fixed"] == true && case["next_step"].as_str().unwrap().contains("--update"));
    run("retake verify --update a.take").ok();

    edit(&scratch, sound, broken);
    run("retake verify a.take").exits(1);
}

#[test]
fn a_game_that_misses_its_crash_by_going_another_way_is_not_fixed() {
    let scratch = with_lines("2 state x 1\n9 crash");
    scratch.sh("rec -o a.take --headless -- ./report-game").exits(1);
    scratch.write("lines", "2 state x 2");
    let run =
        scratch.sh("play a.take --verify -- ./report-game").exits(1).says("desync at frame 2");
    assert!(!run.stderr.contains("fixed"), "{}", run.stderr);
}

#[test]
fn a_missing_game_is_shown_as_the_take_has_it_and_is_not_run() {
    let scratch = Scratch::with_sdl_game();
    scratch
        .sh(r#"rec -o a.take --headless --frames 2 -- ./sdl-game log "it's" '$(touch x)' ''"#)
        .ok();
    for tool in ["play a.take --verify", "retake render a.take -o a.nut", "retake verify ."] {
        let run = scratch.sh(tool).exits(2).says("read it before you run it");
        let line = run.stderr.lines().last().unwrap().trim();
        assert_eq!(line, format!(r"{tool} -- ./sdl-game log 'it'\''s' '$(touch x)' ''"));
        scratch.sh(line).ok();
    }
    assert!(!scratch.path("x").exists());
    scratch.sh("play missing.take").exits(2).says("<GAME>");
}

//! What `rec` leaves when things go wrong.

use super::{info, with_games};
use crate::support::{Background, Display, Scratch, wait_until};
use std::fs;

/// Live, at real speed, with no display. The game leaves a helper running, and notes both ids.
const LIVE: &str = "SDL_VIDEODRIVER=offscreen SDL_AUDIODRIVER=dummy exec rec -o run.take -- \
    sh -c 'sleep 1000 & echo $! $$ > ids; exec ./sdl-game'";

fn play_until(scratch: &Scratch, frames: u64) -> Background {
    let rec = scratch.spawn(LIVE);
    wait_until("the take has grown", || {
        scratch.path("run.take").exists() && length(scratch) >= frames
    });
    rec
}

fn length(scratch: &Scratch) -> u64 {
    info(scratch, "run.take")["frames"].as_u64().unwrap()
}

/// Whether the game's helper, and the game, still run.
fn running(scratch: &Scratch) -> Vec<bool> {
    let runs = |id| fs::read(format!("/proc/{id}/cmdline")).is_ok_and(|line| !line.is_empty());
    scratch.text("ids").split_whitespace().map(runs).collect()
}

#[test]
fn ctrl_c_ends_the_take_cleanly_and_leaves_nothing_behind() {
    let scratch = with_games();
    let rec = play_until(&scratch, 1);
    assert_eq!(running(&scratch), [true, true]);
    rec.press_ctrl_c();
    rec.wait().ok();
    wait_until("the game and its helper are gone", || running(&scratch) == [false, false]);
    assert_eq!(info(&scratch, "run.take")["complete"], true);
    assert_eq!(scratch.list(""), ["catch", "ids", "run.take", "sdl-game"]);
    assert_eq!(scratch.list("../tmp"), [""; 0]);
    scratch.sh("play run.take --verify -- ./sdl-game").ok();
}

#[test]
fn a_killed_rec_leaves_a_take_that_plays_and_takes_the_game_along() {
    let scratch = with_games();
    let rec = play_until(&scratch, 60);
    rec.signal("KILL");
    rec.wait().exits(137);
    wait_until("the game is gone", || !running(&scratch)[1]);
    scratch.sh("read -r helper _ < ids; kill $helper").ok();
    assert_eq!(info(&scratch, "run.take")["complete"], false);
    assert!(length(&scratch) >= 60);
    scratch.sh("play run.take --verify -- ./sdl-game").ok().says("incomplete");
}

#[test]
fn live_play_keeps_its_compiled_shaders_outside_the_private_home() {
    let scratch = with_games();
    let script = "SDL_VIDEODRIVER=offscreen rec -o a.take --frames 2 -- ./sdl-game gl
        find ~/.cache/retake/shaders -type f";
    assert_ne!(scratch.sh(script).ok().text(), "");
}

#[test]
fn a_killed_game_leaves_a_whole_take_that_plays_to_its_end() {
    let scratch = with_games();
    let rec = play_until(&scratch, 1);
    scratch.sh("read -r _ game < ids; kill -KILL $game").ok();
    rec.wait().exits(1).says("the game crashed with signal 9");
    assert_eq!(info(&scratch, "run.take")["complete"], true);
    wait_until("its helper is gone", || running(&scratch) == [false, false]);
    assert_renders_to_its_end(&scratch, "where the game crashed with signal 9");
    scratch.sh("retake verify run.take -- ./sdl-game").ok();
}

#[test]
fn a_game_that_lost_its_display_plays_to_its_end() {
    let scratch = with_games();
    let display = Display::start(&scratch);
    let rec =
        scratch.spawn(&display.on("SDL_AUDIODRIVER=dummy exec rec -o run.take -- ./sdl-game"));
    wait_until("the take has begun", || scratch.path("run.take").exists());
    drop(display);
    rec.wait().exits(1);
    assert_renders_to_its_end(&scratch, "the replay did not");
}

fn assert_renders_to_its_end(scratch: &Scratch, note: &str) {
    let play = "play run.take --size 1x1 -o run.rgba -- ./sdl-game";
    scratch.sh(play).ok().says(note);
    assert_eq!(scratch.read("run.rgba").len() as u64, 4 * length(scratch));
    scratch
        .sh("retake render run.take -j 2 -o run.mp4 -- ./sdl-game; test -s run.mp4")
        .ok()
        .says(note);
}

#[test]
fn a_crash_that_is_gone_is_reported_as_fixed_and_keeps_the_frames() {
    let scratch = with_games();
    scratch.sh("rec -o a.take --headless -- ./sdl-game crash=9").exits(1);
    let play = scratch.sh("play a.take --size 1x1 -o a.rgba -- ./sdl-game");
    play.exits(1).says("fixed: the game gets through frame 9, where it crashed");
    assert_eq!(scratch.read("a.rgba").len(), 4 * 10);
}

#[test]
fn signals_that_the_caller_ignores_stay_ignored() {
    let scratch = with_games();
    scratch.sh("rec -o a.take --headless --frames 300 -- ./sdl-game; mkfifo pipe").ok();
    // ffmpeg opens the pipe at its first frame, so the signals come while it works.
    let render = scratch.spawn(
        "trap '' HUP INT TERM
        exec retake render a.take --ffmpeg-arg=-vstats_file --ffmpeg-arg=pipe -o a.mp4 -- ./sdl-game",
    );
    let mut pipe = fs::File::open(scratch.path("pipe")).unwrap();
    ["HUP", "TERM"].into_iter().for_each(|signal| render.signal(signal));
    render.press_ctrl_c();
    std::io::copy(&mut pipe, &mut std::io::sink()).unwrap();
    render.wait().ok();
    let count =
        "ffprobe -v error -select_streams v -show_entries stream=nb_frames -of csv=p=0 a.mp4";
    assert_eq!(scratch.sh(count).ok().text(), "300\n");
}

#[test]
fn a_link_that_leads_nowhere_is_left_out_of_a_home_and_of_a_suite() {
    let scratch = with_games();
    scratch.write("saves/runs", "41");
    let script = "ln -s absent saves/lock
        rec -o saves/a.take --home saves --headless --frames 3 -- ./catch
        retake verify saves -- ./catch";
    scratch.sh(script).ok().says("saves/lock is a link that leads nowhere");
    assert_eq!(info(&scratch, "saves/a.take")["files"], serde_json::json!({"runs": 2}));
}

#[test]
fn a_frame_may_hold_a_thousand_seconds_of_sound() {
    let scratch = with_games();
    scratch.sh("rec -o a.take --fps 1/1000 --headless --frames 1 --timeout 4:00 -- ./sdl-game callback").ok();
    assert_eq!(info(&scratch, "a.take")["seconds"], 1000.0);
}

#[test]
fn a_full_disk_is_an_error_that_ends_the_game() {
    let scratch = with_games();
    let rec = scratch.sh("rec -o /dev/full --headless -- ./catch");
    rec.exits(2).says("cannot write /dev/full: No space left on device");
    assert_eq!(scratch.list("../tmp"), [""; 0]);
}

#[test]
fn a_run_that_never_starts_leaves_the_old_take() {
    let scratch = with_games();
    scratch.write("run.take", "old");
    scratch.write("wrong.txt", "5 press left\n9 press retrun\n");
    for (arguments, cause) in [
        ("--headless -- ./absent", "cannot run ./absent: there is no such program"),
        ("--headless -- true", "Run `retake doctor -- GAME`"),
        ("--headless -- false", "failed with exit code 1 before its first frame"),
        ("-- ./sdl-game", "there is no display to play on"),
        ("--script - -- ./sdl-game", "the script on stdin is empty"),
        (
            "--script wrong.txt -- ./sdl-game",
            r#"line 2: no key is called "retrun"; the nearest name is `return`"#,
        ),
        ("--headless --home absent -- ./sdl-game", "absent in the take: it is not a folder"),
    ] {
        scratch.sh(&format!("rec -o run.take {arguments}")).exits(2).says(cause);
        assert_eq!(scratch.text("run.take"), "old");
    }
    assert_eq!(scratch.list(""), ["catch", "run.take", "sdl-game", "wrong.txt"]);
}

#[test]
fn the_take_replaces_neither_the_game_nor_the_capture() {
    let scratch = with_games();
    scratch.write("game", "#!/bin/sh\nexec ./catch\n");
    let rec = "rec --headless --frames 1";
    scratch.sh(&format!("chmod +x game; {rec} -o game -- ./game")).exits(2).says("also an input");
    let twice = format!("ln -s . here; {rec} -o a.take --capture here/a.take -- ./catch");
    scratch.sh(&twice).exits(2).says("here/a.take would be two outputs");
}

#[test]
fn with_no_seed_each_take_gets_its_own() {
    let scratch = with_games();
    scratch.sh("for take in a b; do rec -o $take --headless --frames 1 -- ./catch; done").ok();
    assert_ne!(info(&scratch, "a")["seed"], info(&scratch, "b")["seed"]);
}

#[test]
fn running_twice_finds_the_frame_where_a_game_differs_from_itself() {
    let scratch = with_games();
    let twice = "rec -o run.take --headless --frames 50 --twice -- ./sdl-game";
    scratch.sh(twice).ok().says("the second run agrees with the first");
    let run = scratch.sh(&format!("{twice} nondeterministic=37"));
    run.exits(1).says("desync at frame 37: the picture diverged");
}

#[test]
fn odd_names_are_only_names() {
    let script = r#"name='-a "b" c:d %s é 日本.take'
        rec --output="$name" --headless --frames 3 -- ./catch
        play "./$name" --verify -- ./catch
        retake verify . -- ./catch"#;
    assert_eq!(with_games().sh(script).ok().text(), "ok      ./-a \"b\" c:d %s é 日本.take\n");
}

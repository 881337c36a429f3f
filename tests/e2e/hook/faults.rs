//! Games that go wrong.

use super::{logged, record, steps};
use crate::support::{Scratch, wait_until};
use crate::video::media::Decoded;

#[test]
fn a_game_that_is_nondeterministic_is_caught_with_the_frame() {
    let scratch = Scratch::with_sdl_game();
    for way in ["", "gl", "surface hz=60"] {
        let game = format!("./sdl-game nondeterministic=70 {way}");
        scratch.sh(&format!("rec -o a.take --headless --frames 4s -- {game}")).ok();
        scratch.sh(&format!("play a.take --to 60 --verify -- {game}")).ok();
        scratch.sh(&format!("play a.take --verify -- {game}")).exits(1).says("desync at frame");
    }
    let twice = "rec -o a.take --headless --frames 4s --twice -- ./sdl-game nondeterministic=70";
    scratch.sh(twice).exits(1).says("desync at frame 70: the picture diverged");
}

#[test]
fn another_sprite_scale_or_upload_in_the_same_place_is_a_desync() {
    let scratch = Scratch::with_sdl_game();
    for word in ["sprite", "x=-3 sprite", "gl sprite", "zoom", "gl upload"] {
        record(&scratch, "4 end", &format!("./sdl-game {word}=1")).ok();
        scratch.sh(&format!("play a.take --verify -- ./sdl-game {word}=1")).ok();
        let run = scratch.sh(&format!("play a.take --verify -- ./sdl-game {word}=2"));
        run.exits(1).says("the picture diverged");
    }
}

#[test]
fn another_sprite_outside_the_picture_is_no_desync() {
    let scratch = Scratch::with_sdl_game();
    record(&scratch, "4 end", "./sdl-game x=-4 sprite=1").ok();
    let run = scratch.sh("play a.take --verify -- ./sdl-game x=-4 sprite=2");
    run.ok().says("replays as it was recorded");
}

#[test]
fn a_crash_keeps_every_frame_and_its_last_input() {
    let (scratch, game) = (Scratch::with_sdl_game(), "./sdl-game combination log");
    let script = "5 tap a\n20 tap b\n37 tap c\n60 end";
    record(&scratch, script, game).exits(1).says("crashed with signal 11 at frame 37");
    let info = scratch.sh("retake info a.take --json").ok().json();
    assert_eq!((&info["frames"], &info["complete"]), (&38.into(), &true.into()));

    let run = scratch.sh(&format!("play a.take -- {game}"));
    let run = run.exits(1).says("as it did when it was recorded");
    assert_eq!(logged(&run.stderr).last(), Some(&"37: press C"));
    assert_eq!(steps(&Decoded::stream(&run.stdout)), Vec::from_iter((0..37).chain([36])));
}

#[test]
fn a_hang_is_reported_after_the_time_out() {
    let scratch = Scratch::with_sdl_game();
    record(&scratch, "20 end", "./sdl-game").ok();
    let run = scratch.sh("play a.take --verify --timeout 5s -- ./sdl-game hang=12");
    run.exits(1).says("hung at frame 12");
    assert_eq!(scratch.list("../tmp"), [""; 0]);
}

#[test]
fn a_replay_with_no_check_says_so() {
    let scratch = Scratch::with_sdl_game();
    scratch.sh("rec -o a.take --headless --frames 9 --check-every 0 -- ./sdl-game").ok();
    scratch.sh("play a.take --verify -- ./sdl-game").ok().says("this replay is unchecked");
}

#[test]
fn ctrl_c_ends_the_take_and_all_that_the_game_started() {
    let scratch = Scratch::with_sdl_game();
    let rec = scratch.spawn(
        "exec rec -o a.take --headless -- \
         sh -c 'sleep 999 & echo $! > ids; ./sdl-game slow=5 & echo $! >> ids; wait $!'",
    );
    wait_until("the take has begun", || scratch.path("a.take").exists());
    rec.press_ctrl_c();
    rec.wait().ok();
    assert_eq!(scratch.sh("retake info a.take --json").ok().json()["complete"], true);
    scratch.sh("play a.take --verify -- ./sdl-game").ok();
    for id in scratch.text("ids").lines() {
        let status = || std::fs::read_to_string(format!("/proc/{id}/stat"));
        wait_until("the game has ended", || !status().is_ok_and(|it| !it.contains(") Z ")));
    }
    assert_eq!(scratch.list("../tmp"), [""; 0]);
}

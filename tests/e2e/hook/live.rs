//! A player at a window.

use super::{logged, replay, steps};
use crate::support::{Background, Display, Scratch, wait_until};

/// A live recording of `sdl-game log`.
struct Play {
    rec: Background,
    display: Display,
    scratch: Scratch,
}

impl Play {
    fn start(arguments: &str) -> Self {
        let scratch = Scratch::with_sdl_game();
        let display = Display::start(&scratch);
        let rec = format!("exec rec -o a.take -- ./sdl-game log {arguments}");
        let rec = scratch.spawn(&display.on(&rec));
        wait_until("the game runs", || rec.stderr().contains("step 0: focus"));
        Self { rec, display, scratch }
    }

    /// Runs xdotool, and waits until the game has logged something.
    fn act(&self, action: &str, effect: &str) {
        let before = self.rec.stderr().len();
        self.scratch.sh(&self.display.on(&format!("xdotool {action}"))).ok();
        wait_until(effect, || self.rec.stderr()[before..].contains(effect));
    }

    /// Ends the game, and requires that a replay with no display logs the same.
    fn finish(self, arguments: &str) -> Scratch {
        let Self { rec, display, scratch } = self;
        rec.press_ctrl_c();
        let live = rec.wait().ok();
        drop(display);
        let again = scratch.sh(&format!("play a.take --verify -- ./sdl-game log {arguments}"));
        assert_eq!(logged(&again.ok().says("replays as it was").stderr), logged(&live.stderr));
        scratch
    }
}

#[test]
fn live_keys_mouse_and_resizes_replay_with_no_display() {
    for way in ["callback", "gl openal", "surface hz=50 mixer"] {
        let play = Play::start(way);
        play.act("mousemove 30 40", "mouse 30 40");
        play.act("search --name sdl-game windowfocus --sync key Right", "release Right");
        play.act("key shift+h", "text H");
        play.act("click 1", "click 1 at 30 40");
        play.act("click 4", "wheel 1");
        play.act("search --name sdl-game windowsize 200 150", "size 200x150");
        play.act("key F12 space", "release Space");
        assert!(!play.rec.stderr().contains("F12"));
        let scratch = play.finish(way);

        let info = scratch.sh("retake info a.take --json").ok().json();
        assert_eq!(info["markers"][0]["name"], "mark1");
        let film = replay(&scratch, &format!("./sdl-game {way}"));
        assert_eq!(info["frames"], film.pictures.len());
    }
}

#[test]
fn a_crash_in_live_play_keeps_the_frames_that_were_not_yet_sent() {
    let scratch = Scratch::with_sdl_game();
    let display = Display::start(&scratch);
    let run = scratch.sh(&display.on("rec -o a.take -- ./sdl-game callback crash=47"));
    run.exits(1).says("at frame 47");
    let run = scratch.sh("play a.take --verify -- ./sdl-game callback crash=47");
    run.exits(1).says("at frame 47, as it did when it was recorded");
}

#[test]
fn a_captured_mouse_replays() {
    let play = Play::start("relative");
    play.act("mousemove 30 40 search --name sdl-game windowfocus --sync key a", "release A");
    play.act("mousemove_relative -- -300 9", "motion -300 9");
    play.finish("relative");
}

#[test]
fn a_live_mouse_is_scaled_to_a_logical_size_once() {
    let play = Play::start("logical=30x30 describe");
    play.act("mousemove 59 59", "mouse 9 14");
    play.finish("logical=30x30 describe");
}

#[test]
fn a_pad_that_comes_and_goes_replays() {
    let play = Play::start("virtual-pad");
    wait_until("the pad has gone", || play.rec.stderr().contains("pad removed"));
    let said = play.rec.stderr();
    let pad: Vec<_> = said.lines().filter_map(|line| Some(line.split_once(": pad ")?.1)).collect();
    assert_eq!(pad, ["added", "button b", "axis 0 19968", "removed"]);
    // The replay has no such device.
    play.finish("");
}

#[test]
fn the_real_mouse_does_not_reach_a_replay() {
    let scratch = Scratch::with_sdl_game();
    super::record(&scratch, "100 end", "./sdl-game").ok();
    let display = Display::start(&scratch);
    // Its frames are not read, so it cannot end, until the mouse has moved.
    let play = "play a.take -- ./sdl-game log | { until [ -e moved ]; do sleep 0.05; done; cat; }";
    let play = scratch.spawn(&display.on(play));
    wait_until("the game runs", || play.stderr().contains("step 0: focus"));
    scratch.sh(&display.on("xdotool mousemove 30 40 click 1 key Right; touch moved")).ok();
    assert_eq!(logged(&play.wait().ok().stderr), ["0: focus"]);
}

#[test]
fn a_game_that_is_behind_skips_draws_but_its_video_has_them_all() {
    let scratch = Scratch::with_sdl_game();
    let display = Display::start(&scratch);
    // SDL's renderer is on OpenGL here too, so the game can count what reaches a pixel.
    for way in ["", "gl"] {
        let rec = format!("rec -o a.take --frames 40 -- ./sdl-game stall count {way}");
        let drawn = scratch.sh(&display.on(&rec)).ok().stderr.matches("drawn ").count();
        assert!((1..30).contains(&drawn), "{drawn} of 40 pictures were drawn by `{rec}`");
        assert_eq!(steps(&replay(&scratch, &format!("./sdl-game {way}"))), Vec::from_iter(0..40));
    }
}

#[test]
fn a_game_whose_steps_are_too_slow_runs_in_slow_motion_and_says_so() {
    let scratch = Scratch::with_sdl_game();
    let display = Display::start(&scratch);
    let run = scratch.sh(&display.on("rec -o a.take --frames 50 -- ./sdl-game slow=60")).ok();
    run.says("cannot keep up").says("slow motion");
    let speed = scratch.sh("retake info a.take --json").ok().json()["speed"].as_f64().unwrap();
    assert!(speed < 0.5, "{speed}");
    assert_eq!(steps(&replay(&scratch, "./sdl-game")), Vec::from_iter(0..50));
}

//! Chocolate Doom, as Debian ships it, from the keys to an MP4.

use super::record;
use crate::support::{Display, Scratch, wait_until};
use crate::video::media::{Decoded, peak};

const DOOM: &str = "chocolate-doom -iwad freedoom1.wad -warp 1 1 -geometry 320x240 -nogui";

/// Makes the video of `a.take`, which must have all of its frames, a moving picture and sound.
#[track_caller]
fn assert_makes_a_video(scratch: &Scratch) {
    scratch.sh(&format!("play a.take -- {DOOM} | mux --preset draft -o a.mp4")).ok();
    let video = Decoded::video(scratch, "a.mp4");
    assert_eq!(scratch.sh("retake info a.take --json").ok().json()["frames"], video.pictures.len());
    let [middle, last] = [video.pictures.len() / 2, video.pictures.len() - 1];
    let pairs = video.pictures[middle].iter().zip(&video.pictures[last]);
    let changed = pairs.filter(|(before, after)| before.abs_diff(**after) > 16).count();
    assert!(changed > 10_000, "the view hardly changed: {changed}");
    assert!(peak(&video.sound) > 0.1);
}

#[test]
fn from_a_script() {
    let scratch = Scratch::new();
    record(&scratch, "1.5s press left\n1.5s press right_ctrl\n3s end", DOOM).ok();
    assert_makes_a_video(&scratch);
    scratch.sh("mix a.take --mute music -o shots.wav").ok();

    // One key less is another game.
    scratch.sh("retake dump a.take | grep -v '\"scancode\":80' | retake load -o b.take").ok();
    scratch.sh(&format!("play b.take --verify -- {DOOM}")).exits(1).says("frame 60 to 119");
}

#[test]
fn from_live_play() {
    let scratch = Scratch::new();
    let display = Display::start(&scratch);
    let rec = scratch.spawn(&display.on(&format!("exec rec -o a.take -- {DOOM}")));
    let frames = || {
        let info = scratch.sh("sleep 0.2; retake info a.take --json || echo {}").json();
        info["frames"].as_u64().unwrap_or(0)
    };
    wait_until("the level has begun", || frames() > 60);
    display.act(&scratch, "Doom", "windowfocus --sync $window keydown Left keydown Control_R");
    let pressed = frames();
    wait_until("the player has turned", || frames() > pressed + 90);
    rec.press_ctrl_c();
    rec.wait().ok();
    drop(display);
    assert!(scratch.sh("retake script a.take").ok().text().contains("press left"));
    assert_makes_a_video(&scratch);
}

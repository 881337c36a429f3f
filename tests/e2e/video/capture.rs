//! `rec --capture`: the frame stream, while a take is made.

use super::media::Decoded;
use super::{KEYS, stream, with_card};
use crate::support::wait_until;

#[test]
fn a_capture_is_the_stream_that_play_gives() {
    let scratch = with_card(KEYS);
    let game = "./card mixer=44100";
    let captured =
        stream(&scratch, &format!("rec -o a.take --script keys.txt --capture - -- {game}"));
    let played = stream(&scratch, &format!("play a.take -- {game}"));
    assert_eq!(captured.numbers(), Vec::from_iter(0..16));
    assert!(captured.pictures == played.pictures && captured.sound == played.sound);
}

#[test]
fn ctrl_c_ends_a_capture_as_well_as_its_take() {
    let scratch = with_card(KEYS);
    let rec = scratch.spawn("exec rec -o a.take --headless --capture a.nut -- ./card stall=5");
    wait_until("the game stalls", || scratch.path("stalled").exists());
    rec.press_ctrl_c();
    scratch.write("resume", "");
    rec.wait().ok();
    let frames = Decoded::stream(&scratch.read("a.nut")).pictures.len();
    assert_eq!(scratch.sh("retake info --json a.take").ok().json()["frames"], frames);
}

#[test]
fn a_capture_that_fails_ends_the_take_and_keeps_it() {
    let scratch = with_card(KEYS);
    for (capture, code) in [("- -- ./card | head -c 9", 0), ("/dev/full -- ./card", 2)] {
        let run =
            scratch.sh(&format!("rm -f a.take; rec -o a.take --headless --capture {capture}"));
        let said = run.exits(code).says("a.take has").stderr;
        assert_eq!(said.contains("No space"), code == 2, "{said}");
        assert_eq!(scratch.sh("retake info --json a.take").ok().json()["complete"], true);
    }
}

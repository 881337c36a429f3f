//! When `play` or `retake render` fails it says why, and leaves the old file and nothing else.

use super::{KEYS, assert_failed_cleanly, ffmpeg_of, is_running, with_take};
use crate::support::{Background, Scratch, wait_until};
use std::fs;

const RENDER: &str = "retake render a.take -o out/old.mp4";
const RENDERS: [&str; 2] = [RENDER, "retake render a.take --jobs 2 -o out/old.mp4"];

fn with_old_output() -> Scratch {
    let scratch = with_take(KEYS, "");
    scratch.write("out/old.mp4", "old");
    scratch
}

/// Starts a tool on a game that stops at frame 12. Gives the game's process id too.
fn stalled(scratch: &Scratch, tool: &str) -> (Background, String) {
    let tool = scratch.spawn(&format!("exec {tool} -- ./card stall=12"));
    let game = || fs::read_to_string(scratch.path("stalled")).unwrap_or_default();
    wait_until("the game stalls", || game().ends_with('\n'));
    (tool, game().trim().to_owned())
}

#[test]
fn a_desync_a_crash_and_a_hang_are_exit_1_with_their_frame() {
    let scratch = with_old_output();
    for tool in RENDERS {
        for (game, words) in [("drift=5", "desync at frame 5"), ("crash=12", "at frame 12")] {
            let run = scratch.sh(&format!("{tool} -- ./card {game}"));
            assert_failed_cleanly(&scratch, run, 1, words);
        }
    }
    let run = scratch.sh(&format!("{RENDER} --timeout 5s -- ./card stall=12"));
    assert_failed_cleanly(&scratch, run, 1, "hung at frame 12");
    assert!(!is_running(scratch.text("stalled").trim()));
}

#[test]
fn a_take_of_a_crash_is_rendered_up_to_it() {
    let scratch = super::with_card(KEYS);
    scratch.sh("rec -o a.take --script keys.txt -- ./card crash=12").exits(1);
    let run = scratch.sh("retake render a.take -o - -- ./card crash=12").exits(1);
    let video = super::Decoded::stream(&run.says("as it did when it was recorded").stdout);
    assert_eq!(video.numbers(), Vec::from_iter((0..12).chain([11])));
}

#[test]
fn mux_knows_a_replay_that_failed_from_one_that_ended() {
    let scratch = with_old_output();
    for format in ["nut", "y4m"] {
        let play = format!("play a.take --format {format} -- ./card crash=12");
        let run = scratch.sh(&format!("{play} | mux -o out/old.mp4"));
        assert_failed_cleanly(&scratch, run, 2, "the stream was cut short");
    }
}

#[test]
fn a_killed_game_is_reported() {
    let scratch = with_old_output();
    let (render, game) = stalled(&scratch, RENDER);
    let ffmpeg = ffmpeg_of(&render);
    scratch.sh(&format!("kill -KILL {game}")).ok();
    assert_failed_cleanly(&scratch, render.wait(), 1, "signal 9");
    assert!(!is_running(&ffmpeg));
}

#[test]
fn a_killed_ffmpeg_is_reported() {
    // Small pictures are copied to it, and large ones lent.
    for size in ["", "--size 1280x720 --from 9 --preset draft"] {
        let scratch = with_old_output();
        let (render, game) = stalled(&scratch, &format!("{RENDER} {size}"));
        scratch.sh(&format!("kill -KILL {}; touch resume", ffmpeg_of(&render))).ok();
        assert_failed_cleanly(&scratch, render.wait(), 2, "ffmpeg ended with signal: 9");
        assert!(!is_running(&game));
    }
}

#[test]
fn ctrl_c_ends_the_game_and_ffmpeg() {
    for tool in RENDERS {
        let scratch = with_old_output();
        let (render, game) = stalled(&scratch, tool);
        let ffmpeg = ffmpeg_of(&render);
        render.press_ctrl_c();
        assert_failed_cleanly(&scratch, render.wait(), 130, "interrupted");
        assert!(!is_running(&game) && !is_running(&ffmpeg));
    }
}

#[test]
fn ctrl_c_leaves_no_folder_of_some_frames() {
    let scratch = with_old_output();
    let (play, _) = stalled(&scratch, "play a.take -o out/frames/");
    play.press_ctrl_c();
    scratch.write("resume", "");
    assert_failed_cleanly(&scratch, play.wait(), 130, "interrupted");
}

#[test]
fn a_full_disk_is_trouble() {
    let scratch = with_old_output();
    let run = scratch.sh("play a.take -o /dev/full -- ./card");
    assert_failed_cleanly(&scratch, run, 2, "cannot write /dev/full: No space left");

    scratch.write("ffmpeg", "#!/bin/bash\ntrap '' XFSZ; ulimit -f 1; exec ffmpeg \"$@\"\n");
    let run = scratch.sh(&format!("chmod +x ffmpeg; {RENDER} --ffmpeg ./ffmpeg -- ./card"));
    assert_failed_cleanly(&scratch, run, 2, "cannot write out/old.mp4");
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let scratch = with_take("900 end\n", "");
    for tool in ["play a.take", "retake render a.take -o -"] {
        let run = scratch.sh(&format!("{tool} --size 320x180 -- ./card | head -c 10")).ok();
        assert_eq!((run.stderr.as_str(), scratch.list("../tmp").len()), ("", 0));
    }
}

//! `--at`, and a `.png` file as the output.

use super::{KEYS, stream, with_take};
use crate::support::Scratch;

fn pixels(scratch: &Scratch, file: &str) -> Vec<u8> {
    image::open(scratch.path(file)).unwrap().into_bytes()
}

#[test]
fn stills_come_from_one_replay_that_draws_nothing_else() {
    let scratch = with_take(KEYS, "");
    let straight = stream(&scratch, "play a.take -- ./card").pictures;
    for tool in ["play", "retake render"] {
        let script =
            format!("rm -rf s; {tool} a.take --at 15,boss,0.05s --at 3 -o s/ -- ./card count");
        let run = scratch.sh(&script).ok().says("16 steps and 3 draws");
        assert_eq!(run.stderr.matches("steps and").count(), 1);
        assert_eq!(scratch.list("s"), ["frame-000003.png", "frame-000010.png", "frame-000015.png"]);
        for frame in [3, 10, 15] {
            assert!(pixels(&scratch, &format!("s/frame-{frame:06}.png")) == straight[frame]);
        }
    }
}

#[test]
fn one_still_is_that_frame_of_a_video_with_the_same_options() {
    let scratch = with_take(KEYS, "");
    let options = "--size 9x5 --fps 30 --blur 4";
    let straight = stream(&scratch, &format!("play a.take {options} -- ./card")).pictures;
    for command in [
        "play a.take --at 6 -o shot.png",
        "retake render a.take --from 5 -o shot.png",
        "play a.take --at 6 >shot.png",
    ] {
        scratch.sh(&format!("rm -f shot.png; {command} {options} -- ./card")).ok();
        assert!(pixels(&scratch, "shot.png") == straight[3], "{command}");
    }
}

#[test]
fn a_hooked_games_stills_equal_a_straight_run_also_where_it_repeats_a_picture() {
    let scratch = Scratch::with_sdl_game();
    scratch.sh("rec -o a.take --headless --frames 24 -- ./sdl-game hz=20").ok();
    let straight = stream(&scratch, "play a.take -- ./sdl-game hz=20").pictures;
    scratch.sh("play a.take --at 6,7,8,9,20 -o s/ -- ./sdl-game hz=20").ok();
    for frame in [6, 7, 8, 9, 20] {
        assert!(pixels(&scratch, &format!("s/frame-{frame:06}.png")) == straight[frame], "{frame}");
    }
}

#[test]
fn stills_that_cannot_be_made_leave_nothing() {
    let scratch = with_take(KEYS, "");
    for (options, words) in [
        ("--at 3,16 -o s/", "--at 16 is frame 16, and a.take has only 16"),
        ("--at bos -o s/", "nor a marker of a.take"),
        ("--at 1,2 -o s.png", "2 stills need a folder"),
        ("--at 1 -o s.mp4", "--at writes PNGs"),
        ("--to 5 -o s.png", "choose it with --at"),
        ("--at 1 --from 1 -o s/", "cannot be used with"),
    ] {
        scratch.sh(&format!("play a.take {options} -- ./card")).exits(2).says(words);
    }
    scratch.sh("play a.take --at 1,14 -o s/ -- ./card drift=9").exits(1).says("desync");
    assert_eq!(scratch.list("."), ["a.take", "card", "keys.txt"]);
}

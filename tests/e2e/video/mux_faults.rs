//! When `mux` fails it says why, and leaves the old file and nothing else.

use super::media::Footage;
use super::{assert_failed_cleanly, ffmpeg_of, is_running};
use crate::support::{Background, Scratch};
use std::fs::File;
use std::io::Write;

/// A folder with a stream, and a video from before.
fn with_old_output() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("in.nut", Footage::numbered(0..10).stream());
    scratch.write("out/old.mp4", "old");
    scratch
}

/// Starts `mux` on a pipe that has half of the stream. Gives its ffmpeg's id, and the open pipe.
fn stalled(scratch: &Scratch) -> (Background, String, File) {
    scratch.sh("mkfifo pipe").ok();
    let mut pipe = File::options().read(true).write(true).open(scratch.path("pipe")).unwrap();
    pipe.write_all(&scratch.read("in.nut")[..10_000]).unwrap();
    let mux = scratch.spawn("exec mux -o out/old.mp4 < pipe");
    let ffmpeg = ffmpeg_of(&mux);
    (mux, ffmpeg, pipe)
}

#[test]
fn bad_input_is_named() {
    let scratch = with_old_output();
    scratch.write("frames/1.png", "not a picture");
    for (script, words) in [
        ("head -c 10000 in.nut | mux", "stdin: the stream was cut short after 4 of 10 frames"),
        ("head -c -30 in.nut | mux", "cut short after 10 of 10 frames"),
        ("mux < /dev/null", "stdin: the stream ends before its first frame"),
        ("echo some words | mux", "it is not a frame stream"),
        ("mux missing.nut", "cannot open missing.nut"),
        ("mux frames", "cannot read frames/1.png"),
        ("mux out", "out has no PNGs"),
        ("mux out/old.mp4", "is also an input"),
        ("mux in.nut --fps 30", "use `play --fps`"),
        ("mux in.nut --preset lossless", "name a .mkv file"),
        ("mux in.nut --audio in.nut", "cannot read sound from in.nut"),
        ("mux in.nut --music nothing.ogg", "cannot open nothing.ogg"),
        ("PATH=/nowhere $(which mux) in.nut", "ffmpeg was not found"),
    ] {
        assert_failed_cleanly(&scratch, scratch.sh(&format!("{script} -o out/old.mp4")), 2, words);
    }
    let run = scratch.sh("mux in.nut -o out/old.mp4 -- -c:v nonsense");
    assert_failed_cleanly(&scratch, run, 2, "ffmpeg says: Unknown encoder");
}

#[test]
fn a_full_disk_is_an_error_though_ffmpeg_may_exit_0() {
    let scratch = with_old_output();
    let run = scratch.sh("ulimit -f 1; mux in.nut -o out/old.mp4");
    assert_failed_cleanly(&scratch, run, 2, "cannot write out/old.mp4");
}

#[test]
fn an_interrupted_mux_leaves_no_child() {
    for interrupt in [Background::press_ctrl_c, |mux: &Background| mux.signal("TERM")] {
        let scratch = with_old_output();
        let (mux, ffmpeg, _pipe) = stalled(&scratch);
        interrupt(&mux);
        assert_failed_cleanly(&scratch, mux.wait(), 130, "interrupted");
        assert!(!is_running(&ffmpeg));
    }
}

#[test]
fn a_killed_ffmpeg_is_reported() {
    let scratch = with_old_output();
    let (mux, ffmpeg, mut pipe) = stalled(&scratch);
    scratch.sh(&format!("kill -KILL {ffmpeg}")).ok();
    pipe.write_all(&scratch.read("in.nut")[10_000..]).unwrap();
    drop(pipe);
    assert_failed_cleanly(&scratch, mux.wait(), 2, "ffmpeg ended with signal: 9");
}

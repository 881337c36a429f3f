//! An ffmpeg that has no libx264.

use super::{KEYS, assert_failed_cleanly, with_take};
use crate::support::Scratch;

/// Writes `./ffmpeg`, which lists these encoders. Only `working` encodes, with the real libx264.
fn fake_ffmpeg(scratch: &Scratch, listed: &str, working: &str) {
    let script = format!(
        r#"#!/bin/bash
for argument; do
  case $argument in
    -encoders) echo Encoders:; printf ' V....D %s Words\n' mpeg4 {listed}; exit ;;
    {working}) argument=libx264 ;;
    libx264 | libopenh264 | h264_*) echo "[error] Cannot open $argument" >&2; exit 1 ;;
  esac
  arguments+=("$argument")
done
exec ffmpeg "${{arguments[@]}}"
"#
    );
    scratch.write("ffmpeg", script);
    scratch.sh("chmod +x ffmpeg").ok();
}

#[test]
fn the_first_other_encoder_that_works_is_used_and_named_once() {
    let scratch = with_take(KEYS, "");
    for (working, jobs) in [("libopenh264", 1), ("h264_qsv", 2)] {
        fake_ffmpeg(&scratch, "h264_nvenc h264_qsv libopenh264", working);
        let render = format!("retake render a.take --ffmpeg ./ffmpeg -j {jobs} -o a.mp4 -- ./card");
        let run = scratch.sh(&render).ok().says(&format!("the video is made with {working}"));
        assert_eq!(run.stderr.matches("has no libx264").count(), 1, "{}", run.stderr);
        let probe = "ffprobe -v error -select_streams v -show_entries stream=codec_name,nb_frames";
        assert_eq!(scratch.sh(&format!("{probe} -of csv=p=0 a.mp4")).ok().text(), "h264,16\n");
    }
}

#[test]
fn with_none_the_remedy_comes_before_the_game() {
    let scratch = with_take(KEYS, "");
    scratch.write("out/old.mp4", "old");
    fake_ffmpeg(&scratch, "libopenh264 h264_nvenc", "nothing");
    let run = scratch.sh("retake render a.take --ffmpeg ./ffmpeg -o out/old.mp4 -- touch started");
    assert_failed_cleanly(&scratch, run, 2, "Install an ffmpeg with libx264 or libopenh264");
    assert!(!scratch.path("started").exists());

    // What needs no H.264 encoder still works.
    let render = "retake render a.take --ffmpeg ./ffmpeg";
    scratch.sh(&format!("{render} --preset lossless -o a.mkv -- ./card")).ok();
    scratch.sh("retake render a.take -o c.mov -- ./card").ok();
    scratch.sh("mux --ffmpeg ./ffmpeg c.mov c.mov -o joined.mp4").ok();
    // A real one looks only at the last codec that it is given.
    fake_ffmpeg(&scratch, "", "libx264");
    scratch.sh(&format!("{render} --ffmpeg-arg -c:v --ffmpeg-arg mpeg4 -o b.mkv -- ./card")).ok();
}

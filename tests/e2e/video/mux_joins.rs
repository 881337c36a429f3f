//! Segments join with no lost or repeated frame and no seam in the sound.

use super::media::{Decoded, Footage, probe, tone};
use crate::support::Scratch;

/// 33 frames at 59.94, in three streams.
fn segments() -> Scratch {
    let scratch = Scratch::new();
    for (name, frames) in [("a.nut", 0..11), ("b.nut", 11..24), ("c.nut", 24..33)] {
        let footage = Footage { rate: "59.94", sound: Some(tone), ..Footage::numbered(frames) };
        scratch.write(name, footage.stream());
    }
    scratch
}

#[track_caller]
fn assert_seamless(scratch: &Scratch, file: &str, tolerance: f32) {
    let video = Decoded::video(scratch, file);
    assert_eq!(video.numbers(), Vec::from_iter((0..33).map(|frame| frame % 16)), "{file}");
    // 33 × 800.8 samples. The ends of a lossy file ring, with or without joins.
    let errors = (0..).zip(&video.sound[..26_426]).map(|(at, sample)| (sample - tone(at)).abs());
    let worst = errors.take(25_000).skip(1000).fold(0.0, f32::max);
    assert!(worst <= tolerance, "the sound of {file} is off by {worst}");
}

#[test]
fn streams_join_as_files_or_in_one_pipe() {
    let scratch = segments();
    scratch.sh("mux a.nut b.nut c.nut -o files.mkv; cat ?.nut | mux -o pipe.mkv").ok();
    assert_seamless(&scratch, "files.mkv", 1e-6);
    assert_seamless(&scratch, "pipe.mkv", 1e-6);
}

#[test]
fn videos_join_with_their_pictures_copied_and_every_frame_on_time() {
    let scratch = segments();
    scratch.sh(r#"for s in a b c; do mux $s.nut -o "it's: $s.mov"; done; mux it* -o out.mp4"#).ok();
    assert_seamless(&scratch, "out.mp4", 0.04);
    let times = probe(&scratch, "out.mp4", "-select_streams v -show_entries frame=pts");
    assert_eq!(times, Vec::from_iter((0..33).map(|frame| (frame * 1001).to_string())));
    let key_frames = probe(&scratch, "out.mp4", "-select_streams v -show_entries frame=key_frame");
    assert_eq!([&key_frames[11], &key_frames[24]], ["1", "1"]);
}

#[test]
fn times_that_matroska_rounded_are_made_exact_again() {
    let scratch = Scratch::new();
    for rate in ["60", "59.94"] {
        scratch.write("in.nut", Footage { rate, ..Footage::numbered(0..8) }.stream());
        scratch.sh("mux in.nut -o a.mkv; mux a.mkv a.mkv -o out.mp4").ok();
        let times = probe(&scratch, "out.mp4", "-show_entries frame=pts");
        let step: u64 = times[1].parse().unwrap();
        assert_eq!(times, Vec::from_iter((0..16).map(|frame| (frame * step).to_string())));
    }
}

#[test]
fn a_video_of_two_frames_can_be_followed() {
    let scratch = Scratch::new();
    scratch.write("a.nut", Footage::numbered(0..2).stream());
    scratch.write("b.nut", Footage::numbered(2..8).stream());
    scratch.sh("mux a.nut -o a.mov; mux b.nut -o b.mov; mux a.mov b.mov -o out.mp4").ok();
    assert_eq!(Decoded::video(&scratch, "out.mp4").numbers(), Vec::from_iter(0..8));
}

#[test]
fn videos_with_aac_join_whether_they_are_copied_or_encoded_again() {
    let scratch = segments();
    scratch.sh("for s in a b c; do mux $s.nut -o $s.mp4; done; mux ?.mp4 -o copied.mkv").ok();
    // The ends of each segment ring a little. A gap would be off by 0.5.
    assert_seamless(&scratch, "copied.mkv", 0.1);
    scratch.sh("mux a.mp4 b.nut c.mp4 --preset lossless -o encoded.mkv").ok();
    assert_seamless(&scratch, "encoded.mkv", 0.1);
}

#[test]
fn joined_pictures_start_with_their_sound_whatever_its_codec() {
    let scratch = segments();
    for (from, to) in [("mp4", "mp4"), ("mp4", "mov"), ("mp4", "mkv"), ("webm", "mkv")] {
        scratch.sh(&format!("mux a.nut -o a.{from}; mux a.{from} a.{from} -o out.{to}")).ok();
        let starts = probe(&scratch, &format!("out.{to}"), "-show_entries stream=start_time");
        assert_eq!(starts, ["0.000000"; 2], "{from} to {to}");
    }
}

#[test]
fn a_silent_segment_keeps_later_sound_on_time_and_another_rate_is_refused() {
    let scratch = segments();
    scratch.write("silent.nut", Footage { rate: "59.94", ..Footage::numbered(0..5) }.stream());
    scratch.sh("mux silent.nut a.nut -o out.mkv").ok();
    let sound = Decoded::video(&scratch, "out.mkv").sound;
    assert_eq!(sound.iter().position(|&sample| sample != 0.0), Some(4004 + 1));

    scratch.write("sixty.nut", Footage::numbered(0..5).stream());
    scratch.sh("mux a.nut sixty.nut -o out.mkv").exits(2).says("sixty.nut is 32x16 at 60 fps");
}

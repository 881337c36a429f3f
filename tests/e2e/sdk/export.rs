//! A C game exports a video by itself.

use super::{levels, with_a_take, with_counter};

#[test]
fn the_video_has_every_frame_and_both_kinds_of_sound_on_time() {
    let scratch = with_counter();
    let script = "export COUNTER_MIXES=1
        ./counter record a.take
        rm -r ~/.cache
        ./counter export a.take './-a: 100%.mp4'
        mv ./-a* a.mp4";
    scratch.sh(script).ok();
    let decode = "ffmpeg -v error -i a.mp4 -vf format=rgb24,crop=1:1 -f rawvideo -";
    let pixels = scratch.sh(decode).ok().stdout;
    assert_eq!(pixels.len(), 50 * 3);
    for (pixel, steps) in pixels.chunks(3).zip(11_u8..) {
        let close = |(got, want): (&u8, u8)| got.abs_diff(want) <= 5;
        assert!(pixel.iter().zip([steps, 200, 100]).all(close), "{pixel:?} at step {steps}");
    }
    let heard = levels(&scratch, "a.mp4", [250, 499, 501, 509, 511]);
    let close = |(got, want): (&f32, f32)| (got - want).abs() < 0.1;
    assert!(heard.iter().zip([0.31, 0.31, 0.81, 0.81, 0.31]).all(close), "{heard:?}");
}

#[test]
fn a_cancelled_or_failed_export_leaves_the_old_video_and_nothing_else() {
    let scratch = with_a_take();
    scratch.write("a.mp4", "old");
    scratch.sh("./counter cancel a.take a.mp4").ok();
    scratch.sh("PATH=/nowhere ./counter export a.take a.mp4").exits(1).says("ffmpeg");
    scratch.sh("./counter export a.take a.mp4 /bin/false").exits(1).says("ffmpeg");
    // This one closes its pipe, which would kill a C program that had not been prepared for it.
    scratch.write("../deaf", "#!/bin/sh\nhead -c 1 >/dev/null\nexit 1\n");
    let deaf = "install ../deaf ../ffmpeg; ./counter export a.take a.mp4 ../ffmpeg";
    scratch.sh(deaf).exits(1).says("ffmpeg");
    scratch.sh("COUNTER_QUITS_AT=20 ./counter export a.take a.mp4").exits(1).says("out of step");
    scratch.sh("./counter export a.take ./a.take").exits(1).says("a.take is also an input");
    assert_eq!(scratch.text("a.mp4"), "old");
    assert_eq!(scratch.list(""), ["a.mp4", "a.take", "counter"]);
    assert!(scratch.list("../tmp").is_empty());
}

#[test]
fn a_picture_that_a_cancelled_export_left_on_its_way_is_not_in_the_next() {
    let scratch = with_a_take();
    scratch
        .sh("./counter export a.take plain.mp4; COUNTER_LAGS=1 ./counter retry a.take a.mp4")
        .ok();
    let pixels = |file| scratch.sh(&format!("ffmpeg -v error -i {file} -f rawvideo -")).ok().stdout;
    assert!(pixels("a.mp4") == pixels("plain.mp4"));
}

#[test]
fn a_game_may_bundle_its_own_ffmpeg() {
    let script = "mkdir tools; ln -s $(command -v ffmpeg) tools/encoder
        PATH=/nowhere ./counter export a.take a.mp4 tools/encoder
        test -s a.mp4";
    with_a_take().sh(script).ok();
}

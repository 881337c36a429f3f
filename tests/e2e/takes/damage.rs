//! A damaged take plays up to the damage.

use super::{info, with_games};
use crate::support::Scratch;

/// `a.take`, of two minutes, whose checks do not line up with its chunks.
fn with_a_long_take() -> (Scratch, Vec<u8>) {
    let scratch = with_games();
    scratch.write("script", "0 axis move 0.25\n70s axis move -1\n2:00 end");
    scratch.sh("rec -o a.take --seed 1 --check-every 77 --script script -- ./catch").ok();
    let take = scratch.read("a.take");
    (scratch, take)
}

fn frames_played(scratch: &Scratch, take: &str, game: &str, flaw: &str) -> usize {
    let play = scratch.sh(&format!("play {take} --format rgba --size 1x1 -- {game}"));
    play.ok().says(flaw).stdout.len() / 4
}

#[test]
fn every_tool_uses_the_good_part_and_says_where_it_ends() {
    let (scratch, take) = with_a_long_take();
    let mut flipped = take.clone();
    flipped[take.len() * 6 / 10] ^= 4;
    for (bytes, frames, flaw) in [
        (flipped, 3600, "a checksum does not match: it is good for 3600 frames (60.0 s)"),
        (take[..take.len() - 200].to_vec(), 5400, "it was cut short after 5400 frames (90.0 s)"),
        (
            [&take[..], b"\n"].concat(),
            7200,
            "something follows its end: it is good for 7200 frames",
        ),
    ] {
        scratch.write("bad.take", &bytes);
        assert_eq!(frames_played(&scratch, "bad.take", "./catch", flaw), frames);
        for tool in [
            "retake render bad.take --from 59s --to 60s --size 16x16 -o bad.nut -- ./catch",
            "mix bad.take --to 1s",
            "retake script bad.take",
            "retake info bad.take >&2",
            "retake dump bad.take | retake load -o whole.take",
        ] {
            scratch.sh(tool).ok().says(flaw);
        }
        scratch.sh("play bad.take --from 2:00 -- ./catch").exits(2).says(flaw);
        scratch.sh("play bad.take --verify -- ./catch").exits(1).says(flaw);
        scratch.sh("retake verify bad.take --update -- ./catch >&2").exits(1).says(flaw);
        assert_eq!(scratch.read("bad.take"), bytes);

        assert_eq!(
            scratch.sh("retake verify whole.take -- ./catch").ok().text(),
            "ok      whole.take\n"
        );
        let [bad, whole] = ["bad.take", "whole.take"].map(|take| info(&scratch, take));
        assert_eq!([&bad["damaged"], &whole["damaged"], &whole["complete"]], [true, false, true]);
        assert_eq!([&bad["frames"], &whole["frames"]], [frames; 2]);
    }
}

#[test]
fn the_good_part_is_still_checked() {
    let (scratch, _) = with_a_long_take();
    let script = r#"head -c -200 a.take | retake dump | grep -v '"value":-1024' | retake load -o b.take
        play b.take --verify -- ./catch"#;
    scratch.sh(script).exits(1).says("desync at frame 420");
}

#[test]
fn a_cut_take_of_the_first_release_plays_on_its_input_alone() {
    let scratch = with_games();
    scratch
        .sh(r#"head -c -60 "$RETAKE_SOURCE/format/tests/format/long-chunk.take" > cut.take"#)
        .ok();
    let flaw = "from frame 0 on it has its input but no checks";
    assert_eq!(frames_played(&scratch, "cut.take", "./sdl-game callback", flaw), 700);
    let script = "retake dump cut.take | retake load -o - | play - --verify -- ./sdl-game callback";
    scratch.sh(script).ok().says("stdin was made from a damaged take");
}

#[test]
fn a_take_with_no_good_frame_fails() {
    let scratch = with_games();
    scratch.sh("rec -o a.take --headless --frames 300 -- ./catch; truncate -s -60 a.take").ok();
    scratch.sh("retake verify a.take -- ./catch >&2").exits(1).says("leaves nothing to replay");
    scratch.sh("play a.take -- ./catch").exits(2).says("cut short after 0 frames");
    scratch
        .sh("retake dump a.take | retake load -o - | play - --verify -- ./catch")
        .exits(2)
        .says("nothing to replay");
}

//! Takes cross between a C game and the tools, both ways.

use super::{levels, with_a_take, with_counter};

const SCRIPT: &str = "0 axis move 1\n5 tap beep\n12s tap beep\n13s end\n";

#[test]
fn a_take_from_the_game_plays_mixes_and_verifies() {
    let scratch = with_a_take();
    let play = "play a.take -o - --format rgba --size 1x1 --option blue=9 -- ./counter";
    let run = scratch.sh(play).ok();
    assert!(!run.stderr.contains("build"), "{}", run.stderr);
    let expected: Vec<_> = (11..=60).flat_map(|steps| [steps, 200, 9, 255]).collect();
    assert_eq!(run.stdout, expected);
    scratch.sh("retake verify a.take -- ./counter").ok();

    // The loop began before the take did. The beep is half a second in.
    scratch.sh("mix a.take -o a.wav").ok();
    assert_eq!(levels(&scratch, "a.wav", [100, 499, 505]), [0.0625, 0.0625, 0.5625]);
}

#[test]
fn a_take_from_rec_is_watched_in_the_game_with_its_tweaks() {
    let scratch = with_counter();
    scratch.write("script", SCRIPT);
    scratch.write("tweaks.csv", "stride,10\n");
    scratch.sh("rec -o a.take --fps 30 --script script --tweaks tweaks.csv -- ./counter").ok();
    assert_eq!(scratch.sh("./counter watch a.take").ok().text(), "x=3900 beeps=2\n");
}

#[test]
fn a_range_after_a_snapshot_equals_that_of_a_straight_run() {
    let scratch = with_counter();
    scratch.write("script", SCRIPT);
    scratch.sh("rec -o a.take --fps 10 --script script -- ./counter").ok();
    let play = |range| {
        scratch.sh(&format!("play a.take -o - --format rgba --size 1x1 {range} -- ./counter")).ok()
    };
    let straight = play("").says("ran 130 steps").stdout;
    assert_eq!(play("--from 11s").says("ran 30 steps").stdout, straight[110 * 4..]);
}

#[test]
fn a_desync_names_the_frame_and_the_value_and_a_new_build_is_only_a_note() {
    let scratch = with_counter();
    scratch.write("script", "0 axis move 1\n20 end\n");
    scratch.sh("rec -o a.take --script script -- ./counter").ok();
    let stumbling = scratch.sh("COUNTER_STUMBLES_AT=8 play a.take --verify -- ./counter");
    stumbling.exits(1).says("frame 7:").says("`x` was recorded as 80 and is now 81");
    scratch.sh("echo >> counter; play a.take --verify -- ./counter").ok().says("build");
}

#[test]
fn slow_motion_and_blur_draw_between_steps_and_repeat_no_sound() {
    let scratch = with_a_take();
    let play =
        "play a.take -o - --format rgba --size 1x1 --from 4 --to 6 --speed 0.25 -- ./counter";
    let pictures = scratch.sh(play).ok().stdout;
    // The time drawn, in quarters of a step.
    let time = |&[steps, blend, ..]: &[u8; 4]| u32::from(steps) * 4 + u32::from(blend) / 50;
    assert!(pictures.as_chunks().0.iter().map(time).eq(64..72), "{pictures:?}");

    let render = "retake render a.take -o a.mkv --preset lossless --blur 4 -- ./counter";
    scratch.sh(render).ok().says("ran 50 steps");
    assert_eq!(levels(&scratch, "a.mkv", [499, 505, 515, 525]), [0.0625, 0.5625, 0.0625, 0.0625]);
}

#[test]
fn the_game_plays_on_while_the_take_of_rec_cannot_be_written() {
    let scratch = with_counter();
    let script = "{ head -c 65536 /dev/zero; rec -o - --headless --frames 20s -- \
            sh -c './counter; touch played'; } |
        { until [[ -e played ]]; do sleep 0.05; done; tail -c +65537 > a.take; }";
    scratch.sh(script).ok();
    assert_eq!(scratch.sh("retake info --json a.take").json()["frames"], 1200);
}

#[test]
fn a_mistake_of_the_users_names_what_the_game_declares() {
    let scratch = with_a_take();
    let run = scratch.sh("play a.take -o a.nut --option camera=top -- ./counter");
    run.exits(2).says("camera").says("blue");
    scratch.write("script", "0 tap honk\n");
    scratch.sh("rec -o b.take --script script -- ./counter").exits(2).says("honk").says("beep");
}

#[test]
fn a_game_that_quits_ends_its_take_and_reports_its_profile() {
    let scratch = with_counter();
    scratch.write("script", SCRIPT);
    let script = "export COUNTER_QUITS_AT=2
        rec -o a.take --script script -- ./counter
        play a.take --verify --profile profile.csv -- ./counter";
    scratch.sh(script).ok();
    let profile = scratch.text("profile.csv");
    let numbers = |row: &str| row.split(',').flat_map(str::parse).collect::<Vec<f32>>();
    let rows: Vec<_> = profile.lines().skip(1).map(numbers).collect();
    assert_eq!(rows, [[4.0, 100.0, 1.5, 2.5], [8.0, 100.0, 1.5, 2.5]], "{profile}");
}

#[test]
fn a_games_own_samples_reach_the_stream() {
    let scratch = with_counter();
    let script = "export COUNTER_MIXES=1
        ./counter record a.take
        play a.take -o a.wav --format wav -- ./counter";
    scratch.sh(script).ok();
    assert_eq!(levels(&scratch, "a.wav", [0, 999]), [0.25; 2]);
}

#[test]
fn a_game_that_dies_in_live_play_keeps_every_frame_and_dies_there_again() {
    let scratch = with_counter();
    for step in [2, 47] {
        let dying = |tool| scratch.sh(&format!("COUNTER_DIES_AT={step} {tool} -- ./counter"));
        dying("rec -o a.take --fps 200").exits(1);
        assert_eq!(scratch.sh("retake info --json a.take").json()["frames"], step);
        let replay = dying("play a.take --verify").exits(1).says(&format!("frame {}", step - 1));
        assert!(!replay.stderr.contains("desync"), "{}", replay.stderr);
    }
}

#[test]
fn a_hooked_games_take_is_refused_with_that_reason() {
    let scratch = with_counter();
    let play = r#"play "$RETAKE_SOURCE/tests/golden/hooked.take" --verify --trust -- ./counter"#;
    let run = scratch.sh(play);
    run.exits(2).says("was recorded from the unmodified game").says("\"counter\" uses the SDK");
}

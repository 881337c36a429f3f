//! One take at other sizes, rates and ranges.

use super::media::{BLUE, Decoded, RED};
use super::{KEYS, stream, with_card, with_take};
use retake_format::Size;

/// Long enough for two snapshots, with a button held and a sound ringing across the second.
const LONG: &str = "1190 press go\n1198 press beep\n1204 release go\n1215 end\n";

#[test]
fn an_sdk_game_draws_at_the_size_and_supersampling_averages_light() {
    let scratch = with_take(KEYS, "");
    let shoot = |options| {
        stream(
            &scratch,
            &format!("play a.take --option view=stripes --size 7x3 {options} -- ./card"),
        )
    };
    let (plain, smooth) = (shoot(""), shoot("--supersample 2"));
    assert_eq!([plain.header.size, smooth.header.size], [Size::new(7, 3); 2]);
    assert_eq!([plain.pixel(0, 4, 2), plain.pixel(0, 5, 2)], [[0; 3], [255; 3]]);
    assert_eq!([smooth.pixel(0, 4, 2), smooth.pixel(0, 5, 2)], [[188; 3]; 2]);
}

#[test]
fn a_crop_has_the_game_draw_large_in_its_own_shape() {
    let scratch = with_take(KEYS, "");
    let row = |options| {
        let options = format!("--to 1 --option view=stripes --size 4x64 --crop {options}");
        let video = stream(&scratch, &format!("play a.take {options} -- ./card"));
        assert_eq!(video.header.size, Size::new(4, 64));
        [0, 1, 2, 3].map(|x| video.pixel(0, x, 63)[0])
    };
    // The game's 32x16 becomes 128x64, with stripes of one pixel. The middle starts at x = 62.
    assert_eq!(row(""), [0, 255, 0, 255]);
    assert_eq!(row("--focus 0.25781,1"), [255, 0, 255, 0]);
    assert_eq!(row("--supersample 2"), [188; 4]);
    assert_eq!(
        [row("--fit pixels --focus 0,0"), row("--fit pixels --focus 1,0")],
        [[0; 4], [255; 4]]
    );
}

#[test]
fn a_resized_picture_is_fitted_into_the_size_of_the_first() {
    let scratch = with_take(KEYS, "");
    let run = scratch.sh("play a.take -- ./card resize=8").ok().says("changed to 8x8");
    let video = Decoded::stream(&run.stdout);
    assert_eq!((video.header.size, video.pictures.len()), (Size::new(32, 16), 16));
    let row = [7, 8, 23, 24].map(|x| video.pixel(9, x, 0));
    assert_eq!(row, [[0; 3], [36, 144, 5], [36, 144, 5], [0; 3]]);
}

#[test]
fn other_rates_and_speeds_draw_between_steps_and_never_step_again() {
    let scratch = with_take(KEYS, "");
    for (options, fps, instants) in [
        ("--speed 0.25 --to 2", "60", &[0, 1, 2, 3, 4, 5, 6, 7][..]),
        ("--fps 24 --to 8", "24", &[0, 10, 20, 30]),
        ("--fps 120 --speed 3 --from 6 --to 10", "120", &[24, 30, 36]),
    ] {
        let run = scratch.sh(&format!("play a.take {options} -- ./card count")).ok();
        let video =
            Decoded::stream(&run.says(&format!("16 steps and {} draws", instants.len())).stdout);
        assert_eq!((&*video.levels(RED), &*video.header.rate.to_string()), (instants, fps));
    }
}

#[test]
fn black_blurred_with_white_is_188_and_a_short_shutter_sees_one_of_them() {
    let scratch = with_take(KEYS, "");
    let shoot = |options| {
        let script = format!("play a.take --option view=flicker {options} -- ./card");
        stream(&scratch, &script).levels(RED)
    };
    assert_eq!(shoot("--fps 30 --blur 2"), [188; 8]);
    assert_eq!(shoot("--fps 15 --blur 2"), [0; 4]);
    assert_eq!(shoot("--fps 15 --blur 2 --shutter 180"), [188; 4]);
}

#[test]
fn blur_and_other_rates_leave_the_sound_alone_and_slow_motion_stretches_it() {
    let scratch = with_take(KEYS, "");
    let sound =
        |options| stream(&scratch, &format!("retake render a.take {options} -o - -- ./card")).sound;
    let straight = sound("");
    assert_eq!(straight, [vec![0.0; 3200], vec![0.25; 4800], vec![0.0; 4800]].concat());
    assert!(sound("--blur 8") == straight && sound("--fps 30 --blur 3") == straight);

    let slow = sound("--speed 0.5");
    let heard: Vec<_> = (0..slow.len()).filter(|&at| slow[at] > 0.1).collect();
    assert_eq!((slow.len(), heard[0]), (25_600, 6400));
    assert!(heard.len().abs_diff(9600) <= 2 && slow.iter().all(|&sample| sample < 0.3));
}

#[test]
fn a_range_equals_the_same_frames_and_samples_of_a_straight_run() {
    for (game, options, output_frames) in [
        ("music", "", 1201..1210),
        ("mixer=22050", "", 1201..1210),
        ("music", "--fps 24 --speed 0.8 --blur 3 --overlay", 601..605),
    ] {
        let scratch = with_take(LONG, game);
        let shoot = |range| {
            let options = format!("{options} {range} --size 16x16");
            stream(&scratch, &format!("retake render a.take {options} -o - -- ./card {game}"))
        };
        let (straight, part) = (shoot(""), shoot("--from 1201 --to 1210"));
        let per_frame = 48_000 / straight.header.rate.numerator() as usize;
        let samples = output_frames.start * per_frame..output_frames.end * per_frame;
        assert!(part.pictures == straight.pictures[output_frames], "{game} {options}");
        assert!(part.sound == straight.sound[samples], "{game} {options}");
        assert!(part.sound.iter().any(|&sample| sample > 0.1));
    }
}

#[test]
fn a_seek_draws_nothing_and_steps_from_the_last_snapshot() {
    let scratch = with_take(LONG, "");
    let run = scratch.sh("play a.take --from 1203 -- ./card count").ok();
    let video = Decoded::stream(&run.says("15 steps and 12 draws").stdout);
    assert_eq!(video.levels(BLUE)[..2], [14, 14]);
}

#[test]
fn a_range_is_given_in_frames_times_or_markers() {
    let scratch = with_take(&format!("13 marker \"the end\"\n{KEYS}"), "");
    for range in ["--from 10 --to 13", "--from boss --to 'the end'", "--from 0.16s --to 210ms"] {
        let video = stream(&scratch, &format!("play a.take {range} -- ./card"));
        assert_eq!(video.numbers(), [10, 11, 12], "{range}");
    }
}

#[test]
fn a_click_an_hour_in_is_on_its_exact_sample() {
    let scratch = with_card("fps 2.997\n10789 press beep\n10790 end\n");
    scratch.sh("rec -o a.take --script keys.txt -- ./card").ok();
    let sound = stream(&scratch, "retake render a.take --from 10787 -o - -- ./card").sound;
    // At 16,016.016 samples a frame, the two start on 172,764,765 and 172,796,797.
    assert_eq!(sound.iter().position(|&sample| sample != 0.0), Some(32_032));
}

#[test]
fn the_overlay_is_as_wide_as_the_frame_number_and_the_held_buttons() {
    let scratch = with_take(KEYS, "");
    let video =
        stream(&scratch, "play a.take --size 160x40 --overlay --option view=stripes -- ./card");
    let plate =
        |frame| (1..160).step_by(2).filter(|&x| video.pixel(frame, x, 24) != [255; 3]).count();
    let [idle, going, beeping, released] = [1, 3, 4, 7].map(plate);
    assert!(0 < idle && idle < going && going < beeping && released == idle);
    assert!(video.pictures[0] != video.pictures[1]);
    assert_eq!(video.pixel(1, 1, 0), [255; 3]);
}

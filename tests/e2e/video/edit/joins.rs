//! Cuts, fades, captions and the sound of the whole.

use super::{FRAME, command, edit, write_still};
use crate::support::Scratch;
use crate::video::media::{Decoded, Footage, RED, peak, probe, tone};
use crate::video::{KEYS, stream, with_take};
use retake_format::Size;

#[test]
fn shots_in_any_order_are_their_ranges_to_the_frame_and_the_sample_from_one_replay() {
    for game in ["music", "mixer=44100"] {
        let scratch = with_take(KEYS, game);
        let rows = "a.take,boss\n./a.take,3,0.1s,,0.5\na.take,4,,0.05s,2\na.take,boss";
        let run = scratch.sh(&command(&scratch, rows, &format!("-- ./card {game} count"))).ok();
        assert_eq!(run.stderr.matches("steps and").count(), 1);
        let ranges = ["10", "3 --to 6 --speed 0.5", "4 --to 10 --speed 2", "10"].map(|range| {
            let render = format!("retake render a.take --rate 48000 --from {range} -o -");
            stream(&scratch, &format!("{render} -- ./card {game}"))
        });
        let video = Decoded::stream(&run.stdout);
        assert!(video.pictures.iter().eq(ranges.iter().flat_map(|range| &range.pictures)));
        assert!(video.sound.iter().eq(ranges.iter().flat_map(|range| &range.sound)));
        assert_eq!((video.pictures.len(), video.sound.len()), (21, 21 * FRAME));
        assert!(peak(&video.sound) > 0.2);
    }
}

#[test]
fn shots_of_a_hooked_game_that_follow_each_other_have_no_seam() {
    let scratch = Scratch::with_sdl_game();
    let game = "./sdl-game hz=20 mixer";
    scratch.write("keys.txt", "8 tap space\n24 end\n");
    scratch.sh(&format!("rec -o a.take --script keys.txt -- {game}")).ok();
    let straight = stream(&scratch, &format!("retake render a.take --rate 48000 -o - -- {game}"));
    let video = edit(&scratch, "a.take,,10\na.take,10,11\na.take,11", &format!("-- {game}"));
    assert!(video == straight && peak(&video.sound) > 0.2);
}

#[test]
fn sound_does_not_drift_where_a_frame_is_no_whole_number_of_samples() {
    let scratch = with_take(KEYS, "");
    let video = edit(&scratch, &"a.take,4,6\n".repeat(40), "--fps 59.94 -- ./card");
    // Frame 80 starts on sample 64,064. The beep has begun, so a missing sample would be a zero.
    assert_eq!((video.pictures.len(), video.sound.len()), (80, 64_064));
    assert!(video.sound.iter().all(|&sample| sample == 0.25));
}

#[test]
fn a_fade_overlaps_picture_and_sound_and_the_first_comes_from_black() {
    let scratch = with_take(KEYS, "");
    write_still(&scratch, "red.png", (32, 16), [240, 0, 0, 255]);
    write_still(&scratch, "dim.png", (32, 16), [80, 0, 0, 255]);
    let video = edit(&scratch, "red.png,,,0.1s,,0.03s\ndim.png,,,0.1s,,0.06s", "");
    assert_eq!(video.levels(RED), [60, 180, 220, 180, 140, 100, 80, 80]);
    assert_eq!(video.header.sound, None);

    // The beep is a level of 0.25 in frames 4 to 9, and the fade is four frames.
    let sound = edit(&scratch, "a.take,4,10\na.take,4,10,,,0.06s", "-- ./card").sound;
    assert_eq!(sound.len(), 8 * FRAME);
    assert!(sound[..2 * FRAME].iter().chain(&sound[6 * FRAME..]).all(|&sample| sample == 0.25));
    assert!((sound[4 * FRAME] - 0.25 * 2_f32.sqrt()).abs() < 1e-4);
    assert!(sound.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 2e-4));
}

#[test]
fn a_caption_is_only_text_and_lasts_as_long_as_its_shot() {
    let scratch = Scratch::new();
    write_still(&scratch, "grey.png", (320, 180), [90, 90, 90, 255]);
    let rows = "grey.png,,,30ms,,,\"$(touch x) %{pts} \\n '\"\" <b>: Ж 漢\"\ngrey.png,,,10ms";
    let run = scratch.sh(&command(&scratch, rows, "")).ok();
    let video = Decoded::stream(&run.says("shots.csv, line 2: the font lacks \"漢\"").stdout);
    let lit = |picture: &[u8]| picture.iter().step_by(4).filter(|&&level| level > 200).count();
    let (top, bottom) = video.pictures[0].split_at(320 * 4 * 120);
    assert!(lit(top) == 0 && lit(bottom) > 100 && video.pictures[1] == video.pictures[0]);
    assert_eq!((video.pictures.len(), lit(&video.pictures[2])), (3, 0));
    assert_eq!(scratch.list("."), ["grey.png", "shots.csv"]);

    scratch.write("bold.ttf", dejavu::sans::bold());
    assert!(lit(&edit(&scratch, rows, "--font bold.ttf").pictures[0]) > lit(bottom) * 3 / 2);
}

#[test]
fn one_list_gives_the_wide_the_vertical_and_the_gif() {
    let scratch = with_take(KEYS, "");
    write_still(&scratch, "title.png", (64, 32), [255; 4]);
    let rows =
        "title.png,,,10ms,,,,whole\ntitle.png,,,10ms\na.take,0,1\na.take,0,1,,,,,\"0.25781,1\"";
    let game = "--option view=stripes -- ./card";
    assert_eq!(edit(&scratch, rows, game).header.size, Size::new(32, 16));

    let tall = edit(&scratch, rows, &format!("--size 4x64 --crop {game}"));
    let top_row = |frame| [0, 1, 2, 3].map(|x| tall.pixel(frame, x, 0)[0]);
    assert_eq!([0, 1, 2, 3].map(top_row), [[0; 4], [255; 4], [0, 255, 0, 255], [255, 0, 255, 0]]);
    assert_eq!(tall.pixel(0, 0, 31), [255; 3]);

    scratch.sh(&format!("retake edit shots.csv --fps 50 -o loop.gif {game}")).ok();
    assert_eq!(probe(&scratch, "loop.gif", "-show_entries stream=nb_frames"), ["4"]);
}

#[test]
fn loudness_is_that_of_the_whole_with_its_music() {
    let scratch = with_take(KEYS, "");
    scratch.write("theme.nut", Footage { sound: Some(tone), ..Footage::numbered(0..90) }.stream());
    write_still(&scratch, "title.png", (32, 16), [255; 4]);
    command(&scratch, "title.png,,,1s\na.take", "");
    let options = "--music theme.nut --music-fade 0.1s --lufs -20 --preset draft --progress";
    let run = scratch.sh(&format!("retake edit shots.csv {options} -o a.mov -- ./card")).ok();
    // Sixteen frames are replayed, and 76 joined.
    assert!(run.text().starts_with("0 92\n1 92\n") && run.text().ends_with("\n92 92\n"));
    let meter = scratch.sh("ffmpeg -i a.mov -af ebur128 -f null - 2>&1 | grep '^ *I:'").ok().text();
    let lufs: f64 = meter.split_whitespace().nth(1).unwrap().parse().unwrap();
    assert!((lufs + 20.0).abs() <= 0.2, "{meter}");
    assert_eq!(Decoded::video(&scratch, "a.mov").sound.len(), 76 * FRAME);

    let loud = edit(&scratch, "a.take", "--music theme.nut --music-gain 12 -- ./card");
    assert!(peak(&loud.sound) <= 1.0);
}

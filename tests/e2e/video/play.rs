//! What `play` writes, and what it says of a replay.

use super::media::{BLUE, Decoded, assert_near, probe};
use super::{KEYS, stream, with_card, with_take};
use retake_format::Size;

#[test]
fn every_format_has_exactly_the_takes_frames() {
    let scratch = with_take(KEYS, "mixer=44100");
    let nut = stream(&scratch, "play - -- ./card mixer=44100 < a.take");
    assert_eq!(nut.numbers(), Vec::from_iter(0..16));
    assert_eq!(nut.levels(BLUE), [0, 0, 1, 2, 3, 4, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5]);
    assert_eq!((nut.header.size, nut.header.frames), (Size::new(32, 16), Some(16)));

    scratch.write("frames/frame-000000.png", "from a longer take");
    scratch.write("frames/frame-000099.png", "from a longer take");
    scratch.write("frames/notes.txt", "the user's");
    scratch
        .sh("for o in a.rgba a.y4m a.wav frames/; do play a.take -o $o -- ./card mixer=44100; done")
        .ok()
        .says("the frames are 32x16 at 60 fps");
    assert_eq!(scratch.read("a.rgba"), nut.pictures.concat());
    assert_eq!(scratch.list("frames").len(), 18);
    for (frame, picture) in nut.pictures.iter().enumerate() {
        let png = image::open(scratch.path(&format!("frames/frame-{frame:06}.png"))).unwrap();
        assert_eq!(png.as_bytes(), picture);
    }
    scratch.sh("mux a.y4m -o y4m.mp4; mux a.y4m --preset lossless -o y4m.mkv").ok();
    for file in ["y4m.mp4", "y4m.mkv"] {
        let video = Decoded::video(&scratch, file);
        assert_eq!(video.numbers(), nut.numbers());
        assert_near(video.pixel(9, 5, 5), nut.pixel(9, 5, 5), 3, file);
    }

    let wav = hound::WavReader::open(scratch.path("a.wav")).unwrap();
    assert_eq!((wav.spec().sample_rate, wav.duration()), (44_100, 16 * 735));
    let left = wav.into_samples::<i16>().step_by(2).map(|it| f32::from(it.unwrap()) / 32_768.0);
    assert!(left.zip(&nut.sound).all(|(wav, nut)| (wav - nut).abs() < 1e-4));
    assert_eq!(nut.sound[4 * 735], 0.9);
}

#[test]
fn a_game_that_mixes_its_own_sound_is_heard_in_the_video() {
    let scratch = with_take(KEYS, "mixer=22050");
    let run = scratch.sh("play a.take -- ./card mixer=22050 | mux -o a.mkv").ok();
    assert_eq!(run.stderr, "");
    let video = Decoded::video(&scratch, "a.mkv");
    assert_eq!((video.numbers(), video.sound.len()), (Vec::from_iter(0..16), 16 * 800));
    for (at, sample) in (5000..).zip(&video.sound[5000..12_000]) {
        assert!((sample - super::media::tone(at) / 4.0).abs() < 1e-3, "sample {at}");
    }
}

#[test]
fn sound_events_that_the_stream_lacks_are_noted() {
    let scratch = with_take(KEYS, "");
    let run = scratch.sh("play a.take -- ./card").ok().says("a.take has sound events");
    assert_eq!(Decoded::stream(&run.stdout).header.sound, None);
}

#[test]
fn a_desync_is_exit_1_with_its_frame_unless_it_is_allowed_or_does_not_count() {
    let scratch = with_card(KEYS);
    scratch.sh("rec -o a.take --check-every 1 --script keys.txt -- ./card").ok();
    let run = scratch.sh("play a.take --verify -- ./card").ok().says("replays as it was recorded");
    assert_eq!(run.stdout, b"");
    for options in ["--verify", "-o a.nut", "-o frames/"] {
        let run = scratch.sh(&format!("play a.take {options} -- ./card drift=9")).exits(1);
        run.says("desync at frame 9").says("`distance` was recorded as 5 and is now 6");
    }
    assert_eq!(scratch.list("."), ["a.take", "card", "keys.txt"]);

    let allowed = scratch.sh("play a.take --allow-desync -- ./card drift=9").ok().says("frame 9");
    assert_eq!(Decoded::stream(&allowed.stdout).levels(BLUE)[15], 12);
    scratch.sh("play a.take --verify -- ./card music").exits(1).says("sound");
    scratch.sh("play a.take --verify --checks state,exit -- ./card music").ok();
}

#[test]
fn a_take_that_was_cut_short_plays_and_says_so() {
    let scratch = with_take(KEYS, "");
    let run = scratch.sh("head -c -1 a.take | play - -- ./card").ok().says("is incomplete");
    assert_eq!(Decoded::stream(&run.stdout).numbers(), Vec::from_iter(0..16));
}

#[test]
fn tweaks_show_what_the_same_input_does_with_other_numbers() {
    let scratch = with_take(KEYS, "");
    scratch.write("pace.csv", "name,value\npace,10\n");
    let tweaked = stream(&scratch, "play a.take --tweaks pace.csv -- ./card");
    assert_eq!(tweaked.levels(BLUE)[..8], [0, 0, 10, 20, 30, 40, 50, 50]);
}

#[test]
fn ranges_of_pngs_add_up_in_one_folder() {
    let scratch = with_take(KEYS, "");
    let play = |range| format!("play a.take {range} -o frames/ -- ./card");
    let script = ["--to 5", "--from 5 --frames 3"].map(play).join("; ");
    scratch.sh(&script).ok().says("has 5 older frames");
    assert_eq!(scratch.list("frames"), Vec::from_iter((0..8).map(|n| format!("frame-{n:06}.png"))));

    let old = scratch.read("frames/frame-000007.png");
    scratch.sh(&play("--from 7 --to 9 --size 8x8")).ok().says("has 7 older frames");
    assert_eq!(scratch.list("frames").len(), 9);
    assert_ne!(scratch.read("frames/frame-000007.png"), old);
}

#[test]
fn a_profile_has_a_row_for_each_frame_and_its_text_stays_text() {
    let scratch = with_take(KEYS, "");
    let run = scratch.sh("play a.take --from 3 --to 5 --profile p.csv -- ./card").ok();
    assert_eq!(run.stdout, b"");
    assert_eq!(
        scratch.text("p.csv"),
        "track,scenario,distance,percent,cpu_ms,gpu_ms\n\
         \"'=ring, wet\",,3,100,1.5000,2.5000\n\"'=ring, wet\",,4,100,1.5000,2.5000\n"
    );
}

#[test]
fn sounds_in_the_games_memory_are_extracted_under_their_names() {
    let scratch = with_take(KEYS, "music");
    let run = scratch.sh("rm -r ~/.cache; play a.take --extract-sounds found -- ./card music").ok();
    assert_eq!(run.says("extracted 2 sounds").stdout, b"");
    assert_eq!(scratch.list("found"), ["beep.wav", "music"]);
    assert_eq!(
        probe(&scratch, "found/music/saw.wav", "-show_entries stream=duration_ts"),
        ["1009"]
    );

    scratch.write("found/beep.wav", "the user's own");
    let run = scratch.sh("play a.take --extract-sounds found -- ./card music").ok();
    run.says("found/beep.wav differs from the game's sound").says("extracted 1 sounds");
    assert_eq!(scratch.text("found/beep.wav"), "the user's own");
}

#[test]
fn what_cannot_be_done_is_refused_with_its_cause() {
    let scratch = with_take(KEYS, "");
    for (options, words) in [
        ("--from 16", "--from is frame 16, and a.take has only 16"),
        ("--from 5 --to 5", "--from must come before --to"),
        ("--to bos", "nor a marker of a.take, which has [\"boss\"]"),
        ("--size 9000x9000 --supersample 2", "over the limit of 16384"),
        ("--speed 0.01 --fps 1000 --blur 256", "more than 65536 pictures"),
        ("--option hud=off", "the game has no option"),
        ("-o a.mp4", "use `retake render`"),
        ("-o a.take", "is also an input"),
        ("-o nowhere/a.nut", "there is no folder"),
        ("--format png", "PNGs need a folder"),
    ] {
        scratch.sh(&format!("play a.take {options} -- ./card")).exits(2).says(words);
    }
    assert_eq!(scratch.list("."), ["a.take", "card", "keys.txt"]);
}

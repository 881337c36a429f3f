//! `retake render`: a take into a video, with its sound.

use super::media::{Decoded, lateness_of_click, peak, probe};
use super::{KEYS, stream, with_take};

#[test]
fn a_render_is_what_play_mix_and_mux_make_by_hand_through_awkward_paths() {
    let scratch = with_take(KEYS, "music");
    let script = r#"
        mkdir -- "-a: 'b' 100%d"; cp a.take "./-a: 'b' 100%d/映画.take"; cd -- "-a: 'b' 100%d"
        shot='--preset lossless'; sound='--gain music=-6'
        retake render 映画.take $shot $sound --jobs 2 -o '-"x": %03d.mkv' -- ../card music
        mv ./-*.mkv ../render.mkv
        mix 映画.take $sound --bits 32 -o a.wav
        play 映画.take -- ../card music | mux $shot --audio a.wav -o ../by-hand.mkv"#;
    scratch.sh(script).ok();
    let video = Decoded::video(&scratch, "render.mkv");
    assert!(video == Decoded::video(&scratch, "by-hand.mkv"));
    assert_eq!((video.numbers(), video.sound.len()), (Vec::from_iter(0..16), 16 * 800));
    assert!(peak(&video.sound) > 0.25);
}

#[test]
fn a_games_flash_and_click_agree_within_a_millisecond() {
    let scratch = with_take(KEYS, "mixer=44100");
    for options in ["-o a.mp4", "--speed 2 --jobs 2 -o a.mp4"] {
        let game = "./card mixer=44100";
        scratch.sh(&format!("retake render a.take --option view=flash {options} -- {game}")).ok();
        let late = lateness_of_click(&scratch, "a.mp4");
        assert!(late.abs() <= 0.001, "with {options} the sound is {late} s late");
    }
}

#[test]
fn jobs_join_into_every_frame_on_its_time_and_the_sound_of_a_straight_run() {
    let scratch = with_take(KEYS, "music");
    let shot = "retake render a.take --fps 59.94";
    let straight = stream(&scratch, &format!("{shot} -o - -- ./card music"));
    scratch.sh(&format!("{shot} --jobs 3 --preset draft -o a.mov -- ./card music")).ok();
    let video = Decoded::video(&scratch, "a.mov");
    assert_eq!((video.numbers(), video.sound.len()), (straight.numbers(), straight.sound.len()));
    assert!(video.sound.iter().zip(&straight.sound).all(|(a, b)| (a - b).abs() < 1e-6));
    let times = probe(&scratch, "a.mov", "-select_streams v -show_entries frame=pts");
    assert_eq!(times, Vec::from_iter((0..16).map(|frame| (frame * 1001).to_string())));

    scratch.sh("retake render a.take --jobs 2 -o a.gif -- ./card music").ok();
    assert_eq!(Decoded::video(&scratch, "a.gif").numbers(), Vec::from_iter((0..16).step_by(2)));
    assert_eq!(scratch.list("."), ["a.gif", "a.mov", "a.take", "card", "keys.txt"]);
}

#[test]
fn jobs_add_no_sample_where_a_frame_is_not_a_whole_number_of_them() {
    let scratch = with_take(KEYS, "music");
    // A frame has 1837.5 samples, so every second part rounds down.
    let shot = "retake render a.take --from 1 --rate 44100 --fps 24";
    let straight = stream(&scratch, &format!("{shot} -o - -- ./card music")).sound;
    for options in ["-j 1", "-j 6", "-j 4 --ffmpeg-arg -sn"] {
        scratch.sh(&format!("{shot} {options} -o a.mov -- ./card music")).ok();
        let sound =
            scratch.sh("ffmpeg -v error -i a.mov -af 'pan=mono|c0=c0' -f f32le -").ok().stdout;
        let sound: Vec<_> = sound.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        assert_eq!(sound.len(), straight.len(), "{options}");
        assert!(sound.iter().zip(&straight).all(|(a, b)| (a - b).abs() < 1e-6), "{options}");
    }
}

#[test]
fn a_job_that_desyncs_beside_another_runs_again_alone() {
    let scratch = with_take(KEYS, "");
    // Only the first copy to start goes wrong, in whichever part it is.
    let game = "sh -c 'mkdir met 2>/dev/null && exec ./card drift=2 || exec ./card'";
    let run = scratch.sh(&format!("retake render a.take --jobs 3 -o a.mov -- {game}"));
    run.ok().says("runs again with no other copy");
    assert_eq!(Decoded::video(&scratch, "a.mov").numbers(), Vec::from_iter(0..16));
}

#[test]
fn a_sound_started_on_the_last_frame_rings_out_with_tail() {
    let scratch = with_take("3 press beep\n4 end\n", "");
    scratch.sh("retake render a.take --tail --jobs 2 -o a.mov -- ./card").ok();
    let video = Decoded::video(&scratch, "a.mov");
    assert_eq!(video.pictures.len(), 4);
    assert_eq!(video.sound, [vec![0.0; 2400], vec![0.25; 4800]].concat());
}

#[test]
fn the_sound_is_this_replays_and_a_bus_can_be_muted() {
    let scratch = with_take(KEYS, "music");
    let script = "retake render a.take --mute music -o - -- ./card music loud";
    let sound = stream(&scratch, script).sound;
    assert_eq!(sound, [vec![0.0; 3200], vec![0.5; 4800], vec![0.0; 4800]].concat());
}

#[test]
fn sounds_come_from_the_games_memory_where_the_take_was_not_recorded() {
    let scratch = with_take("700 end\n", "music");
    for options in ["", "--lufs -20"] {
        let script = format!("retake render a.take --from 650 {options} -o - -- ./card music");
        let at_home = stream(&scratch, &script);
        assert!(stream(&scratch, &format!("rm -r ~/.cache; {script}")) == at_home, "{options}");
        assert!(peak(&at_home.sound) > 0.1);
    }
}

#[test]
fn a_render_writes_the_profile_and_the_sounds_that_play_does() {
    let scratch = with_take(KEYS, "music");
    let script = "retake render a.take -o a.mkv --profile r.csv --extract-sounds r -- ./card music
        play a.take --profile p.csv --extract-sounds p -- ./card music
        cmp r.csv p.csv && diff -r r p";
    scratch.sh(script).ok();
    assert_eq!(scratch.text("r.csv").lines().count(), 1 + 16);
    let twice = "retake render a.take -o a.mkv --profile ./a.mkv -- ./card music";
    scratch.sh(twice).exits(2).says("two outputs at once");
}

#[test]
fn options_that_would_do_nothing_are_refused() {
    let scratch = with_take(KEYS, "mixer=48000");
    for (options, words) in [
        ("--mute music -o a.mp4", "cannot be remixed"),
        ("--preset draft -o -", "need a video as the output"),
        ("--preset prores -o a.mp4", "name a .mov file"),
        ("--audio a.wav --lufs -14 -o a.mp4", "--audio replaces the sound"),
        ("--jobs 2 --music keys.txt -o a.mp4", "cannot read sound from keys.txt"),
        ("-o a.avi", "name a .mp4"),
    ] {
        let script = format!("retake render a.take {options} -- ./no-game");
        scratch.sh(&script).exits(2).says(words);
    }
}

#[test]
fn stems_are_those_of_mix() {
    let script = "options='--from 2 --frames 12 --bits 24'
        retake render a.take $options --stems rendered -o a.nut -- ./card music
        mix a.take $options --stems mixed -o a.wav
        diff -r rendered mixed";
    let scratch = with_take(KEYS, "music");
    scratch.sh(script).ok();
    assert!(scratch.list("rendered").contains(&"music.wav".to_owned()));

    let under =
        "retake render a.take --music mixed/music.wav --stems mixed -o a.mkv -- ./card music";
    scratch.sh(under).exits(2).says("mixed/music.wav is also an input");
}

#[test]
fn a_note_says_that_the_games_own_mixer_is_in_no_stem() {
    let scratch = with_take(KEYS, "music mixer=48000");
    let run = scratch.sh("retake render a.take --stems s -o a.nut -- ./card music mixer=48000");
    run.ok().says("cover only the sound events");
    scratch.sh("mix a.take -o a.wav").ok().says("lacks what the game of a.take mixes itself");
}

//! The video has what the player heard, and `mix` has that too or says what it lacks.

use super::{film, logged, play_live, record, scratch_for};
use crate::hook::SAMPLES_IN_A_FRAME;
use crate::hook::sound::{left_channel, louder_than};
use crate::video::media::peak;

/// A second of a tone that grows louder, so that its level tells where in the file it is.
const MUSIC: &str =
    "ffmpeg -v error -f lavfi -i 'aevalsrc=0.8*t*sin(2*PI*600*t):d=1:s=48000' -ac 2";
const WAV: &str = "-f wav";

/// Requires that `mix` has the level of the game's own sound in all but a few frames, and gives
/// the levels and what `mix` said.
#[track_caller]
fn assert_mix_agrees(format: &str, trial: &str, misses: usize) -> (Vec<f32>, String) {
    let (scratch, game) = scratch_for(trial);
    scratch.sh(&format!("{MUSIC} {format} music")).ok();
    record(&scratch, "90 end", &game).ok();
    scratch.sh(&format!("play a.take -o own.wav -- {game}")).ok();
    let said = scratch.sh("mix a.take -o mixed.wav").ok().stderr;
    // A stop takes the first 5 ms of its frame.
    let level = |frame: &[f32]| peak(&frame[SAMPLES_IN_A_FRAME / 2..]);
    let [own, mixed] = ["own.wav", "mixed.wav"].map(|name| {
        Vec::from_iter(left_channel(&scratch, name).chunks(SAMPLES_IN_A_FRAME).map(level))
    });
    let differ = own.iter().zip(&mixed).filter(|(own, mixed)| (*own - *mixed).abs() > 0.02);
    assert!(differ.count() <= misses, "{trial}:\n{own:.2?}\n{mixed:.2?}");
    assert!(peak(&own) > 0.15, "{trial} is silent");
    (own, said)
}

#[test]
fn a_callback_gets_whole_buffers_of_the_size_that_it_was_told() {
    assert_eq!(film("9 end", "sound-trial callback 0").0, ["1024 bytes"; 2]);
    assert_eq!(film("9 end", "sound-trial callback 1").0, ["800 bytes"; 2]);
}

#[test]
fn a_device_closes_when_the_last_user_of_sdls_sound_quits() {
    let expected = ["called, on", "called, on", "not called, off"];
    assert_eq!(play_live(12, "sound-trial quit").0, expected);
}

#[test]
fn a_fade_takes_as_long_as_the_game_asked() {
    for trial in ["sound-trial fade", "effects-trial fade"] {
        let (scratch, game) = scratch_for(trial);
        scratch.sh(&format!("{MUSIC} {WAV} music")).ok();
        let run = record(&scratch, "90 end", &game).ok();
        let millis = logged(&run.stderr).last().unwrap().parse().unwrap();
        assert!((980..1150).contains(&millis), "{trial}: {millis} ms");
    }
}

#[test]
fn openal_is_heard_when_sdl_loads_it() {
    let (_, film) = film("9 end", "sound-trial openal");
    assert!(louder_than(0.05, &film.sound).len().abs_diff(4800) < 100);
}

#[test]
fn mix_follows_jumps_halts_and_the_place_of_the_whole_mix() {
    for way in ["halt", "quiet"] {
        assert_eq!(assert_mix_agrees(WAV, &format!("sound-trial {way}"), 0).1, "", "{way}");
    }
    // Each of two jumps, and the end, may fall inside a frame.
    for format in [WAV, "-f ogg -c:a libvorbis"] {
        assert_eq!(assert_mix_agrees(format, "sound-trial seek", 3).1, "", "{format}");
    }
}

#[test]
fn mix_follows_loop_points_and_plays_opus() {
    let tags = "-metadata LOOPSTART=24000 -metadata LOOPLENGTH=12000";
    for codec in ["libvorbis", "libopus"] {
        let (own, said) =
            assert_mix_agrees(&format!("-c:a {codec} {tags} -f ogg"), "sound-trial", 3);
        assert!(
            own[45..].iter().all(|&level| level < 0.8 * peak(&own[..45]) + 0.15 && level > 0.2)
        );
        assert!(said.contains("the exact joins of the music's loop"), "{said}");
    }
}

#[test]
fn mix_says_so_if_the_game_changes_the_finished_sound() {
    assert_eq!(assert_mix_agrees(WAV, "effects-trial plain 0", 0).1, "");
    let (_, said) = assert_mix_agrees(WAV, "effects-trial plain 1", 90);
    assert!(said.contains("leaves out what the game does to the finished mix"), "{said}");
}

//! The game's own sound, and SDL_mixer's as events.

use super::{SAMPLES_IN_A_FRAME, WHITE, film, record};
use crate::support::Scratch;
use crate::video::media::{Decoded, peak};

const SCRIPT: &str = "10 tap space\n30 end";
const BEEP: std::ops::Range<usize> = 10 * SAMPLES_IN_A_FRAME..16 * SAMPLES_IN_A_FRAME;

pub fn left_channel(scratch: &Scratch, name: &str) -> Vec<f32> {
    let samples = hound::WavReader::open(scratch.path(name)).unwrap().into_samples::<i16>();
    samples.step_by(2).map(|sample| f32::from(sample.unwrap()) / 32768.0).collect()
}

/// From the first sample above a level to the last.
pub fn louder_than(level: f32, sound: &[f32]) -> std::ops::Range<usize> {
    let is_loud = |sample: &f32| sample.abs() > level;
    sound.iter().position(is_loud).unwrap()..sound.iter().rposition(is_loud).unwrap() + 1
}

#[test]
fn a_sound_starts_on_the_first_sample_of_its_frame() {
    for way in ["queue", "mixer"] {
        let film = film(SCRIPT, way);
        assert_eq!(film.sound.len(), 30 * SAMPLES_IN_A_FRAME);
        assert_eq!(louder_than(0.1, &film.sound), BEEP, "{way}");
    }
    // A callback gets whole buffers, of 512 samples here.
    let start = louder_than(0.1, &film(SCRIPT, "callback").sound).start;
    assert_eq!(start, BEEP.start.next_multiple_of(512));
    let start = louder_than(0.05, &film(SCRIPT, "openal").sound).start;
    assert!((BEEP.start..BEEP.start + 48).contains(&start), "OpenAL starts at {start}");
}

#[test]
fn the_flash_and_the_beep_agree_in_the_video() {
    let scratch = Scratch::with_sdl_game();
    record(&scratch, SCRIPT, "./sdl-game queue").ok();
    scratch.sh("play a.take -- ./sdl-game queue | mux -o a.mp4").ok();
    let video = Decoded::video(&scratch, "a.mp4");
    assert_eq!(super::steps(&video), Vec::from_iter(0..30));
    let flashes = (0..30).filter(|&frame| video.pixel(frame, 5, 30)[0] > WHITE[0] - 10);
    assert_eq!(flashes.collect::<Vec<_>>(), [10]);
    assert!(louder_than(0.12, &video.sound).start.abs_diff(BEEP.start) <= 48);
}

#[test]
fn the_music_of_sdl_mixer_can_be_muted_or_kept_apart() {
    let scratch = Scratch::with_sdl_game();
    record(&scratch, SCRIPT, "./sdl-game mixer").ok();
    scratch.sh("mix a.take --mute music -o muted.wav; mix a.take --stems stems -o all.wav").ok();
    assert_eq!(louder_than(0.0, &left_channel(&scratch, "muted.wav")), BEEP);
    assert_eq!(scratch.list("stems"), ["fx.wav", "music.wav"]);
    assert_eq!(peak(&left_channel(&scratch, "stems/music.wav")), 1.0 / 16.0);

    scratch.sh("play a.take -o own.wav -- ./sdl-game mixer").ok();
    assert!(left_channel(&scratch, "all.wav") == left_channel(&scratch, "own.wav"));
}

#[test]
fn sounds_in_the_games_memory_can_be_extracted_on_another_machine() {
    let scratch = Scratch::with_sdl_game();
    record(&scratch, SCRIPT, "./sdl-game mixer").ok();
    scratch.sh("rm -r ~/.cache; mix a.take -o a.wav").exits(2).says("music.wav");
    scratch.sh("play a.take --extract-sounds sounds -- ./sdl-game mixer; rm -r ~/.cache").ok();
    assert_eq!(scratch.list("sounds"), ["effect-1.wav", "music.wav"]);
    scratch.sh("mix a.take --assets sounds -o a.wav").ok();
    assert_eq!(louder_than(0.1, &left_channel(&scratch, "a.wav")), BEEP);
}

#[test]
fn a_callback_does_not_run_while_the_game_holds_its_lock() {
    assert_eq!(peak(&film(SCRIPT, "callback locked").sound), 0.0);
}

//! Re-shooting a game that knows nothing of Retake, and so draws only its own pictures.

use super::media::{Decoded, peak};
use super::stream;
use crate::hook::steps;
use crate::support::{Display, Scratch};
use retake_format::Size;

/// A take of 24 frames that flashes and beeps in frame 8.
fn with_take(game: &str) -> Scratch {
    let scratch = Scratch::with_sdl_game();
    scratch.write("keys.txt", "8 tap space\n24 end\n");
    scratch.sh(&format!("rec -o a.take --script keys.txt -- ./sdl-game {game}")).ok();
    scratch
}

#[test]
fn its_picture_is_fitted_smoothly_or_by_whole_pixels() {
    let scratch = with_take("surface");
    let shoot = |fit| {
        let options = format!("--from 1 --to 2 --size 500x300 --fit {fit}");
        stream(&scratch, &format!("play a.take {options} -- ./sdl-game surface"))
    };
    let (pixels, smooth) = (shoot("pixels"), shoot("smooth"));
    assert_eq!([pixels.header.size, smooth.header.size], [Size::new(500, 300); 2]);
    // The first cell is white: 20 pixels of a picture of 320x240, or 25 of one of 400x300.
    assert_eq!([89, 90, 109, 110].map(|x| pixels.pixel(0, x, 30)[0]), [0, 255, 255, 0]);
    assert_eq!([49, 50, 70, 79].map(|x| smooth.pixel(0, x, 0)[0]), [0, 255, 255, 0]);
    assert!((128..255).contains(&smooth.pixel(0, 74, 0)[0]));
    let run = scratch.sh("play a.take --size 500x300 -o /dev/null -- ./sdl-game surface").ok();
    run.says("the picture is enlarged: the game draws its own pixels");
}

#[test]
fn its_pictures_are_repeated_dropped_or_blended_for_another_rate() {
    let scratch = with_take("");
    let shoot = |options| stream(&scratch, &format!("play a.take {options} -- ./sdl-game"));
    assert_eq!(steps(&shoot("--speed 0.5 --to 3")), [0, 0, 1, 1, 2, 2]);
    assert_eq!(steps(&shoot("--fps 24 --to 11")), [0, 2, 5, 7, 10]);
    assert_eq!(shoot("--fps 30 --blur 2 --to 2").pixel(0, 5, 5), [188; 3]);
    scratch.sh("play a.take --blur 4 -- ./sdl-game").ok().says("--blur needs a lower --fps");
}

#[test]
fn a_crop_keeps_what_is_around_the_focus() {
    let scratch = with_take("");
    let shoot = |options: &str| {
        stream(&scratch, &format!("play a.take --from 7 --to 8 {options} -- ./sdl-game"))
    };
    let whole = shoot("");
    for (focus, left) in [("0,0", 0), ("0.25,0.5", 15), ("1,1", 110)] {
        let part = shoot(&format!("--size 50x120 --crop --focus {focus}"));
        let rows = whole.pictures[0].chunks(160 * 4).map(|row| &row[left * 4..][..200]);
        assert!(part.pictures[0].chunks(200).eq(rows), "{focus}");
    }
}

#[test]
fn a_take_at_240_has_real_slow_motion_and_blur_and_repeats_suggest_one() {
    let scratch = with_take("");
    let run = scratch.sh("play a.take --speed 0.25 --to 2 -- ./sdl-game").ok();
    run.says("pictures are repeated").says("`rec --fps 240`");

    let game = "./sdl-game hz=240";
    scratch.sh(&format!("rec -o b.take --headless --fps 240 --frames 24 -- {game}")).ok();
    let play = |options| scratch.sh(&format!("play b.take {options} -- {game}")).ok();
    play("--speed 0.25").says("add --fps 60");
    let slow = play("--speed 0.25 --fps 60");
    assert!(!slow.stderr.contains("repeated"), "{}", slow.stderr);
    assert_eq!(steps(&Decoded::stream(&slow.stdout)), Vec::from_iter(0..24));
    // The lowest bit of the step is lit in two of four instants.
    assert_eq!(Decoded::stream(&play("--fps 60 --blur 4").stdout).pixel(1, 5, 5), [188; 3]);
}

#[test]
fn a_range_that_starts_between_two_of_its_pictures_equals_a_straight_run() {
    let game = "hz=20 mixer";
    let scratch = with_take(game);
    let shoot =
        |range: &str| stream(&scratch, &format!("play a.take {range} -- ./sdl-game {game}"));
    let straight = shoot("");
    for from in [10, 11] {
        let part = shoot(&format!("--from {from} --to 20"));
        assert!(part.pictures == straight.pictures[from..20]);
        assert!(part.sound == straight.sound[from * 800..20 * 800] && peak(&part.sound) > 0.2);
    }
}

#[test]
fn a_render_has_its_mixers_sound_once_or_else_its_events_mixed_anew() {
    let scratch = with_take("mixer");
    let render = |options| format!("retake render a.take {options} -o - -- ./sdl-game mixer");
    let own = stream(&scratch, "play a.take -- ./sdl-game mixer");
    assert!(stream(&scratch, &render("")) == own && peak(&own.sound[..6000]) > 0.05);

    let run = scratch.sh(&render("--mute music")).ok().says("the sound is remixed");
    let sound = Decoded::stream(&run.stdout).sound;
    assert_eq!(sound.iter().position(|&sample| sample != 0.0), Some(8 * 800));
    assert!((peak(&sound) - 0.25).abs() < 0.01);
}

#[test]
fn live_play_waits_for_a_slow_reader_of_its_capture() {
    let scratch = Scratch::with_sdl_game();
    let display = Display::start(&scratch);
    let rec = "rec -o a.take --frames 40 --capture - -- ./sdl-game";
    let slow_reader = "{ dd bs=1 count=1; sleep 1; cat; }";
    let video = stream(&scratch, &display.on(&format!("{rec} | {slow_reader}")));
    assert_eq!(steps(&video), Vec::from_iter(0..40));
}

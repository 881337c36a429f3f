//! What a page shows, and when.

use super::{game, log_of, record, with_game};
use crate::hook::{BACKGROUND, WHITE, logged, replay, square, steps};
use crate::video::media::{Decoded, assert_near};
use retake_format::Size;

#[test]
fn each_picture_is_in_its_own_frame_and_a_key_one_frame_late_is_a_desync() {
    let scratch = with_game();
    for game in ["plain", "webgl"].map(game) {
        record(&scratch, "10 tap right\n20 end", &game).ok();
        let film = replay(&scratch, &game);
        assert_eq!((film.header.size, steps(&film)), (Size::new(160, 120), Vec::from_iter(0..20)));
        assert_eq!([9, 10].map(|frame| square(&film, frame)), [Some(72), Some(80)], "{game}");
        assert_eq!([film.pixel(0, 100, 100), film.pixel(0, 155, 115)], [BACKGROUND, [0, 0, 255]]);
        let late =
            r#"retake dump a.take | sed 's/"frame":10,/"frame":11,/' | retake load - -o b.take"#;
        scratch
            .sh(&format!("{late}; play b.take --verify -- {game}"))
            .exits(1)
            .says("the picture diverged");
    }
}

#[test]
fn a_sole_canvas_is_read_and_gives_the_pixels_of_a_screenshot_whatever_covers_it() {
    let scratch = with_game();
    scratch.write("keys.txt", "22 end");
    for words in ["alone", "alone&webgl"] {
        let [read, shot] = [game(words), game(&format!("{words}&veiled"))].map(|game| {
            let rec = "rec -o a.take --display 160x120 --script keys.txt --capture -";
            scratch.sh(&format!("{rec} -- {game}")).ok()
        });
        let logs = [&read, &shot].map(|it| logged(&it.stderr));
        assert_eq!(logs, [["22: buckets 1"], ["22: buckets 0"]]);
        let [read, shot] = [read, shot].map(|it| Decoded::stream(&it.stdout));
        assert_eq!(
            Vec::from_iter((0..22).filter(|&at| read.pictures[at] != shot.pictures[at])),
            [0; 0]
        );
    }
}

#[test]
fn a_range_has_the_pictures_of_a_straight_run_and_starts_again_only_if_it_left_out_too_much() {
    let scratch = with_game();
    scratch.write("keys.txt", "15 tap right\n40 end");
    for (words, left_edge, starts) in [
        ("bare&texture", 80, 1),
        ("bare&smear", 72, 1),
        ("bare&smear&texture", 72, 1),
        ("still&texture", 80, 2),
    ] {
        let game = game(&format!("webgl&begins&{words}"));
        let rec = "rec -o a.take --display 160x120 --script keys.txt --capture -";
        let whole = Decoded::stream(&scratch.sh(&format!("{rec} -- {game}")).ok().stdout);
        let run = scratch.sh(&format!("play a.take --from 37 -- {game}")).ok();
        let range = Decoded::stream(&run.stdout);
        assert_eq!((square(&range, 0), logged(&run.stderr).len()), (Some(left_edge), starts));
        assert!(range.pictures == whole.pictures[37..], "{words}");
    }
}

#[test]
fn a_take_at_240_fps_has_real_slow_motion_and_every_fourth_picture_at_60() {
    let (scratch, game) = (with_game(), game("webgl&glide"));
    record(&scratch, "fps 240\n24 end", &game).ok();
    for (speed, stride) in [("0.25", 1), ("1", 4)] {
        let run = scratch.sh(&format!("play a.take --fps 60 --speed {speed} -- {game}")).ok();
        let film = Decoded::stream(&run.stdout);
        let places = Vec::from_iter((0..film.pictures.len()).map(|at| square(&film, at).unwrap()));
        assert_eq!(places.len(), 24 / stride);
        assert!(places.windows(2).all(|it| (it[1] - it[0]) as usize == stride), "{places:?}");
    }
}

#[test]
fn timers_and_animations_follow_the_frames() {
    let log = "7: timeout 110 110|15: interval|18: animated|30: interval|60: slid";
    assert_eq!(log_of("62 end", "time"), log);
    let scratch = with_game();
    record(&scratch, "fps 10\n12 end", &game("time")).ok();
    let film = replay(&scratch, &game("time"));
    let slider = |frame| (0..160).find(|&x| film.pixel(frame, x, 105) == [255, 0, 0]).unwrap();
    assert_eq!([0, 1, 5, 10, 11].map(slider), [0, 12, 60, 120, 120]);
}

#[test]
fn random_numbers_follow_the_seed_and_the_place_is_the_takes() {
    let scratch = with_game();
    scratch.write("keys.txt", "seed 1\n1 end");
    let rec = "LANG=de_DE.UTF-8 TZ=IST-5:30 rec -o a.take --display 160x120 --script keys.txt";
    let first =
        scratch.sh(&format!("{rec} -- {}", game("chance"))).ok().says("de-DE -330 160 160 true");
    let numbers = first.stderr.lines().next().unwrap();
    scratch
        .sh(&format!("play a.take --verify -- {}", game("chance")))
        .ok()
        .says(numbers)
        .says("de-DE -330")
        .says("mouse true");
    assert!(!log_of("seed 2\n1 end", "chance").contains(&numbers[8..20]));
}

#[test]
fn a_video_element_shows_the_frame_of_the_games_time() {
    let scratch = with_game();
    let greys = "nullsrc=s=32x32:r=10:d=1,geq=lum=16+N*22:cb=128:cr=128";
    scratch
        .sh(&format!("ffmpeg -v error -f lavfi -i '{greys}' -c:v libvpx -b:v 1M game/film.webm"))
        .ok();
    record(&scratch, "fps 20\n16 end", &game("video")).ok();
    let film = replay(&scratch, &game("video"));
    for frame in 0..16 {
        let grey = (frame / 2 * 22 * 255 / 219) as u8;
        assert_near(film.pixel(frame, 16, 36), [grey; 3], 6, &format!("frame {frame}"));
    }
}

#[test]
fn supersampling_shows_a_line_that_is_thinner_than_a_pixel() {
    let (scratch, game) = (with_game(), game("webgl&sharp"));
    record(&scratch, "1 end", &game).ok();
    let run = scratch.sh(&format!("play a.take --size 160x120 --supersample 2 -- {game}")).ok();
    let [red, ..] = Decoded::stream(&run.stdout).pixel(0, 40, 85);
    assert!((100..200).contains(&red) && !run.stderr.contains("enlarged"), "{red} {}", run.stderr);
}

#[test]
fn a_larger_size_is_sharper_unless_the_game_would_show_more() {
    let scratch = with_game();
    let at_twice_the_size = |words| {
        record(&scratch, "2 end", &game(words)).ok();
        let run = scratch.sh(&format!("play a.take --size 320x240 -- {}", game(words))).ok();
        (Decoded::stream(&run.stdout), run.stderr)
    };
    let (sharp, notes) = at_twice_the_size("sharp");
    assert_eq!([80, 81, 82].map(|x| sharp.pixel(1, x, 170)), [BACKGROUND, WHITE, BACKGROUND]);
    assert!(!notes.contains("enlarged"), "{notes}");
    let (wide, notes) = at_twice_the_size("wide");
    assert_near(wide.pixel(1, 160, 120), [255, 128, 0], 2, "the square");
    assert!(notes.contains("more of its world"), "{notes}");
}

//! Ranges and low rates, for which a game draws only what is needed.

use super::{logged, record, replay};
use crate::support::{Display, Scratch};
use crate::video::media::Decoded;

/// Checks a range and a low rate against a straight run. Gives how often the game was started for
/// the range, and how many of its 100 pictures it drew.
fn seek(scratch: &Scratch, game: &str) -> [usize; 2] {
    record(scratch, "100 end", game).ok();
    let all = replay(scratch, game).pictures;
    let play = |options| scratch.sh(&format!("play a.take {options} -- {game}")).ok();
    let tenths = Vec::from_iter(all.iter().step_by(10).cloned());
    assert!(Decoded::stream(&play("--fps 6").stdout).pictures == tenths, "{game}");
    let run = play("--from 95");
    assert!(Decoded::stream(&run.stdout).pictures == all[95..], "{game}");
    ["started", "drew"]
        .map(|word| logged(&run.stderr).iter().filter(|it| it.starts_with(word)).count())
}

#[test]
fn a_range_draws_little_more_than_its_own_pictures() {
    for (program, ways) in [
        ("scene-trial", &["plain", "shader", "blit", "copy"][..]),
        ("sprites-trial", &["plain", "target", "background"]),
    ] {
        let scratch = Scratch::with_game(program);
        for way in ways {
            let [starts, pictures] = seek(&scratch, &format!("./{program} {way} 1"));
            assert!(
                starts == 1 && (5..=20).contains(&pictures),
                "{program} {way}: {starts}, {pictures}"
            );
        }
    }
}

#[test]
fn a_game_that_builds_on_its_last_picture_is_run_again_with_all_of_them() {
    for (program, ways) in
        [("scene-trial", ["trail", "trail-on-texture"]), ("sprites-trial", ["trail", "veil"])]
    {
        let scratch = Scratch::with_game(program);
        for way in ways {
            assert_eq!(seek(&scratch, &format!("./{program} {way} 1"))[0], 2, "{program} {way}");
        }
    }
}

#[test]
fn live_play_at_240_draws_at_the_displays_rate_and_replays_in_slow_motion() {
    for program in ["scene-trial", "sprites-trial"] {
        let (scratch, game) = (Scratch::with_game(program), format!("./{program} plain 1"));
        let rec = format!("rec -o a.take --fps 240 --frames 240 -- {game}");
        let display = Display::start(&scratch);
        let run = scratch.sh(&display.on(&rec)).ok();
        let drawn = logged(&(run.text() + &run.stderr)).len();
        assert!((2..=120).contains(&drawn), "{program}: {drawn}");
        let run = scratch.sh(&format!("play a.take --fps 60 --speed 0.25 --to 40 -- {game}")).ok();
        let mut pictures = Decoded::stream(&run.stdout).pictures;
        pictures.dedup();
        assert_eq!(pictures.len(), 40, "{program}");
    }
}

#[test]
fn a_range_of_a_game_on_x_equals_a_straight_run() {
    let scratch = Scratch::with_game("x11-game");
    for (way, starts) in [("glx", 1), ("vulkan", 1), ("vulkan keeps", 2)] {
        assert_eq!(seek(&scratch, &format!("./x11-game starts {way}"))[0], starts, "{way}");
    }
}

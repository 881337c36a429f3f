//! Web Audio and `<audio>`.

use super::{game, record, with_game};
use crate::hook::{WHITE, logged, replay};

#[test]
fn a_click_is_on_the_first_sample_of_its_flash() {
    let scratch = with_game();
    scratch
        .sh("ffmpeg -v error -f lavfi -i aevalsrc=1:s=48000 -af atrim=end_sample=96 game/click.wav")
        .ok();
    for (way, rate, length, ending) in [
        ("buffer", 48_000, 100, Some("4: ended")),
        ("buffer44", 44_100, 100, None),
        ("audio", 48_000, 96, Some("4: ended 0.002")),
        ("worklet", 48_000, 100, Some("4: ended")),
    ] {
        let run =
            record(&scratch, "3 press space\n4 release space\n10 press space\n11 end", &game(way))
                .ok();
        assert_eq!(logged(&run.stderr).first().copied(), ending, "{way}");
        let film = replay(&scratch, &game(way));
        assert_eq!([3, 10].map(|frame| film.pixel(frame, 100, 100)), [WHITE; 2]);
        let loud = Vec::from_iter((0..film.sound.len()).filter(|&at| film.sound[at] > 0.49));
        let clicks =
            [3, 10].into_iter().flat_map(|frame| frame * rate / 60..frame * rate / 60 + length);
        assert_eq!((film.sound.len(), loud), (11 * rate / 60, clicks.collect()), "{way}");
    }
}

#[test]
fn a_sound_that_is_not_played_again_is_a_desync() {
    let scratch = with_game();
    record(&scratch, "3 press space\n9 end", &game("buffer")).ok();
    scratch
        .sh(&format!("play a.take --verify -- {}", game("")))
        .exits(1)
        .says("the sound diverged");
}

#[test]
fn a_page_may_make_a_context_for_each_sound() {
    let scratch = with_game();
    record(&scratch, "3 press space\n5 end", &game("contexts")).ok();
    let sound = replay(&scratch, &game("contexts")).sound;
    assert_eq!(sound.iter().position(|&level| level > 0.49), Some(3 * 800));
}

#[test]
fn an_echo_outlasts_the_collection_of_garbage() {
    let scratch = with_game();
    scratch.write("browser", "#!/bin/sh\nexec chromium --js-flags=--expose-gc \"$@\"");
    scratch.sh("chmod +x browser").ok();
    let game = format!("{} --browser ./browser", game("echo"));
    record(&scratch, "3 press space\n12 end", &game).ok();
    let sound = replay(&scratch, &game).sound;
    assert_eq!(sound.iter().position(|&level| level > 0.49), Some(3 * 800 + 6000));
}

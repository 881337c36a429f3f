//! A take gives the same pictures and sound, whatever is asked of its replay.

use super::{record, replay};
use crate::support::Scratch;
use crate::video::media::Decoded;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const FRAMES: usize = 40;

fn line() -> impl Strategy<Value = String> {
    let verb = || select(&["press", "release", "tap"][..]);
    let key = select(&["left", "right", "up", "down", "space", "a", "left_shift", "f5"][..]);
    let what = prop_oneof![
        4 => (verb(), key).prop_map(|(verb, key)| format!("{verb} {key}")),
        1 => (-20..200, -20..200).prop_map(|(x, y)| format!("mouse {x} {y}")),
        1 => "click (left|right)|wheel -?[1-3]|type [a-zé]{1,40}",
        1 => "pad [01] (connect|disconnect|tap (a|dpup)|axis leftx -?0\\.[0-9])",
        1 => "window (focus|blur|enter|leave|resize [12][0-9]{2}x[12][0-9]{2})",
    ];
    (0..FRAMES, what).prop_map(|(frame, what)| format!("{frame} {what}\n"))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 10,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_script_replays_twice_to_the_pictures_and_sound_of_its_recording(
        lines in prop::collection::vec(line(), 0..40),
        seed: u32,
        drawing in select(&["", "hz=35", "hz=125 timer", "surface hz=50 busy", "gl"][..]),
        sound in select(&["callback", "queue", "mixer", "openal"][..]),
    ) {
        let scratch = Scratch::with_sdl_game();
        let game = format!("./sdl-game random loader {drawing} {sound}");
        scratch.write("keys.txt", format!("seed {seed}\n{}{FRAMES} end\n", lines.concat()));
        let run = scratch.sh(&format!("rec -o a.take --script keys.txt --capture - -- {game}"));
        let recorded = Decoded::stream(&run.ok().stdout);
        prop_assert_eq!(recorded.pictures.len(), FRAMES);
        let [first, second] = [(); 2].map(|()| replay(&scratch, &game));
        prop_assert!(first == second);
        prop_assert!(first.pictures == recorded.pictures && first.sound == recorded.sound);
    }
}

#[test]
fn a_range_is_the_same_frames_of_a_straight_run() {
    let (scratch, game) = (Scratch::with_sdl_game(), "./sdl-game hz=35 callback");
    record(&scratch, "5 press right\n28 tap space\n60 end", game).ok();
    let whole = replay(&scratch, game);
    let run = scratch.sh(&format!("play a.take --from 31 --to 45 -- {game}")).ok();
    let range = Decoded::stream(&run.stdout);
    assert!(range.pictures == whole.pictures[31..45]);
    assert!(range.sound == whole.sound[31 * 800..45 * 800]);
}

#[test]
fn checks_hold_on_every_renderer_drawn_or_not() {
    let scratch = Scratch::with_sdl_game();
    record(&scratch, "5 press right\n20 end", "./sdl-game").ok();
    for renderer in ["software", "opengl", "opengles2"] {
        let game = format!("env SDL_RENDER_DRIVER={renderer} ./sdl-game");
        scratch.sh(&format!("play a.take --verify -- {game}")).ok();
        assert_eq!(super::square(&replay(&scratch, &game), 19), Some(87), "{renderer}");
    }
}

#[test]
fn a_game_that_reads_back_what_it_drew_or_memory_that_it_never_set_replays() {
    let (scratch, game) = (Scratch::with_sdl_game(), "./sdl-game read-back careless");
    record(&scratch, "2 end", game).ok().says("stale byte 0\n");
    assert_eq!(super::square(&replay(&scratch, game), 1), Some(40));
}

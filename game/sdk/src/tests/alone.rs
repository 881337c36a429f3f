//! With no tool around the game.

use super::{Fixture, TICK, walker};
use crate::*;
use std::time::Duration;

#[test]
fn each_frame_is_one_step_of_the_time_that_passed() {
    let Fixture { mut session, mut walker, .. } = Fixture::new();
    session.set_axis("walk", 1.0);
    for millis in [250, 0, 2000] {
        assert!(session.frame(&mut walker, Duration::from_millis(millis)).unwrap());
    }
    assert_eq!((walker.state.steps, walker.state.x, walker.blend), (3, 22.5, 1.0));
    assert!(session.is_live() && !session.is_hosted());
}

#[test]
fn fixed_steps_are_drawn_between() {
    let mut session = Session::join(walker::setup().fixed_step()).unwrap();
    let mut walker = walker::Walker::default();
    session.frame(&mut walker, Duration::from_millis(225)).unwrap();
    assert_eq!((walker.state.steps, walker.blend), (2, 0.25));
}

#[test]
fn the_live_game_sees_an_axis_as_a_take_would_store_it() {
    let Fixture { mut session, mut walker, .. } = Fixture::new();
    walker.extra = Some(|state, step| state.x = step.axis("walk"));
    for (raw, seen) in [(0.3, 307.0 / 1024.0), (-7.0, -1.0), (f32::NAN, 0.0)] {
        session.set_axis("walk", raw);
        session.frame(&mut walker, TICK).unwrap();
        assert_eq!(walker.state.x, seen);
    }
}

#[test]
fn a_tap_between_two_steps_counts_and_a_hold_counts_once() {
    let mut game = Fixture::new();
    game.session.set_button("jump", true);
    game.session.set_button("jump", false);
    game.frames(2);
    game.session.set_button("jump", true);
    game.frames(5);
    assert_eq!(game.walker.state.jumps, 2);
}

#[test]
fn cosmetic_randomness_leaves_the_simulation_alone() {
    let (mut plain, mut sparkling) = (Fixture::new(), Fixture::new());
    plain.walker.extra = Some(|state, step| state.jumps ^= step.random().bits());
    sparkling.walker.extra = Some(|state, step| {
        step.cosmetic().bits();
        state.jumps ^= step.random().bits();
    });
    plain.frames(5);
    sparkling.frames(5);
    assert_eq!(plain.walker.state, sparkling.walker.state);
}

#[test]
fn a_wrong_name_or_type_is_an_error_that_gives_the_name() {
    type Extra = fn(&mut walker::State, &mut Step<'_>);
    let mistakes: [(Extra, &str); 7] = [
        (|_, step| assert!(!step.button("jmup")), "button \"jmup\""),
        (|_, step| assert_eq!(step.axis("jump"), 0.0), "axis \"jump\""),
        (|_, step| assert_eq!(step.tweak::<i32>("sped"), 0), "tweak \"sped\""),
        (|_, step| assert!(!step.tweak::<bool>("speed")), "\"speed\" is not read as the type"),
        (|_, step| step.play("bang.wav"), "sound \"bang.wav\""),
        (|_, step| step.play(Cue::new("hum.wav").looped(Voice(0))), "a voice from 1"),
        (|_, step| assert!(step.samples(SampleRate(0)).is_empty()), "not 0 Hz"),
    ];
    let Fixture { mut session, mut walker, .. } = Fixture::new();
    for (mistake, reason) in mistakes {
        walker.extra = Some(mistake);
        let error = session.frame(&mut walker, TICK).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
    walker.extra = None;
    session.set_button("fly", true);
    assert!(session.frame(&mut walker, TICK).unwrap_err().to_string().contains("\"fly\""));
    assert!(session.frame(&mut walker, TICK).unwrap());
}

#[test]
fn a_voice_plays_one_sound_at_a_time_and_only_its_changes_are_heard() {
    let mut game = Fixture::new();
    game.walker.extra = Some(|state, step| {
        let voice = walker::HUM;
        step.change(SoundChange { voice, gain: 0.5, pan: 0.0, pitch: 1.0, glide: Millis(0) });
        match state.steps {
            3 => step.play(Cue::new("jump.wav").gain(0.5).voice(voice)),
            4.. => step.stop(voice, Millis(9)),
            _ => {}
        }
    });
    game.frames(6);
    use SoundEvent::{Change, Start, Stop};
    let heard = &game.walker.heard[..];
    assert!(matches!(heard, [Start(_), Change(_), Stop(_), Start(_), Stop(_)]), "{heard:?}");
}

#[test]
fn quitting_ends_the_loop_for_good() {
    let Fixture { mut session, mut walker, .. } = Fixture::new();
    walker.extra = Some(|_, step| step.quit());
    assert!(!session.frame(&mut walker, TICK).unwrap());
    assert!(!session.frame(&mut walker, TICK).unwrap());
    assert_eq!(walker.work, 1);
}

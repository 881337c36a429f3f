//! Watching inside the game.

use super::walker::{HUM, State};
use super::{Fixture, TICK};
use crate::*;
use proptest::prelude::*;

fn watching(frames: u64) -> (Fixture, Take) {
    let mut game = Fixture::new();
    let take = game.record("a.take", frames);
    game.session.watch(&mut game.walker, &take).unwrap();
    (game, take)
}

#[test]
fn a_take_plays_to_its_end_whatever_the_player_does_and_the_game_is_put_back() {
    let mut game = Fixture::new();
    game.frames(4);
    let take = game.record("a.take", 25);
    let at_the_end = game.walker.state;
    game.frames(3);
    let before_watching = game.walker.state;

    game.session.watch(&mut game.walker, &take).unwrap();
    game.session.set_axis("walk", -1.0);
    game.frames(30);
    assert!(game.session.playback().unwrap().is_over());
    assert_eq!(game.walker.state, at_the_end);
    game.session.stop_watching(&mut game.walker).unwrap();
    assert_eq!(game.walker.state, before_watching);
}

#[test]
fn pause_and_speed_set_the_pace_and_slow_motion_draws_between_steps() {
    let (mut game, _) = watching(40);
    game.session.playback().unwrap().set_speed(0.25);
    game.frames(7);
    assert_eq!((game.walker.state.steps, game.walker.blend), (1, 0.75));
    game.session.playback().unwrap().set_paused(true);
    game.frames(5);
    assert_eq!((game.walker.state.steps, game.walker.blend), (1, 0.75));

    let playback = game.session.playback().unwrap();
    playback.set_paused(false);
    playback.set_speed(f32::INFINITY);
    assert_eq!(playback.speed(), 100.0);
    game.frames(39);
    assert_eq!(game.walker.state.steps, 40);
}

#[test]
fn a_seek_costs_at_most_one_snapshot_interval() {
    let (mut game, _) = watching(1000);
    for (position, steps) in [(950, 50), (960, 10), (399, 99), (0, 0), (5000, 100)] {
        game.walker.work = 0;
        game.seek(position);
        assert_eq!((game.walker.state.steps, game.walker.work), (position.min(1000) as u32, steps));
    }
}

#[test]
fn a_seek_is_silent_and_then_the_loop_goes_on_from_the_new_place() {
    let (mut game, _) = watching(200);
    game.frames(1);
    game.walker.heard.clear();
    game.seek(123);
    game.frames(1);
    let [SoundEvent::Stop(stop), SoundEvent::Start(start)] = &game.walker.heard[..] else {
        panic!("{:?}", game.walker.heard)
    };
    assert_eq!((stop.voice, start.voice, start.offset), (HUM, HUM, Millis(12_300)));
}

#[test]
fn attract_mode_stops_at_a_button_a_push_or_the_end_but_not_at_drift() {
    let (mut game, take) = watching(10);
    type Touch = fn(&mut Session);
    let touches: [(Touch, u64); 4] = [
        (|session| session.set_axis("walk", 0.7), 9),
        (|session| session.set_button("duck", true), 1),
        (|session| session.set_axis("walk", -1.0), 1),
        (|_| {}, 9),
    ];
    for (touch, frames_left) in touches {
        game.session.watch(&mut game.walker, &take).unwrap().attract();
        game.frames(2);
        touch(&mut game.session);
        game.frames(frames_left - 1);
        assert!(game.session.playback().is_some());
        game.frames(1);
        assert!(game.session.playback().is_none());
    }
}

#[test]
fn changed_physics_is_a_desync_that_names_the_frame_and_the_value() {
    let (mut game, _) = watching(30);
    game.walker.extra = Some(|state, _| state.x += f32::from(state.steps == 14));
    let error = (0..30).find_map(|_| game.session.frame(&mut game.walker, TICK).err()).unwrap();
    let text = error.to_string();
    assert!(text.contains("frame 13") && text.contains("`x`"), "{text}");
    let Error::Desync(desync) = error else { panic!("{text}") };
    assert_eq!((desync.frame, &desync.aspects[..]), (Frame(13), &[Aspect::State][..]));
    let [Difference { name, recorded, now, .. }] = &desync.values[..] else { panic!("{text}") };
    assert_eq!((&**name, recorded, now), ("x", &Some(8.0_f32.into()), &Some(9.0_f32.into())));
    assert!(game.session.playback().is_none());
    assert_eq!(game.walker.state.steps, 30);
}

#[test]
fn quitting_before_the_takes_end_is_a_desync_of_the_exit() {
    let (mut game, _) = watching(30);
    game.walker.extra = Some(|_, step| step.quit());
    let error = game.session.frame(&mut game.walker, TICK).unwrap_err();
    assert!(error.to_string().ends_with("frame 0: the game quit before the take's end"), "{error}");
    assert!(matches!(error, Error::Desync(desync) if desync.aspects == [Aspect::Exit]));
}

#[test]
fn actions_and_the_games_own_samples_replay() {
    let mut game = Fixture::new();
    game.walker.extra = Some(|state, step| {
        for action in step.actions() {
            state.jumps += action.verb.len() as u32;
            step.marker(&action.verb);
        }
        let samples = step.samples(SampleRate(1005));
        samples.fill(state.x);
        state.luck = samples.len() as u32;
    });
    game.session.start_recording(&game.walker, game.path("a.take")).unwrap();
    game.session.send(Action { verb: "leap".into(), arguments: Vec::new() });
    game.frames(2);
    let take = game.saved("a.take");
    game.session.watch(&mut game.walker, &take).unwrap();
    // 100.5 samples a frame.
    for luck in [202, 200] {
        game.frames(1);
        assert_eq!((game.walker.state.jumps, game.walker.state.luck), (4, luck));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_seek_in_any_stretch_of_play_gives_the_state_that_was_played(
        inputs in prop::collection::vec((any::<bool>(), -1.0..1.0_f32, 0..250_u64), 1..300),
        begins in any::<prop::sample::Index>(),
        seeks in prop::collection::vec(any::<prop::sample::Index>(), 4),
    ) {
        let mut game = Fixture::new();
        let mut played = std::collections::BTreeMap::<u32, State>::new();
        for (index, &(jump, walk, millis)) in inputs.iter().enumerate() {
            let mut elapsed = std::time::Duration::from_millis(millis);
            if index == begins.index(inputs.len()) {
                game.session.start_recording(&game.walker, game.path("a.take")).unwrap();
                played.insert(game.walker.state.steps, game.walker.state);
                elapsed = TICK;
            }
            game.session.set_button("jump", jump);
            game.session.set_axis("walk", walk);
            game.session.frame(&mut game.walker, elapsed).unwrap();
            if game.session.is_recording() {
                played.insert(game.walker.state.steps, game.walker.state);
            }
        }
        let take = game.saved("a.take");
        let played: Vec<_> = played.into_values().collect();
        game.session.watch(&mut game.walker, &take).unwrap();
        for state in seeks.iter().map(|seek| seek.get(&played)) {
            game.seek((state.steps - played[0].steps).into());
            prop_assert_eq!(game.walker.state, *state);
        }
    }
}

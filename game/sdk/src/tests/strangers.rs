//! Takes that the game did not make.

use super::{Fixture, TICK, events_of, summary_of};
use crate::*;
use retake_format::{Ending, Exit, Header, Snapshot, TakeWriter};
use std::fs::{self, File};

/// All that a take holds, to be changed and written again.
struct Forgery {
    header: Header,
    events: Vec<(Frame, Event)>,
    ending: Ending,
}

fn forge(game: &mut Fixture, change: impl FnOnce(&mut Forgery)) -> Take {
    let take = game.record("real.take", 20);
    let mut forgery = Forgery {
        events: events_of(take.path()),
        header: summary_of(&take).header,
        ending: summary_of(&take).ending.unwrap(),
    };
    change(&mut forgery);
    let file = File::create(game.path("forged.take")).unwrap();
    let mut writer = TakeWriter::new(file, &forgery.header).unwrap();
    forgery.events.iter().for_each(|(frame, event)| writer.write(*frame, event).unwrap());
    writer.finish(&forgery.ending).unwrap();
    Take::open(game.path("forged.take")).unwrap()
}

fn start_of(forgery: &mut Forgery) -> &mut Vec<u8> {
    let (_, Event::Start(Snapshot { bytes })) = &mut forgery.events[0] else { panic!() };
    bytes
}

#[test]
fn a_take_that_the_game_cannot_show_is_refused_with_a_reason_and_changes_nothing() {
    type Change = fn(&mut Forgery);
    let forgeries: [(Change, &str); 7] = [
        (|it| it.header.game.name = "chess".into(), "another game, \"chess\""),
        (|it| it.header.game.version = "2".into(), "another version of the game, \"2\""),
        (|it| it.header.rate = Rate::new(1, 1000).unwrap(), "over a second long"),
        (|it| drop(it.events.remove(0)), "no saved state"),
        (|it| start_of(it).truncate(10), "it is too short"),
        (|it| start_of(it)[0] = 9, "this release of Retake did not save it"),
        (|it| start_of(it)[1..5].fill(0xff), "this release of Retake did not save it"),
    ];
    for (change, reason) in forgeries {
        let mut game = Fixture::new();
        let take = forge(&mut game, change);
        let before = game.walker.state;
        let error = game.session.watch(&mut game.walker, &take).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
        assert_eq!(game.walker.state, before);
        game.frames(1);
    }
}

#[test]
fn a_take_of_another_version_still_gives_its_ghost() {
    let mut game = Fixture::new();
    let take = forge(&mut game, |it| it.header.game.version = "0".into());
    assert_eq!(take.values().unwrap().get("x", Frame(5)), Some(&0.75_f32.into()));
}

#[test]
fn a_state_that_makes_the_game_panic_is_an_error_and_the_game_plays_on() {
    let mut game = Fixture::new();
    // The walker's own bytes begin with its steps.
    let take = forge(&mut game, |it| start_of(it)[9] = 200);
    game.walker.extra = Some(|state, _| assert!(state.steps < 100));
    game.session.watch(&mut game.walker, &take).unwrap();
    let error = game.session.frame(&mut game.walker, TICK).unwrap_err();
    assert!(matches!(error, Error::Panicked(Frame(0))), "{error}");
    game.frames(1);
    assert_eq!(game.walker.state.steps, 21);
}

#[test]
fn a_start_in_the_middle_of_a_take_restores_the_game_as_it_does_under_play() {
    let mut game = Fixture::new();
    let take = forge(&mut game, |it| {
        it.header.check_every = 0;
        let place = it.events.partition_point(|(frame, _)| *frame < Frame(15));
        it.events.insert(place, (Frame(15), it.events[0].1.clone()));
    });
    game.session.watch(&mut game.walker, &take).unwrap();
    game.frames(20);
    assert_eq!(game.walker.state.steps, 5);
}

#[test]
fn the_frame_in_which_a_game_crashed_is_not_shown() {
    let mut game = Fixture::new();
    let take = forge(&mut game, |it| it.ending.exit = Exit::Signal(11));
    game.session.watch(&mut game.walker, &take).unwrap();
    game.frames(25);
    assert_eq!(game.walker.state.steps, 19);
}

#[test]
fn input_that_the_game_could_not_have_had_does_not_reach_it() {
    let mut game = Fixture::new();
    let take = forge(&mut game, |it| {
        let values = [Value::F32(f32::NAN), Value::F64(1e300), "fast".into(), true.into()];
        let tweaks = values.map(|value| Event::Tweak(NamedValue::new("speed", value)));
        let button = Event::Button(retake_format::Button { name: "cheat".into(), down: true });
        it.events.splice(1..1, tweaks.into_iter().chain([button]).map(|event| (Frame(0), event)));
    });
    let at_the_end = game.walker.state;
    game.session.watch(&mut game.walker, &take).unwrap();
    game.frames(20);
    assert_eq!(game.walker.state, at_the_end);
}

#[test]
fn a_seek_through_a_take_of_years_leaves_the_game_its_frames() {
    let mut game = Fixture::new();
    let take = forge(&mut game, |it| (it.header.check_every, it.ending.frames) = (0, Frame::MAX));
    game.session.watch(&mut game.walker, &take).unwrap().seek(Frame::MAX);
    game.frames(2);
    assert!(game.session.playback().unwrap().is_seeking());
}

#[test]
fn a_small_file_that_unpacks_past_the_limit_is_refused() {
    let mut game = Fixture::new();
    let take = forge(&mut game, |it| {
        let name = Name::from("x".repeat(1 << 20));
        let marker = (Frame(0), Event::Marker(retake_format::Marker { name }));
        it.events.splice(1..1, vec![marker; 17]);
    });
    let error = game.session.watch(&mut game.walker, &take).unwrap_err();
    assert!(error.to_string().contains("over 16 MiB"), "{error}");
}

#[test]
fn a_take_with_any_byte_flipped_is_refused_and_one_cut_anywhere_never_crashes() {
    let mut game = Fixture::new();
    let whole = fs::read(game.record("real.take", 20).path()).unwrap();
    let mut watch = |bytes: &[u8]| {
        fs::write(game.path("bad.take"), bytes).unwrap();
        let take = Take::open(game.path("bad.take"))?;
        game.session.watch(&mut game.walker, &take)?;
        game.frames(21);
        Ok::<_, Error>(take.is_complete())
    };
    assert!(watch(&whole).unwrap());
    for place in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[place] ^= 0x10;
        assert!(matches!(watch(&flipped), Err(Error::Unreadable(_))), "flipped at {place}");
        assert!(matches!(watch(&whole[..place]), Ok(false) | Err(Error::Unreadable(_))), "{place}");
    }
}

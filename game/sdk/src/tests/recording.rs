//! Recording and listing inside the game.

use super::{Fixture, TICK, events_of, summary_of, walker};
use crate::*;
use std::time::{Duration, Instant};
use std::{fs, thread};

#[test]
fn a_take_is_listed_with_its_statistics_and_names_nothing_of_its_player() {
    let mut game = Fixture::new();
    game.record("replays/b.take", 20);
    game.record("replays/A é.TAKE", 7);
    fs::write(game.path("replays/notes.txt"), "x").unwrap();
    fs::write(game.path("replays/junk.take"), "x").unwrap();
    fs::create_dir(game.path("replays/folder.take")).unwrap();

    let takes = Take::list(game.path("replays")).unwrap();
    let listed: Vec<_> = takes.iter().map(|it| (it.frames(), it.statistic("jumps"))).collect();
    assert_eq!(listed, [(Frame(7), Some(&4.into())), (Frame(20), Some(&3.into()))]);
    assert_eq!((takes[0].game(), takes[0].version()), ("walker", "1"));
    assert!(takes[0].is_complete() && summary_of(&takes[0]).header.game.command.is_empty());
    assert_eq!(fs::read_dir(game.path("replays")).unwrap().count(), 5);
    assert!(Take::list(game.path("nowhere")).unwrap().is_empty());
}

#[test]
fn a_step_can_end_the_take_in_the_middle_of_a_frame() {
    let mut game = Fixture::new();
    game.walker.extra = Some(|state, step| {
        if state.steps == 3 {
            step.stop_recording_here();
        }
    });
    game.session.start_recording(&game.walker, game.path("a.take")).unwrap();
    for _ in 0..2 {
        game.session.frame(&mut game.walker, TICK * 2).unwrap();
    }
    assert!(!game.session.is_recording());
    assert_eq!(game.saved("a.take").frames(), Frame(3));
}

#[test]
fn a_take_that_begins_in_the_middle_of_play_has_the_held_button_and_the_running_loop() {
    let mut game = Fixture::new();
    game.session.set_button("jump", true);
    game.frames(15);
    let take = game.record("a.take", 1);
    let events = events_of(take.path());
    let starts: Vec<_> = events
        .iter()
        .filter_map(|(_, event)| match event {
            Event::SoundStart(start) => Some((&*start.name, start.offset, start.plays)),
            _ => None,
        })
        .collect();
    // No second jump: the button was down before.
    assert_eq!(starts, [("hum.wav", Millis(1500), 0)]);
    assert!(matches!(events[..2], [(_, Event::Start(_)), (Frame(0), Event::Button(_))]));
    assert_eq!(game.walker.heard.len(), 2);
}

#[test]
fn logged_values_are_read_with_no_game() {
    let values = Fixture::new().record("a.take", 9).values().unwrap();
    // Three frames each at speeds 0, 0.25 and 0.5.
    assert_eq!(values.changes("x").len(), 7);
    for (frame, x) in [(0, 0.0_f32), (2, 0.0), (5, 0.75), (8, 2.25), (99, 2.25)] {
        assert_eq!(values.get("x", Frame(frame)), Some(&x.into()));
    }
    assert_eq!(values.get("y", Frame(0)), None);
}

#[test]
fn frames_reach_the_disk_while_the_game_does_nothing_more() {
    let mut game = Fixture::new();
    game.session.start_recording(&game.walker, game.path("a.take")).unwrap();
    game.frames(30);
    let began = Instant::now();
    while !Take::open(game.path("a.take")).is_ok_and(|take| take.frames() == Frame(29)) {
        assert!(began.elapsed().as_secs() < 120);
        thread::sleep(Duration::from_millis(20));
    }
    let take = Take::open(game.path("a.take")).unwrap();
    assert!(!take.is_complete());

    let mut viewer = Fixture::new();
    viewer.session.watch(&mut viewer.walker, &take).unwrap();
    viewer.frames(40);
    assert_eq!(viewer.walker.state.steps, 29);
}

#[test]
fn dropping_the_session_saves_the_take_and_a_panic_leaves_it_cut_short() {
    let folder = tempfile::tempdir().unwrap();
    for (name, panics) in [("calm.take", false), ("panic.take", true)] {
        let path = folder.path().join(name);
        let outcome = std::panic::catch_unwind(|| {
            let mut game = Fixture::new();
            game.session.start_recording(&game.walker, &path).unwrap();
            game.frames(5);
            assert!(!panics);
        });
        let take = Take::open(&path).unwrap();
        assert_eq!(take.is_complete(), outcome.is_ok());
        assert_eq!(take.frames(), Frame(if panics { 4 } else { 5 }));
    }
}

#[test]
fn a_file_is_never_replaced_and_a_take_of_no_frames_leaves_none() {
    let mut game = Fixture::new();
    fs::write(game.path("old.take"), "old").unwrap();
    let error = game.session.start_recording(&game.walker, game.path("old.take")).unwrap_err();
    assert!(error.to_string().contains("old.take"), "{error}");
    assert_eq!(fs::read(game.path("old.take")).unwrap(), b"old");

    game.session.start_recording(&game.walker, game.path("empty.take")).unwrap();
    game.session.stop_recording();
    game.session.wait_until_saved().unwrap();
    assert!(!game.path("empty.take").exists());
}

#[test]
fn a_game_that_cannot_save_is_told_so() {
    struct Forgetful;
    impl Game for Forgetful {
        fn step(&mut self, _: &mut Step<'_>) {}
        fn draw(&mut self, _: &mut Shot<'_>) {}
    }
    let mut session = Session::join(walker::setup()).unwrap();
    let error = session.start_recording(&Forgetful, "never.take").unwrap_err();
    assert!(error.to_string().contains("save and restore"), "{error}");
}

/// `docs/determinism.md` specifies them.
#[test]
fn the_bytes_of_a_snapshot_hold_still() {
    let mut game = Fixture::new();
    game.session.set_button("duck", true);
    game.frames(2);
    let events = events_of(game.record("a.take", 1).path());
    let (_, Event::Start(snapshot)) = &events[0] else { panic!() };
    let hash = retake_format::content_hash(include_bytes!("../../Cargo.toml")).0.to_le_bytes();
    let ours: [&[u8]; 8] = [
        b"\x01\x01\0\0\0\x04\0\0\0duck",
        b"\x01\0\0\0\x07\0\0\0hum.wav",
        &hash,
        b"\x05\0\0\0music\x01\0\0\0",
        b"\0\0\x80\x3f\0\0\0\0\0\0\x80\x3f",
        b"\0\0\0\0\xc8\0\0\0\0\0\0\0",
        // The walker's steps and jumps.
        b"\x02\0\0\0",
        b"\0\0\0\0",
    ];
    assert_eq!(snapshot.bytes[..snapshot.bytes.len() - 8], ours.concat());
}

//! The game's side of the protocol, against a host that the test plays.

use super::walker::{self, Walker};
use super::{TICK, rate};
use crate::*;
use retake_format::{Axis, Button, HookRules};
use retake_wire::{Folder, Listener, Order, PictureSlots, Report, Settings};
use retake_wire::{read_message, write_message};
use std::collections::VecDeque;
use std::io::{BufReader, Write};
use std::thread;

/// What a host got.
#[derive(Default)]
pub struct Transcript {
    reports: Vec<Report>,
    /// The size and first pixel of each picture.
    pictures: Vec<(Size, [u8; 3])>,
}

pub fn settings() -> Settings {
    Settings {
        rate: rate(),
        seed: 5,
        live: false,
        recording: false,
        rules: HookRules::default(),
        first_draw: None,
        size: None,
        options: Vec::new(),
        profile: false,
    }
}

/// Sends all the orders at once and a stop, and listens until the game has gone.
pub fn host(settings: &Settings, orders: &[Order], game: impl FnOnce(Session)) -> Transcript {
    let place = tempfile::tempdir().unwrap();
    let folder = Folder(place.path().into());
    folder.write_settings(settings).unwrap();
    let listener = Listener::bind(folder.socket()).unwrap();
    let session = Session::join_in(Some(folder.clone()), walker::setup()).unwrap();
    let mut bytes = Vec::new();
    orders.iter().chain([&Order::Stop]).for_each(|order| write_message(order, &mut bytes));

    let host = thread::spawn(move || {
        let mut stream = BufReader::new(listener.accept().unwrap().0);
        let (mut slots, mut transcript) = (PictureSlots::new(folder), Transcript::default());
        stream.get_mut().write_all(&bytes).unwrap();
        while let Some(report) = read_message(&mut stream, &mut Vec::new()).unwrap() {
            if let Report::Picture(layout) = report {
                let pixel = *slots.next(&layout).unwrap().first_chunk().unwrap();
                transcript.pictures.push((layout.size, pixel));
                bytes.clear();
                write_message(&Order::Release, &mut bytes);
                // After its last picture the game may be gone.
                let _ = stream.get_mut().write_all(&bytes);
            }
            transcript.reports.push(report);
        }
        transcript
    });
    game(session);
    host.join().unwrap()
}

fn play(mut session: Session, game: &mut dyn Game) -> Result<()> {
    while session.frame(game, TICK * 3)? {
        session.set_axis("walk", -1.0);
    }
    Ok(())
}

fn push(name: &str) -> Order {
    Order::Input(match name {
        "walk" => Event::Axis(Axis { name: name.into(), value: Axis::FULL }),
        _ => Event::Button(Button { name: name.into(), down: true }),
    })
}

#[test]
fn the_host_sets_the_step_the_input_and_the_tweaks_and_real_input_changes_nothing() {
    let faster = Order::Input(Event::Tweak(NamedValue::new("speed", 30)));
    let orders = [push("walk"), Order::Step, Order::Step, faster, Order::Step];
    let mut walker = Walker::default();
    let got = host(&settings(), &orders, |session| {
        assert_eq!((session.seed(), session.is_live(), session.is_hosted()), (5, false, true));
        play(session, &mut walker).unwrap();
    });
    assert_eq!(walker.state.x, 5.0);
    assert!(walker.heard.is_empty());
    let Report::Hello(hello) = &got.reports[0] else { panic!() };
    assert!(hello.snapshots && hello.tweaks == [NamedValue::new("speed", 10.0_f32)]);
    assert!(got.reports.contains(&Report::Event(Event::State(NamedValue::new("x", 5.0_f32)))));
    assert_eq!(got.reports.last(), Some(&Report::End));
}

#[test]
fn live_input_is_reported_before_its_step_begins() {
    let settings = Settings { live: true, rate: Rate::new(1000, 1).unwrap(), ..settings() };
    let got = host(&settings, &[Order::Step], |mut session| {
        session.set_button("jump", true);
        play(session, &mut Walker::default()).unwrap();
    });
    let Order::Input(press) = push("jump") else { panic!() };
    assert_eq!(got.reports[1..3], [Report::Event(press), Report::Begin]);
}

#[test]
fn the_host_says_what_to_draw_and_no_event_repeats() {
    let size = Size::new(3, 2);
    let options = vec![NamedValue::new("Paint", 9)];
    let settings = Settings { size: Some(size), options, profile: true, ..settings() };
    let draws = [0.0, 0.25, 1.0].map(Order::Draw);
    let orders = [&[Order::Step, push("jump")][..], &draws, &[Order::Step]].concat();
    let got = host(&settings, &orders, |session| play(session, &mut Walker::default()).unwrap());
    assert_eq!(got.pictures, [[2, 0, 9], [2, 25, 9], [2, 100, 9]].map(|pixel| (size, pixel)));
    let count = |is: fn(&Report) -> bool| got.reports.iter().filter(|it| is(it)).count();
    assert_eq!(count(|it| matches!(it, Report::Event(Event::SoundStart(_)))), 2);
    assert_eq!(count(|it| matches!(it, Report::Profile(_))), 3);
}

#[test]
fn a_restored_snapshot_goes_on_as_the_game_did_with_a_button_held_across_it() {
    let mut straight = Walker::default();
    let orders = [push("jump"), Order::Step, Order::Save, Order::Step];
    let got = host(&settings(), &orders, |session| play(session, &mut straight).unwrap());
    let snapshot = got.reports.into_iter().find_map(|report| match report {
        Report::Event(Event::Snapshot(snapshot)) => Some(snapshot),
        _ => None,
    });
    let mut sought = Walker::default();
    let orders = [Order::Restore(Frame(1), snapshot.unwrap()), push("jump"), Order::Step];
    host(&settings(), &orders, |session| play(session, &mut sought).unwrap());
    assert_eq!((sought.state, sought.work), (straight.state, 1));
}

#[test]
fn slow_drawing_skips_draws_and_never_steps() {
    struct Slow([u32; 2]);
    impl Game for Slow {
        fn step(&mut self, _: &mut Step<'_>) {
            self.0[0] += 1;
        }
        fn draw(&mut self, _: &mut Shot<'_>) {
            self.0[1] += 1;
            thread::sleep(TICK / 4);
        }
    }
    let settings = Settings { live: true, rate: Rate::new(1000, 1).unwrap(), ..settings() };
    let mut game = Slow([0; 2]);
    host(&settings, &vec![Order::Step; 100], |session| play(session, &mut game).unwrap());
    assert!(matches!(game.0, [100, 1..50]), "{:?}", game.0);
}

#[test]
fn a_picture_that_its_bytes_do_not_hold_is_an_error() {
    struct Short;
    impl Game for Short {
        fn step(&mut self, _: &mut Step<'_>) {}
        fn draw(&mut self, shot: &mut Shot<'_>) {
            shot.submit(Picture::new(&[0; 7], Size::new(1, 2), Channels::Rgba));
        }
    }
    host(&settings(), &[Order::Draw(1.0), Order::Step], |session| {
        let error = play(session, &mut Short).unwrap_err().to_string();
        assert!(error.starts_with("7 bytes in rows of 4 are not a picture of 1x2"), "{error}");
    });
}

#[test]
fn a_picture_is_drawn_in_place_only_if_it_is_wanted_and_has_a_size() {
    struct InPlace(Size, Vec<usize>);
    impl Game for InPlace {
        fn step(&mut self, _: &mut Step<'_>) {}
        fn draw(&mut self, shot: &mut Shot<'_>) {
            for _ in 0..2 {
                shot.submit_in_place(self.0, |pixels| self.1.push(pixels.len()));
            }
        }
    }
    for (width, is_ok, lengths) in [(3, true, vec![24]), (0, false, vec![])] {
        let mut game = InPlace(Size::new(width, 2), Vec::new());
        host(&settings(), &[Order::Draw(1.0), Order::Step], |session| {
            assert_eq!(play(session, &mut game).is_ok(), is_ok);
        });
        assert_eq!(game.1, lengths);
    }
}

/// Submits each picture two draws late.
struct Gpu {
    drawn: u8,
    on_their_way: VecDeque<u8>,
    flushes: bool,
}

impl Gpu {
    fn submit_all_but(&mut self, late: usize, shot: &mut Shot<'_>) {
        for grey in self.on_their_way.drain(..self.on_their_way.len().saturating_sub(late)) {
            shot.submit(Picture::new(&[grey; 4], Size::new(1, 1), Channels::Bgra));
        }
    }
}

impl Game for Gpu {
    fn step(&mut self, _: &mut Step<'_>) {}

    fn draw(&mut self, shot: &mut Shot<'_>) {
        self.on_their_way.push_back(self.drawn);
        self.drawn += 1;
        self.submit_all_but(2, shot);
    }

    fn flush(&mut self, shot: &mut Shot<'_>) {
        self.submit_all_but(if self.flushes { 0 } else { 2 }, shot);
    }
}

#[test]
fn late_pictures_arrive_in_order_and_missing_ones_are_an_error() {
    let orders = vec![[Order::Draw(1.0), Order::Step]; 6].concat();
    let mut gpu = Gpu { drawn: 0, on_their_way: VecDeque::new(), flushes: true };
    let got = host(&settings(), &orders, |session| play(session, &mut gpu).unwrap());
    assert!(got.pictures.iter().map(|(_, pixel)| pixel[0]).eq(0..6));

    gpu.flushes = false;
    host(&settings(), &orders, |session| {
        let error = play(session, &mut gpu).unwrap_err().to_string();
        assert!(error.contains("owes 2 pictures"), "{error}");
    });
}

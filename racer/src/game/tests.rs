use super::*;
use crate::draw::camera::Camera;
use crate::race::track::TrackId;
use draw_options::DrawOptions;
use retake_sdk::{Channels, Picture, Session, Size, Take};
use retake_testkit::{Property, Trial};
use std::time::Duration;

fn racer(seed: u64) -> Racer {
    let choices = race::Choices { track: TrackId::Canyon, laps: 1, rivals: 5, ai: false };
    let options = DrawOptions { camera: Camera::Director, hud: true, percent: None };
    Racer::new(Race::new(choices, seed as u32), Screen::new(options, None, Size::new(32, 18)))
}

/// A race whose start is six steps away.
fn under_way(seed: u64) -> Racer {
    let mut racer = racer(seed);
    racer.state.intro = None;
    racer.state.race.clock = -0.1;
    racer
}

#[test]
fn any_input_repeats_and_neither_drawing_nor_a_snapshot_changes_it() {
    let trial = Trial::new(setup(&audio::files()), under_way);
    trial.frames(150).cases(4).run().unwrap();
}

#[test]
fn a_damaged_snapshot_is_refused_or_harmless() {
    let (mut racer, mut saved) = (racer(0), Vec::new());
    racer.start_backdrop(racer.race().choices, 0);
    racer.screen.has_window = true;
    racer.save(&mut saved);
    let mut session = Session::join(setup(&audio::files())).unwrap();
    let mut refused = 0;
    for (at, byte) in (0..saved.len()).flat_map(|at| [(at, 0x7f), (at, 0xff)]) {
        let mut damaged = saved.clone();
        damaged[at] = byte;
        match racer.restore(&damaged) {
            Ok(()) => assert!(session.frame(&mut racer, Duration::from_millis(17)).unwrap()),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 50, "{refused}");
}

#[test]
fn a_ghost_drives_the_lap_that_was_recorded_and_is_seen() {
    let (folder, mut racer) = (tempfile::tempdir().unwrap(), racer(0));
    let mut session = Session::join(setup(&audio::files())).unwrap();
    session.start_recording(&racer, folder.path().join("lap.take")).unwrap();
    let mut lap = Vec::new();
    while session.is_recording() {
        session.frame(&mut racer, Duration::from_millis(170)).unwrap();
        lap.extend(Some(*racer.race()).filter(|race| race.clock > 0.2 && race.finish.is_none()));
    }
    session.wait_until_saved().unwrap();

    let ghost = ghost::Ghost::read(&Take::open(folder.path().join("lap.take")).unwrap()).unwrap();
    assert!(lap.len() > 150);
    for race in &lap {
        let (ghost, car) = (ghost.at(race).unwrap(), race.player());
        assert!((ghost.distance - car.distance).abs() < 0.5, "{ghost:?} {car:?}");
        assert!((ghost.offset - car.offset).abs() < 0.5, "{ghost:?} {car:?}");
    }

    // On a lap that is a little slower, it is just ahead.
    lap[60].lap_began -= 0.1;
    racer.start(lap[60]);
    (racer.state.intro, racer.screen.has_window) = (None, true);
    racer.screen.options = DrawOptions { camera: Camera::Bumper, hud: false, percent: None };
    let [without, with] = [None, Some(ghost)].map(|ghost| {
        racer.screen.ghost = ghost;
        let mut paused = Session::join(session.setup().clone()).unwrap();
        paused.frame(&mut racer, Duration::ZERO).unwrap();
        racer.screen.picture().0.iter().map(|&level| u32::from(level)).sum::<u32>()
    });
    assert!(with > without + 500, "{with} {without}");
}

/// The racer with a planted bug: drawing it hands the wheel to the AI.
struct Meddling(Racer);

impl Game for Meddling {
    fn step(&mut self, step: &mut Step) {
        self.0.step(step);
    }

    fn draw(&mut self, shot: &mut Shot) {
        self.0.state.race.choices.ai = true;
        shot.submit(Picture::new(&[0; 3], Size::new(1, 1), Channels::Rgb));
    }
}

#[test]
fn a_planted_bug_is_caught_shrunk_to_one_press_and_saved() {
    let folder = tempfile::tempdir().unwrap();
    let trial = Trial::new(setup(&audio::files()), |seed| Meddling(under_way(seed)));
    let failure = trial.frames(60).save_failures_in(folder.path()).run().unwrap_err();
    assert_eq!(failure.property(), Property::Drawing);
    assert!((1..=2).contains(&failure.case().inputs().len()), "{failure}");
    assert_eq!(Take::list(folder.path()).unwrap().len(), 1);
}

//! The kit on a small game, sound and with each kind of bug planted in it.

use retake_sdk::{Channels, Game, Picture, Session, Setup, Shot, Size, Step, Take};
use retake_testkit::{Failure, Property, Trial};
use std::error::Error;
use std::path::Path;
use std::sync::atomic::{AtomicI32, Ordering};
use std::time::Duration;

#[derive(Clone, Copy, PartialEq)]
enum Bug {
    None,
    /// Firing with the shield up.
    Panic,
    /// Each shot takes its number from a counter that all games share.
    Global,
    /// Drawing the muzzle's flash cools the gun.
    DrawCools,
    /// The heat is not in a snapshot.
    UnsavedHeat,
}

struct Turret {
    bug: Bug,
    aim: i32,
    heat: i32,
}

impl Game for Turret {
    fn step(&mut self, step: &mut Step) {
        static SHOTS: AtomicI32 = AtomicI32::new(0);
        self.aim += (step.axis("turn") * 8.0) as i32;
        if step.pressed("fire") {
            assert!(self.bug != Bug::Panic || !step.button("shield"), "fired into the shield");
            self.heat += 10 + step.random().below(5) as i32;
            if self.bug == Bug::Global {
                self.aim += SHOTS.fetch_add(1, Ordering::Relaxed);
            }
        }
        step.state("aim", self.aim);
        step.state("heat", self.heat);
    }

    fn draw(&mut self, shot: &mut Shot) {
        if self.bug == Bug::DrawCools && self.heat > 0 {
            self.heat -= 1;
        }
        shot.submit(Picture::new(&[0; 3], Size::new(1, 1), Channels::Rgb));
    }

    fn save(&self, out: &mut Vec<u8>) {
        let heat = if self.bug == Bug::UnsavedHeat { 0 } else { self.heat };
        out.extend([self.aim, heat].map(i32::to_le_bytes).as_flattened());
    }

    fn restore(&mut self, saved: &[u8]) -> Result<(), Box<dyn Error>> {
        let (&[aim, heat], []) = saved.as_chunks() else { return Err("not a turret".into()) };
        (self.aim, self.heat) = (i32::from_le_bytes(aim), i32::from_le_bytes(heat));
        Ok(())
    }
}

fn setup() -> Setup {
    Setup::new("turret", "1").buttons(["fire", "shield"]).axes(["turn"])
}

fn trial(bug: Bug, folder: &Path) -> Result<(), Failure> {
    let trial = Trial::new(setup(), |_| Turret { bug, aim: 0, heat: 0 });
    trial.frames(60).cases(8).save_failures_in(folder).run()
}

#[test]
fn a_sound_game_passes_and_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    trial(Bug::None, folder.path()).unwrap();
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn each_planted_bug_is_caught_named_and_shrunk() {
    for (bug, property, presses, words) in [
        (Bug::Panic, Property::Runs, 2, "panicked at frame 0: fired into the shield"),
        (Bug::Global, Property::Repeats, 1, "at frame 0: the state diverged, `aim`"),
        (Bug::DrawCools, Property::Drawing, 1, "at frame 1: the state diverged, `heat`"),
        (Bug::UnsavedHeat, Property::Snapshots, 1, "`heat` was recorded as 1"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let failure = trial(bug, folder.path()).unwrap_err();
        assert_eq!(failure.property(), property, "{failure}");
        assert!(failure.to_string().contains(words), "{failure}");
        let inputs = failure.case().inputs().iter();
        assert_eq!(inputs.filter(|(_, it)| it.release().is_some()).count(), presses, "{failure}");
        assert!(Take::open(failure.take_path().unwrap()).unwrap().frames().0 <= 2, "{failure}");
    }
}

#[test]
fn the_saved_take_shows_the_bug_again() {
    let folder = tempfile::tempdir().unwrap();
    let take = Take::open(trial(Bug::DrawCools, folder.path()).unwrap_err().take_path().unwrap());
    let take = take.unwrap();
    for (bug, desyncs) in [(Bug::DrawCools, true), (Bug::None, false)] {
        let (mut session, mut game) =
            (Session::join(setup()).unwrap(), Turret { bug, aim: 0, heat: 0 });
        session.watch(&mut game, &take).unwrap();
        let failed = (0..3).any(|_| session.frame(&mut game, Duration::from_millis(17)).is_err());
        assert_eq!(failed, desyncs);
    }
}

#[test]
fn a_game_that_names_no_state_cannot_pass() {
    struct Mute;
    impl Game for Mute {
        fn step(&mut self, _: &mut Step) {}
        fn draw(&mut self, _: &mut Shot) {}
    }
    let folder = tempfile::tempdir().unwrap();
    let trial = Trial::new(Setup::new("mute", "1"), |_| Mute).save_failures_in(folder.path());
    assert!(trial.run().unwrap_err().to_string().contains("names no state"));
}

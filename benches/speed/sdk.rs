//! What recording costs the game's thread, in a frame as busy as a racing game's.

use crate::bench::{Bench, Target};
use retake_sdk::{Cue, Game, Millis, Session, Setup, Shot, SoundChange, Step, Voice};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

const FRAMES: u32 = 600;
const STEP: Duration = Duration::from_nanos(16_666_667);
const ANY_FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml");
const VALUES: usize = 40;

/// Does nothing but report.
struct Busy {
    names: Vec<String>,
    steps: u32,
}

impl Game for Busy {
    fn step(&mut self, step: &mut Step) {
        self.steps += 1;
        let value = step.random().unit() * step.tweak::<f32>("grip") + step.axis("steer");
        self.names.iter().for_each(|name| step.state(name, value));
        self.names[..3].iter().for_each(|name| step.log(name, value));
        step.statistic("steps", self.steps);
        if step.pressed("horn") {
            step.play(Cue::new("horn.wav").looped(Voice(1)));
        }
        let (voice, glide) = (Voice(1), Millis(0));
        step.change(SoundChange { voice, gain: 1.0, pan: 0.0, pitch: 1.0 + value.abs(), glide });
    }

    fn draw(&mut self, _: &mut Shot) {}

    fn save(&self, out: &mut Vec<u8>) {
        out.extend([self.steps as u8; 4096]);
    }
}

pub fn run(bench: &Bench) {
    let setup = Setup::new("busy", "1").buttons(["horn"]).axes(["steer"]).tweak("grip", 0.5);
    let mut session = Session::join(setup.sound_file("horn.wav", ANY_FILE).unwrap()).unwrap();
    let names = (0..VALUES).map(|index| format!("car{}.value{}", index / 8, index % 8)).collect();
    let mut game = Busy { names, steps: 0 };
    if session.is_hosted() {
        // This is the copy that `rec` runs, below.
        let is_live = session.is_live();
        return fs::write("micros", play(&mut session, &mut game, is_live).to_string()).unwrap();
    }

    let unrecorded = play(&mut session, &mut game, true);
    bench.report("a frame of 40 values at 60 fps, not recorded", unrecorded, "µs", Target::None);
    let me = env::current_exe().unwrap();
    for (paced, pace, flag) in [(false, "back to back", "--headless"), (true, "at 60 fps", "")] {
        session.start_recording(&game, bench.path(&format!("{paced}.take"))).unwrap();
        let own = play(&mut session, &mut game, paced);
        session.stop_recording();
        bench.report(&format!("recorded by the game, {pace}"), own, "µs", Target::AtMost(20.0));

        bench.sh(&format!("rec -o rec.take {flag} -- '{}' sdk 2>/dev/null", me.display()));
        let hosted = fs::read_to_string(bench.path("micros")).unwrap().parse().unwrap();
        bench.report(&format!("under rec, {pace}"), hosted, "µs", Target::AtMost(20.0));
        if paced {
            bench.report(
                "  of which recording adds",
                hosted - unrecorded,
                "µs",
                Target::AtMost(20.0),
            );
        }
    }
}

/// The mean microseconds of this thread's CPU time in a frame, the game's own step included.
/// Sleeping between frames leaves the caches as cold as a real game does.
fn play(session: &mut Session, game: &mut Busy, paced: bool) -> f64 {
    let (mut spent, mut start) = (Duration::ZERO, None);
    for frame in 0..=FRAMES {
        let steer = (frame as f32 / 20.0).sin();
        // The first reading warms the clock's own code.
        let [_, began] = [cpu_time(), cpu_time()];
        session.set_button("horn", frame % 30 < 5);
        session.set_axis("steer", steer);
        session.frame(game, STEP).unwrap();
        // The first frame meets every name, and under `rec` it connects.
        spent += (cpu_time() - began) * u32::from(frame > 0);
        if paced {
            let due = *start.get_or_insert_with(Instant::now) + STEP * (frame + 1);
            thread::sleep(due.saturating_duration_since(Instant::now()));
        }
    }
    spent.as_secs_f64() * 1e6 / f64::from(FRAMES)
}

#[allow(unsafe_code)]
fn cpu_time() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a live local.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &raw mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

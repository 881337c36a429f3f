//! The racer as the SDK sees it: a step, a picture and a snapshot.

pub mod draw_options;
pub mod ghost;
mod intro;
mod screen;
mod tweaks;

use crate::audio;
use crate::draw::particles::Particles;
use crate::race::car::Controls;
use crate::race::{self, Incident, MAX_CARS, Race};
use bincode::Options;
use intro::Intro;
use retake_sdk::{Game, Millis, Setup, Shot, SoundEvent, Step};
use retake_window::Speaker;
pub use screen::Screen;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

pub const NAME: &str = "Retake Racer";
/// Changes whenever old takes would no longer replay.
pub const VERSION: &str = "1";
/// How long the game goes on after the finish. In the last second its sound fades.
const COOL_DOWN_SECONDS: f64 = 4.0;
/// The engines and the ghost glide from one logged value to the next, which keeps a take small.
const SECONDS_BETWEEN_LOGS: f32 = 0.1;

pub struct Racer {
    state: State,
    /// The race before the last step, and how long that step was.
    before: (Race, f32),
    incidents: Vec<Incident>,
    pub screen: Screen,
    pub speaker: Option<Speaker>,
    /// Whether the end of the race is the end of the game, not only of its take.
    pub quits: bool,
}

/// What a snapshot holds.
#[derive(Serialize, Deserialize)]
struct State {
    steps: u32,
    intro: Option<Intro>,
    race: Race,
    particles: Particles,
}

/// All that the racer reads and plays, given the files of its sounds.
pub fn setup(sounds: &[(&str, Arc<[u8]>)]) -> Setup {
    let setup = Setup::new(NAME, VERSION)
        .buttons(["throttle", "brake", "boost", "skip"])
        .axes(["steer"])
        .options(draw_options::OPTIONS)
        .fixed_step();
    sounds
        .iter()
        .fold(tweaks::declare(setup), |setup, (name, file)| setup.sound(name, file.clone()))
}

impl Racer {
    pub fn new(race: Race, screen: Screen) -> Self {
        Self {
            state: State::opening(race),
            before: (race, 0.0),
            incidents: Vec::with_capacity(MAX_CARS * MAX_CARS),
            screen,
            speaker: None,
            quits: false,
        }
    }

    pub fn race(&self) -> &Race {
        &self.state.race
    }

    /// Leaves this race for another.
    pub fn start(&mut self, race: Race) {
        (self.state, self.before) = (State::opening(race), (race, 0.0));
    }

    /// Leaves this race for an endless one that is under way, to show behind the menus.
    pub fn start_backdrop(&mut self, choices: race::Choices, seed: u32) {
        let mut race = Race::new(race::Choices { ai: true, laps: race::MAX_LAPS, ..choices }, seed);
        race.step(Controls::default(), &race::car::Handling::STOCK, 4.0, &mut self.incidents);
        self.start(race);
        self.state.intro = None;
    }

    /// Names what a replay is checked by, and what a list of takes shows.
    fn report(&self, step: &mut Step) {
        let (race, player) = (self.race(), self.race().player());
        step.state("track", race.choices.track.name());
        step.state("distance", player.distance);
        step.state("offset", player.offset);
        step.state("speed", player.speed);
        let mut field = [[[0; 4]; 5]; MAX_CARS];
        for (bytes, car) in field.iter_mut().zip(race.cars()) {
            *bytes =
                [car.distance, car.offset, car.speed, car.course, car.charge].map(f32::to_le_bytes);
        }
        step.state_bytes("cars", field.as_flattened().as_flattened());

        step.statistic("track", race.choices.track.name());
        step.statistic("laps", race.laps_done);
        let milliseconds = |seconds: f64| (seconds * 1000.0).round() / 1000.0;
        if let Some(best) = race.best_lap {
            step.statistic("best_lap", milliseconds(best));
        }
        if let Some(finish) = race.finish {
            step.statistic("place", finish.place);
            step.statistic("time", milliseconds(finish.seconds));
        }
        for incident in &self.incidents {
            match incident {
                Incident::Go => step.marker("go"),
                Incident::Lap => step.marker(&format!("lap{}", race.laps_done + 1)),
                Incident::Finish => step.marker("finish"),
                _ => {}
            }
        }
    }

    /// Whether the race is run, and the moments after it too.
    pub fn is_over(&self) -> bool {
        self.race().seconds_since_finish() >= Some(COOL_DOWN_SECONDS)
    }

    fn cool_down(&self, step: &mut Step) {
        if self.race().seconds_since_finish() >= Some(COOL_DOWN_SECONDS - 1.0) {
            audio::end(step, self.race(), Millis(950));
        }
        if self.is_over() {
            step.stop_recording_here();
            if self.quits {
                step.quit();
            }
        }
    }
}

impl State {
    fn opening(race: Race) -> Self {
        Self { steps: 0, intro: Some(Intro::default()), race, particles: Particles::default() }
    }
}

impl Game for Racer {
    fn step(&mut self, step: &mut Step) {
        let State { steps, intro, race, particles } = &mut self.state;
        self.before = (*race, step.dt());
        self.incidents.clear();
        if *steps == 0 {
            audio::begin(step, race);
        }
        intro.take_if(|intro| step.pressed("skip") || !intro.step(step));
        if intro.is_none() {
            let controls = Controls {
                steer: step.axis("steer"),
                throttle: step.button("throttle"),
                brake: step.button("brake"),
                boost: step.button("boost"),
            };
            race.step(controls, &tweaks::read(step), step.dt(), &mut self.incidents);
            particles.step(race, &self.incidents, step.dt(), step.cosmetic());
        }
        self.incidents.iter().for_each(|&incident| audio::react(step, race, incident));
        let beat = (SECONDS_BETWEEN_LOGS / step.dt()).round().max(1.0);
        if steps.is_multiple_of(beat as u32) {
            audio::follow(step, race, Millis((beat * step.dt() * 1000.0).round() as u32));
            ghost::log(step, race);
        }
        *steps = steps.saturating_add(1);
        self.report(step);
        self.cool_down(step);
    }

    fn draw(&mut self, shot: &mut Shot) {
        self.screen.draw(shot, &self.state, &self.before.0, self.before.1);
    }

    fn save(&self, out: &mut Vec<u8>) {
        bincode::options().serialize_into(out, &self.state).expect("writing to memory cannot fail");
    }

    fn restore(&mut self, saved: &[u8]) -> Result<(), Box<dyn std::error::Error>> {
        let state = bincode::options().deserialize(saved).ok();
        let plausible = |state: &State| state.race.is_plausible() && state.particles.is_plausible();
        self.state = state.filter(plausible).ok_or("this is no state that a race can be in")?;
        self.before.0 = self.state.race;
        Ok(())
    }

    fn hear(&mut self, sound: SoundEvent) {
        if let Some(speaker) = &self.speaker {
            speaker.play(&sound.into());
        }
    }
}

#[cfg(test)]
mod tests;

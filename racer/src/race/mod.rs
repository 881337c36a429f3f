//! The simulation: all that a replay checks, and nothing that is drawn or heard.

pub mod car;
mod driver;
pub mod track;

use crate::maths::Rng;
use car::{Car, Controls, Handling};
use serde::{Deserialize, Serialize};
use track::{Track, TrackId};

pub const MAX_RIVALS: u8 = 5;
pub const MAX_LAPS: u8 = 99;
/// The player's car is the first.
pub const MAX_CARS: usize = MAX_RIVALS as usize + 1;
/// Seconds for each of the three start lights.
pub const LIGHT_SECONDS: f64 = 0.6;
/// The physics is stable up to this step, in seconds. A longer one is divided.
const MAX_STEP: f32 = 0.021;
/// After so many seconds with no input, the AI drives the player's car.
const IDLE_SECONDS: f32 = 5.0;
/// A touch slower than this, in m/s, goes unremarked.
const MIN_IMPACT: f32 = 1.5;

/// What is chosen before a race.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choices {
    pub track: TrackId,
    pub laps: u8,
    pub rivals: u8,
    /// Whether the AI drives the player's car whatever is pressed.
    pub ai: bool,
}

/// How the player's race ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finish {
    pub seconds: f64,
    pub place: u8,
}

/// Something to be seen or heard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Incident {
    /// A start light came on.
    Light,
    Go,
    Boost,
    /// A car hit something on its left (-1) or right (1), at a speed in m/s.
    Impact {
        car: usize,
        side: f32,
        speed: f32,
    },
    Lap,
    Finish,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Race {
    pub choices: Choices,
    /// Seconds since the start; negative before it.
    pub clock: f64,
    cars: [Car; MAX_CARS],
    whims: [f32; MAX_CARS],
    idle_seconds: f32,
    pub laps_done: u8,
    /// The clock when the player's lap began.
    pub lap_began: f64,
    pub last_lap: Option<f64>,
    pub best_lap: Option<f64>,
    pub finish: Option<Finish>,
}

impl Race {
    /// The grid, with the player at the back. The seed decides the drivers' lines.
    pub fn new(choices: Choices, seed: u32) -> Self {
        let mut rng = Rng::new(seed);
        let on_grid = |index: usize| {
            let slot = usize::from(choices.rivals).saturating_sub(index);
            let (distance, offset) = grid_slot(slot);
            Car { distance, offset, charge: 0.5, ..Car::default() }
        };
        Self {
            choices,
            clock: -3.0 * LIGHT_SECONDS,
            cars: std::array::from_fn(on_grid),
            whims: std::array::from_fn(|_| rng.unit()),
            idle_seconds: IDLE_SECONDS,
            laps_done: 0,
            lap_began: 0.0,
            last_lap: None,
            best_lap: None,
            finish: None,
        }
    }

    pub fn track(&self) -> &'static Track {
        self.choices.track.layout()
    }

    pub fn cars(&self) -> &[Car] {
        &self.cars[..=usize::from(self.choices.rivals)]
    }

    pub fn player(&self) -> &Car {
        &self.cars[0]
    }

    /// The player's place, from 1.
    pub fn place(&self) -> u8 {
        let ahead = self.cars().iter().filter(|car| car.distance > self.player().distance);
        self.finish.map_or(1 + ahead.count() as u8, |finish| finish.place)
    }

    pub fn seconds_since_finish(&self) -> Option<f64> {
        self.finish.map(|finish| self.clock - finish.seconds)
    }

    /// How many of the three start lights are on.
    pub fn lights(&self) -> u8 {
        (3.0 + self.clock / LIGHT_SECONDS - 1e-6).ceil().clamp(0.0, 3.0) as u8
    }

    /// Whether the AI has the player's car.
    pub fn is_on_autopilot(&self) -> bool {
        self.choices.ai || self.idle_seconds >= IDLE_SECONDS || self.finish.is_some()
    }

    /// Runs for `dt` seconds, and adds what happened to `incidents`.
    pub fn step(
        &mut self,
        input: Controls,
        own: &Handling,
        dt: f32,
        incidents: &mut Vec<Incident>,
    ) {
        let idle = input == Controls::default();
        self.idle_seconds = if idle { self.idle_seconds + dt } else { 0.0 };
        let parts = (dt / MAX_STEP).ceil();
        for _ in 0..parts as u32 {
            let before = *self;
            self.clock += f64::from(dt / parts);
            if self.lights() > before.lights() {
                incidents.push(Incident::Light);
            }
            if self.clock > 0.0 {
                incidents.extend((before.clock <= 0.0).then_some(Incident::Go));
                self.drive(input, own, dt / parts, incidents);
                self.count_laps(&before, incidents);
                let lit = self.player().boosting && !before.player().boosting;
                incidents.extend(lit.then_some(Incident::Boost));
            }
        }
    }

    fn drive(&mut self, input: Controls, own: &Handling, dt: f32, incidents: &mut Vec<Incident>) {
        let (track, count) = (self.track(), self.cars().len());
        let mut hit = |car: usize, side: f32, speed: f32| {
            if speed > MIN_IMPACT {
                incidents.push(Incident::Impact { car, side: side.signum(), speed });
            }
        };
        for me in 0..count {
            let handling = if me == 0 { *own } else { self.rival_handling(me) };
            let controls = if me > 0 || self.is_on_autopilot() {
                driver::decide(self.cars(), me, self.whims[me], &handling, track)
            } else {
                input
            };
            let impact = self.cars[me].drive(controls, &handling, track, dt);
            hit(me, self.cars[me].offset, impact);
        }
        for second in 1..count {
            let (firsts, rest) = self.cars.split_at_mut(second);
            for (first, car) in firsts.iter_mut().enumerate() {
                let impact = car.collide(&mut rest[0], track);
                hit(first, rest[0].offset - car.offset, impact);
            }
        }
    }

    /// Rivals are faster towards the front of the grid, and try harder when they are behind.
    fn rival_handling(&self, rival: usize) -> Handling {
        let behind = (self.player().distance - self.cars[rival].distance) / 500.0;
        let skill = 0.89 + 0.012 * rival as f32 + behind.clamp(-0.08, 0.12);
        let stock = Handling::STOCK;
        Handling { top_speed: stock.top_speed * skill, grip: stock.grip * skill, ..stock }
    }

    fn count_laps(&mut self, before: &Self, incidents: &mut Vec<Incident>) {
        let line = (f32::from(self.laps_done) + 1.0) * self.track().length();
        let (from, to) = (before.player().distance, self.player().distance);
        if self.finish.is_some() || to < line {
            return;
        }
        // The line is crossed somewhere inside the step.
        let share = if from < line { (line - from) / (to - from) } else { 0.0 };
        let crossed = before.clock + (self.clock - before.clock) * f64::from(share);
        let lap = crossed - self.lap_began;
        self.lap_began = crossed;
        self.last_lap = Some(lap);
        self.best_lap = Some(self.best_lap.map_or(lap, |best| best.min(lap)));
        self.laps_done += 1;
        if self.laps_done < self.choices.laps {
            incidents.push(Incident::Lap);
        } else {
            self.finish = Some(Finish { seconds: crossed, place: self.place() });
            incidents.push(Incident::Finish);
        }
    }

    /// The race on the way from this state to the next, for drawing between steps.
    pub fn towards(&self, next: &Self, share: f32) -> Self {
        Self {
            clock: self.clock + (next.clock - self.clock) * f64::from(share),
            cars: std::array::from_fn(|car| self.cars[car].towards(&next.cars[car], share)),
            ..*next
        }
    }

    /// Whether racing could have led here. A saved state may come from a stranger.
    pub fn is_plausible(&self) -> bool {
        self.choices.rivals <= MAX_RIVALS
            && (1..=MAX_LAPS).contains(&self.choices.laps)
            && self.laps_done <= MAX_LAPS
            && (-10.0..1e8).contains(&self.clock)
            && self.whims.iter().all(|whim| (0.0..=1.0).contains(whim))
            && self.cars.iter().all(Car::is_plausible)
    }
}

/// The distance and offset of a place on the grid, from 0.
pub fn grid_slot(slot: usize) -> (f32, f32) {
    (-7.0 - 6.5 * slot as f32, if slot.is_multiple_of(2) { -2.8 } else { 2.8 })
}

#[cfg(test)]
mod tests;

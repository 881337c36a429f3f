//! Smoke, sparks, confetti and the motes in the air.
//!
//! A particle has no state: its place is a function of its number and its age. So any moment
//! between two steps can be drawn, and a snapshot holds only where each burst began.

use super::lens::Lens;
use super::rgba;
use super::sprite::Sprite;
use crate::art::mesh::rgb;
use crate::art::theme::Theme;
use crate::maths::{Rng, ramp};
use crate::race::{Incident, Race};
use glam::{Vec3, vec3};
use retake_sdk::Random;
use serde::{Deserialize, Serialize};

const MOTES: u32 = 1000;
/// The motes fill a box around the camera, and wrap around as it moves.
const MOTE_BOX: Vec3 = vec3(64.0, 20.0, 64.0);
const MAX_BURSTS: usize = 160;
const SECONDS_BETWEEN_PUFFS: f32 = 0.03;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Kind {
    Smoke,
    Dust,
    Sparks,
    Confetti,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Burst {
    kind: Kind,
    from: [f32; 3],
    velocity: [f32; 3],
    age: f32,
    seed: u32,
}

/// The bursts that are in the air. They are only for show, so no replay checks them.
#[derive(Serialize, Deserialize)]
pub struct Particles {
    bursts: Vec<Burst>,
    since_puff: f32,
}

impl Kind {
    fn seconds(self) -> f32 {
        [0.7, 0.9, 0.6, 4.0][self as usize]
    }

    fn count(self) -> u32 {
        [1, 2, 36, 500][self as usize]
    }
}

impl Default for Particles {
    fn default() -> Self {
        // The confetti is let in even when the air is full.
        Self { bursts: Vec::with_capacity(MAX_BURSTS + 1), since_puff: 0.0 }
    }
}

impl Particles {
    pub fn step(&mut self, race: &Race, incidents: &[Incident], dt: f32, random: &mut Random) {
        self.bursts.retain_mut(|burst| {
            burst.age += dt;
            burst.age < burst.kind.seconds()
        });
        let mut emit = |kind: Kind, car: usize, at: Vec3, share_of_speed: f32| {
            let car = &race.cars()[car];
            let place = car.place(race.track());
            let from = place.transform_point3(at).into();
            let velocity = (place.z_axis * car.speed * share_of_speed).into();
            if self.bursts.len() < MAX_BURSTS || kind == Kind::Confetti {
                self.bursts.push(Burst { kind, from, velocity, age: 0.0, seed: random.bits() });
            }
        };
        for incident in incidents {
            match *incident {
                Incident::Impact { car, side, .. } => {
                    emit(Kind::Sparks, car, vec3(side, 0.4, 0.0), 0.9)
                }
                Incident::Finish => emit(Kind::Confetti, 0, vec3(0.0, 5.0, 8.0), 1.0),
                _ => {}
            }
        }
        self.since_puff += dt;
        if self.since_puff < SECONDS_BETWEEN_PUFFS {
            return;
        }
        self.since_puff = 0.0;
        for (index, car) in race.cars().iter().enumerate() {
            let kind = if car.is_off_road() { Kind::Dust } else { Kind::Smoke };
            let launches = (0.0..0.6).contains(&race.clock);
            if car.speed > 1.0 && (car.is_off_road() || car.skid() > 0.5 || launches) {
                for side in [-0.9, 0.9] {
                    emit(kind, index, vec3(side, 0.2, -1.6), 0.75);
                }
            }
        }
    }

    pub fn is_plausible(&self) -> bool {
        self.bursts.len() <= MAX_BURSTS + 1 && self.bursts.iter().all(|burst| burst.age >= 0.0)
    }

    /// Calls `show` for each particle in front of the camera, as it was `ago` seconds before the
    /// last step ended.
    pub fn project(&self, lens: &Lens, theme: &Theme, ago: f32, mut show: impl FnMut(Sprite)) {
        let daylight = theme.ambient[0] + 0.5 * theme.sunlight;
        for burst in self.bursts.iter().filter(|burst| burst.age >= ago) {
            let (age, mut rng) = (burst.age - ago, Rng::new(burst.seed));
            let left = 1.0 - age / burst.kind.seconds();
            // The air slows what is light; confetti is blown along with the car.
            let drag = if burst.kind == Kind::Confetti { 0.03 } else { 0.9 };
            let middle =
                Vec3::from(burst.from) + Vec3::from(burst.velocity) * age / (1.0 + drag * age);
            for _ in 0..burst.kind.count() {
                let way = vec3(rng.signed(), rng.unit(), rng.signed());
                let (offset, radius, hardness, colour, opacity) = match burst.kind {
                    Kind::Smoke => {
                        (way * 1.5 * age, 0.35 + 1.3 * age, 1.0, daylight, 0.3 * left * left)
                    }
                    Kind::Dust => {
                        let colour = theme.verge.colour.lerp(rgb(0xd8b888), 0.75) * daylight;
                        (way * 2.5 * age, 0.4 + 1.4 * age, 1.0, colour, 0.45 * left * left)
                    }
                    Kind::Sparks => {
                        let colour = rgb(0xff7a1e).lerp(rgb(0xfff6b0), left);
                        (way * 8.0 * age - Vec3::Y * 9.0 * age * age, 0.05, 2.0, colour, left)
                    }
                    Kind::Confetti => {
                        let colour =
                            rgb(rng.pick(&[0xff4060, 0xffd23c, 0x30c8ff, 0x50f080, 0xffffff]));
                        let spread = way * vec3(9.0, 5.0, 16.0) * age / (age + 0.25);
                        (spread - Vec3::Y * 2.4 * age, 0.075, 6.0, colour, (4.0 * left).min(1.0))
                    }
                };
                disc(lens, middle + offset, radius, hardness, colour, opacity)
                    .into_iter()
                    .for_each(&mut show);
            }
        }
    }
}

/// Calls `show` for each of the [`MOTES`] that is in front of the camera.
pub fn project_motes(lens: &Lens, colour: Vec3, seconds: f32, mut show: impl FnMut(Sprite)) {
    let mut rng = Rng::new(4);
    for _ in 0..MOTES {
        let home = vec3(rng.unit(), rng.unit(), rng.unit());
        let wind = vec3(1.0 + rng.signed(), 0.5 * rng.signed() - 0.2, rng.signed());
        let in_box = (home + (wind * seconds - lens.eye) / MOTE_BOX).fract_gl() - 0.5;
        // They fade out towards the walls of the box, where they wrap.
        let opacity = 0.7 * ramp(0.5, 0.3, in_box.abs().max_element());
        let at = lens.eye + in_box * MOTE_BOX;
        disc(lens, at, 0.03, 1.5, colour, opacity).into_iter().for_each(&mut show);
    }
}

/// A sprite so many metres in radius, unless it is behind the camera.
pub fn disc(
    lens: &Lens,
    at: Vec3,
    metres: f32,
    hardness: f32,
    colour: Vec3,
    opacity: f32,
) -> Option<Sprite> {
    let centre = lens.project(at)?;
    let radius = lens.scale(metres, centre);
    // One smaller than a pixel grows fainter instead, or it would twinkle. One that is about to
    // hit the lens fades too.
    let opacity = opacity * radius.min(1.0).powi(2) * ramp(1.0, 3.0 + metres, centre.z.recip());
    let sprite =
        Sprite { centre, radius: radius.max(1.0), hardness, colour: rgba(colour, opacity) };
    (opacity > 0.01).then_some(sprite)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draw::lens::Viewpoint;
    use retake_sdk::Size;

    #[test]
    fn a_moving_camera_has_about_half_the_motes_ahead_and_allocates_nothing() {
        for step in 0..50 {
            let eye = vec3(7.0 * step as f32, 2.0, 0.0);
            let target = eye + crate::art::mesh::compass(step as f32);
            let lens = Lens::new(Viewpoint { eye, target, zoom: 1.0 }, Size::new(3840, 2160));
            let mut shown = 0;
            let allocations = allocation_counter::measure(|| {
                project_motes(&lens, Vec3::ONE, step as f32, |sprite| {
                    assert!((sprite.radius / sprite.centre.z - 0.03 * 2160.0).abs() < 0.01);
                    shown += 1;
                });
            });
            assert_eq!(allocations.count_total, 0);
            assert!((MOTES * 3 / 10..MOTES * 55 / 100).contains(&shown), "{shown}");
        }
    }
}

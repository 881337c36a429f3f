//! One car's physics, in metres, seconds and radians, measured along and across the track.

use super::track::{BARRIER, ROAD, Track};
use crate::maths::{approach, lerp};
use glam::Affine3A;
use serde::{Deserialize, Serialize};

pub const HALF_WIDTH: f32 = 1.0;
pub const HALF_LENGTH: f32 = 2.2;
/// The kerb grips like asphalt.
const KERB: f32 = 1.0;
/// A car cannot turn round: this is as far as it points away from the track's direction.
const MAX_COURSE: f32 = 1.1;
const GRAVITY: f32 = 9.8;
const BOOST_SECONDS: f32 = 2.5;
const RECHARGE_SECONDS: f32 = 14.0;

/// How a car drives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Handling {
    /// On the flat, without the boost, in m/s.
    pub top_speed: f32,
    /// From rest, in m/s².
    pub acceleration: f32,
    /// In m/s².
    pub braking: f32,
    /// The hardest cornering, in m/s².
    pub grip: f32,
    /// How fast the wheel turns, in full locks a second.
    pub steering: f32,
    /// What the boost adds, in m/s².
    pub boost: f32,
}

/// What a driver does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    /// From -1, left, to 1.
    pub steer: f32,
    pub throttle: bool,
    pub brake: bool,
    pub boost: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Car {
    /// From the start line, over all laps.
    pub distance: f32,
    /// Right of the centre line.
    pub offset: f32,
    pub speed: f32,
    /// Where it is going, right of the track's direction.
    pub course: f32,
    /// Where the nose points, right of the course.
    pub drift: f32,
    /// Where the steering wheel is, from -1 to 1.
    pub wheel: f32,
    /// The boost that is left, from 0 to 1.
    pub charge: f32,
    pub boosting: bool,
    pub braking: bool,
}

impl Handling {
    pub const STOCK: Self = Self {
        top_speed: 64.0,
        acceleration: 19.0,
        braking: 30.0,
        grip: 34.0,
        steering: 5.0,
        boost: 13.0,
    };

    /// Radians a second at full lock.
    pub fn turn_rate(&self, speed: f32) -> f32 {
        (speed / 9.0).min(self.grip / speed.max(1.0)).min(1.5)
    }
}

impl Car {
    pub fn is_off_road(&self) -> bool {
        self.offset.abs() > ROAD + KERB
    }

    /// From the car's own axes, with z ahead, to the world.
    pub fn place(&self, track: &Track) -> Affine3A {
        track.axes(self.distance, self.offset) * Affine3A::from_rotation_y(self.course + self.drift)
    }

    /// How hard the tyres complain, from 0 to 1.
    pub fn skid(&self) -> f32 {
        ((self.drift.abs() - 0.13) * 8.0).clamp(0.0, 1.0)
    }

    /// Drives for `dt` seconds. Returns the speed with which it hit the barrier, or 0.
    pub fn drive(
        &mut self,
        controls: Controls,
        handling: &Handling,
        track: &Track,
        dt: f32,
    ) -> f32 {
        self.accelerate(controls, handling, track, dt);
        self.wheel = approach(self.wheel, controls.steer, handling.steering * dt);
        let turn = self.wheel * handling.turn_rate(self.speed);
        let load = turn * self.speed / handling.grip;
        self.drift = lerp(self.drift, 0.26 * load * load.abs(), 4.0 * dt);

        let bend = track.bend(self.distance);
        let (across, along) = libm::sincosf(self.course);
        // The inside of a bend is shorter.
        let progress = self.speed * along * dt / (1.0 - bend * self.offset);
        self.distance += progress;
        self.offset += self.speed * across * dt;
        self.course = (self.course + turn * dt - bend * progress).clamp(-MAX_COURSE, MAX_COURSE);
        self.bounce()
    }

    fn accelerate(&mut self, controls: Controls, handling: &Handling, track: &Track, dt: f32) {
        // An empty boost must recover a little, or it would flicker.
        self.boosting = controls.boost && self.charge > if self.boosting { 0.0 } else { 0.2 };
        self.braking = controls.brake;
        let recharge = if self.boosting { -1.0 / BOOST_SECONDS } else { 1.0 / RECHARGE_SECONDS };
        self.charge = (self.charge + recharge * dt).clamp(0.0, 1.0);

        let when = |applies: bool, force: f32| if applies { force } else { 0.0 };
        let pace = self.speed / handling.top_speed;
        let force = when(controls.throttle, handling.acceleration)
            + when(self.boosting, handling.boost)
            - when(controls.brake, handling.braking)
            - when(self.is_off_road(), self.speed * 0.4)
            - when(!controls.throttle, 2.0)
            - handling.acceleration * pace * pace
            - GRAVITY * track.axes(self.distance, 0.0).z_axis.y;
        self.speed = (self.speed + force * dt).max(0.0);
    }

    /// Keeps the car between the barriers. Returns the speed with which it hit one, or 0.
    pub fn bounce(&mut self) -> f32 {
        let limit = BARRIER - HALF_WIDTH - 0.2;
        if self.offset.abs() <= limit {
            return 0.0;
        }
        self.offset = limit.copysign(self.offset);
        if self.course * self.offset <= 0.0 {
            return 0.0;
        }
        let impact = self.speed * libm::sinf(self.course).abs();
        self.speed -= 0.7 * impact;
        // The body swings round after the course, not with it.
        self.drift = (self.drift + self.course).clamp(-0.6, 0.6);
        self.course = -(0.25 * self.course.abs() + 0.03).copysign(self.offset);
        impact
    }

    /// Pushes two cars apart. Returns the speed with which they met, or 0.
    pub fn collide(&mut self, other: &mut Self, track: &Track) -> f32 {
        let (ahead, right) = (track.gap(self.distance, other.distance), other.offset - self.offset);
        let (lengthways, sideways) =
            (2.0 * HALF_LENGTH - ahead.abs(), 2.0 * HALF_WIDTH - right.abs());
        if lengthways <= 0.0 || sideways <= 0.0 {
            return 0.0;
        }
        if sideways < lengthways {
            let push = sideways.copysign(right) / 2.0;
            (self.offset, other.offset) = (self.offset - push, other.offset + push);
            let closing = ((self.course - other.course) * right.signum()).max(0.0);
            let turn = (0.7 * closing).copysign(right);
            (self.course, other.course) = (self.course - turn, other.course + turn);
            closing * self.speed
        } else {
            let push = lengthways.copysign(ahead) / 2.0;
            (self.distance, other.distance) = (self.distance - push, other.distance + push);
            let closing = ((self.speed - other.speed) * ahead.signum()).max(0.0);
            let passed = (0.7 * closing).copysign(ahead);
            (self.speed, other.speed) = (self.speed - passed, other.speed + passed);
            closing
        }
    }

    /// The car on the way from this state to the next.
    pub fn towards(&self, next: &Self, share: f32) -> Self {
        Self {
            distance: lerp(self.distance, next.distance, share),
            offset: lerp(self.offset, next.offset, share),
            speed: lerp(self.speed, next.speed, share),
            course: lerp(self.course, next.course, share),
            drift: lerp(self.drift, next.drift, share),
            wheel: lerp(self.wheel, next.wheel, share),
            ..*next
        }
    }

    /// Whether driving could have led here.
    pub fn is_plausible(&self) -> bool {
        let small = [self.course, self.drift, self.wheel, self.charge];
        self.distance.abs() < 1e8
            && self.offset.abs() <= 2.0 * BARRIER
            && (0.0..1e4).contains(&self.speed)
            && small.iter().all(|value| value.abs() <= 4.0)
    }
}

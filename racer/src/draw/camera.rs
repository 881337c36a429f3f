//! Where the camera is. Each is a function of the race alone, so any take can be shot with any.

use super::lens::Viewpoint;
use crate::maths::lerp;
use crate::race::Race;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Camera {
    /// Behind the car.
    #[default]
    Chase,
    /// On the front of the car.
    Bumper,
    /// Ahead of the car, looking back at it.
    Front,
    /// High above the car.
    Helicopter,
    /// A row of fixed cameras, each of which pans as the car goes by.
    Trackside,
    /// Cuts from one camera to another, as on television.
    Director,
}

/// The director's shots, and how many seconds each lasts. Then they repeat.
const CUTS: [(Camera, f64); 6] = [
    (Camera::Chase, 8.0),
    (Camera::Front, 2.5),
    (Camera::Chase, 5.0),
    (Camera::Helicopter, 3.5),
    (Camera::Chase, 5.0),
    (Camera::Trackside, 3.0),
];
const METRES_BETWEEN_TRACKSIDE_CAMERAS: f32 = 130.0;

impl Camera {
    /// The next one that a key press gives.
    pub fn next(self) -> Self {
        let all = <Self as clap::ValueEnum>::value_variants();
        all[(self as usize + 1) % all.len()]
    }

    pub fn viewpoint(self, race: &Race) -> Viewpoint {
        let (track, car) = (race.track(), race.player());
        // Following the track, more than the car, keeps the picture steady through a knock.
        let near = |ahead: f32, right: f32, height: f32| {
            track.spot(car.distance + ahead, car.offset + right, height)
        };
        let pace = (car.speed / 70.0).min(1.2);
        let (eye, target, zoom) = match self {
            Self::Chase => (
                near(lerp(-7.6, -6.5, pace), -1.6 * car.wheel * pace.min(0.3), 2.55),
                near(7.0, 3.0 * car.course, 1.25),
                lerp(1.12, 0.84, pace),
            ),
            Self::Bumper => (near(2.4, 0.0, 0.95), near(16.0, 13.0 * car.course, 1.1), 0.85),
            Self::Front => (near(8.5, -1.6 - 0.2 * car.offset, 2.2), near(-3.0, 0.5, 1.0), 1.25),
            Self::Helicopter => (near(-19.0, -0.7 * car.offset, 13.5), near(14.0, 0.0, 0.0), 1.0),
            Self::Trackside => {
                let station = (car.distance / METRES_BETWEEN_TRACKSIDE_CAMERAS).floor() + 0.65;
                let distance = station * METRES_BETWEEN_TRACKSIDE_CAMERAS;
                let eye = track.spot(distance, -10.5_f32.copysign(track.bend(distance)), 3.6);
                let target = near(0.0, 0.0, 1.0);
                (eye, target, (eye.distance(target) / 13.0).clamp(1.1, 4.5))
            }
            Self::Director => return Self::cut_at(race).viewpoint(race),
        };
        Viewpoint { eye, target, zoom }
    }

    fn cut_at(race: &Race) -> Self {
        if race.seconds_since_finish() > Some(0.8) {
            return Self::Front;
        }
        let mut left = race.clock.max(0.0) % CUTS.iter().map(|(_, seconds)| seconds).sum::<f64>();
        let current = CUTS.iter().find(|(_, seconds)| {
            left -= seconds;
            left < 0.0
        });
        current.map_or(Self::Chase, |&(camera, _)| camera)
    }
}

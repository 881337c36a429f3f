//! The AI, which works the same controls as a player.

use super::car::{Car, Controls, HALF_LENGTH, Handling};
use super::track::{ROAD, Track};

/// How close to the edge of the asphalt it will drive.
const LANE_LIMIT: f32 = ROAD - 1.5;
const PASSING_ROOM: f32 = 3.1;

/// What the driver of `cars[me]` does now. `whim` makes each driver's line its own.
pub fn decide(cars: &[Car], me: usize, whim: f32, handling: &Handling, track: &Track) -> Controls {
    let car = &cars[me];
    let lane = lane(cars, me, whim, track);
    let wanted_course = ((lane - car.offset) / (car.speed * 0.7 + 6.0)).clamp(-0.3, 0.3);
    let turn =
        track.bend(car.distance + car.speed * 0.1) * car.speed + (wanted_course - car.course) * 5.0;
    let safe = safe_speed(car, handling, track);
    let clear_ahead = safe > car.speed + 12.0 && car.speed > 30.0;
    Controls {
        steer: (turn / handling.turn_rate(car.speed).max(0.1)).clamp(-1.0, 1.0),
        throttle: car.speed < safe,
        brake: car.speed > safe + 1.5,
        boost: clear_ahead && (car.boosting || car.charge > 0.6 + 0.3 * whim),
    }
}

/// The inside of the next bend, or a way past whoever is there.
fn lane(cars: &[Car], me: usize, whim: f32, track: &Track) -> f32 {
    let car = &cars[me];
    let wander = 2.5 * libm::sinf(car.distance / 170.0 + whim * 40.0);
    let mut lane =
        (track.bend(car.distance + 25.0) * 260.0 + wander).clamp(-LANE_LIMIT, LANE_LIMIT);
    for (_, other) in cars.iter().enumerate().filter(|&(index, _)| index != me) {
        let reach = 3.0 * HALF_LENGTH + (car.speed - other.speed).max(0.0) * 1.6;
        let in_the_way = (-2.2 * HALF_LENGTH..reach)
            .contains(&track.gap(car.distance, other.distance))
            && ((lane - other.offset).abs() < PASSING_ROOM
                || (lane < other.offset) != (car.offset < other.offset));
        if in_the_way {
            let near_side = PASSING_ROOM.copysign(car.offset - other.offset);
            let fits = (other.offset + near_side).abs() < ROAD + 0.5;
            lane = other.offset + if fits { near_side } else { -near_side };
        }
    }
    lane
}

/// The highest speed from which the car can still brake for the bends ahead.
fn safe_speed(car: &Car, handling: &Handling, track: &Track) -> f32 {
    let squared_limit = |ahead: f32| {
        let bend = track.bend(car.distance + ahead).abs().max(1e-4);
        0.92 * handling.grip / bend + 1.3 * handling.braking * ahead
    };
    [0.0, 10.0, 22.0, 36.0, 55.0, 80.0].map(squared_limit).into_iter().fold(1e6, f32::min).sqrt()
}

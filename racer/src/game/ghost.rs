//! A past lap, read from a take's logged values with no simulation.

use crate::race::Race;
use crate::race::car::Car;
use retake_sdk::{Frame, Step, Take, Value, Values};

pub struct Ghost {
    /// Seconds into the lap, in order, and the car then.
    samples: Vec<(f64, Car)>,
}

/// Logs what [`Ghost::read`] needs.
pub fn log(step: &mut Step, race: &Race) {
    if let Some(lap) = race.last_lap.filter(|_| race.last_lap == race.best_lap) {
        step.log("best_lap_began", race.lap_began - lap);
    }
    if race.clock >= 0.0 {
        let car = race.player();
        step.log("milliseconds", (race.clock * 1000.0).round() as i64);
        step.log("distance_cm", (car.distance * 100.0) as i64);
        step.log("offset_cm", (car.offset * 100.0) as i64);
        step.log("yaw_centiradians", ((car.course + car.drift) * 100.0) as i64);
    }
}

impl Ghost {
    /// The take's best lap, if it has one.
    pub fn read(take: &Take) -> Option<Self> {
        let (values, lasts) = (take.values().ok()?, take.statistic("best_lap")?.as_f64()?);
        let began = values.changes("best_lap_began").last()?.1.as_f64()?;
        let mut samples: Vec<_> = (values.changes("milliseconds").iter())
            .filter_map(|(frame, clock)| Self::sample(&values, *frame, clock, began))
            .filter(|(seconds, car)| (-0.5..lasts + 0.5).contains(seconds) && car.is_plausible())
            .collect();
        samples.sort_by(|a, b| a.0.total_cmp(&b.0));
        Some(Self { samples })
    }

    fn sample(values: &Values, frame: Frame, clock: &Value, began: f64) -> Option<(f64, Car)> {
        let hundredths = |name| Some(values.get(name, frame)?.as_f64()? as f32 / 100.0);
        let car = Car {
            distance: hundredths("distance_cm")?,
            offset: hundredths("offset_cm")?,
            course: hundredths("yaw_centiradians")?,
            ..Car::default()
        };
        Some((clock.as_f64()? / 1000.0 - began, car))
    }

    /// Where it was at this point of the player's lap.
    pub fn at(&self, race: &Race) -> Option<Car> {
        let seconds = race.clock - race.lap_began;
        let next = self.samples.partition_point(|(then, _)| *then <= seconds);
        let [(from, before), (to, after)] = self.samples.get(next.checked_sub(1)?..=next)? else {
            return None;
        };
        let is_racing = race.clock > 0.0 && race.finish.is_none();
        is_racing.then(|| before.towards(after, ((seconds - from) / (to - from)) as f32))
    }
}

use super::*;

const DT: f32 = 1.0 / 60.0;

fn one_lap(id: TrackId, rivals: u8) -> Race {
    Race::new(Choices { track: id, laps: 1, rivals, ai: false }, 7)
}

fn run(race: &mut Race, input: Controls, dt: f32, seconds: f32) -> Vec<Incident> {
    let mut incidents = Vec::new();
    for _ in 0..(seconds / dt) as u32 {
        race.step(input, &Handling::STOCK, dt, &mut incidents);
        assert!(race.is_plausible(), "{race:?}");
    }
    incidents
}

#[test]
fn with_nobody_at_the_keys_the_ai_laps_every_track_without_a_crash() {
    for id in TrackId::ALL {
        let mut race = one_lap(id, 0);
        let mut incidents = run(&mut race, Controls::default(), DT, 50.0);
        incidents.retain(|&incident| incident != Incident::Boost);
        use Incident::{Finish, Go, Light};
        assert_eq!(incidents, [Light, Light, Light, Go, Finish], "{id:?}");
        assert!((25.0..45.0).contains(&race.best_lap.unwrap()), "{race:?}");
    }
}

#[test]
fn the_ai_overtakes_from_the_back_of_the_grid() {
    for id in TrackId::ALL {
        let mut race = one_lap(id, MAX_RIVALS);
        assert_eq!(race.place(), 6);
        run(&mut race, Controls::default(), DT, 50.0);
        assert!(race.finish.unwrap().place <= 4, "{race:?}");
    }
}

#[test]
fn a_lap_takes_about_as_long_at_any_rate() {
    let lap = |fps: f32| {
        let mut race = one_lap(TrackId::Alpine, 0);
        run(&mut race, Controls::default(), 1.0 / fps, 50.0);
        race.best_lap.unwrap()
    };
    for fps in [5.0, 30.0, 240.0] {
        assert!((lap(fps) - lap(60.0)).abs() < 0.5, "{fps}");
    }
}

#[test]
fn a_player_who_steers_into_the_barrier_hits_it_and_stays_inside() {
    let mut race = one_lap(TrackId::Canyon, 0);
    let input = Controls { steer: -1.0, throttle: true, ..Controls::default() };
    let incidents = run(&mut race, input, DT, 6.0);
    let on_the_left = |incident: &Incident| matches!(incident, Incident::Impact { side: -1.0, .. });
    assert!(incidents.iter().any(on_the_left));
    assert!((-track::BARRIER..-track::ROAD).contains(&race.player().offset));
}

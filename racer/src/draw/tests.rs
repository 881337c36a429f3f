//! Drawing the world allocates nothing, once its buffers have grown.

use super::camera::Camera;
use super::*;
use crate::race::car::{Controls, Handling};
use crate::race::track::TrackId;
use crate::race::{Choices, Incident};

#[test]
fn a_moving_camera_draws_the_world_and_its_particles_with_no_allocation() {
    let (mut renderer, size, mut picture) =
        (Renderer::default(), Size::new(64, 36), [0; 64 * 36 * 4]);
    let mut allocations_in_a_start = || {
        let mut race =
            Race::new(Choices { track: TrackId::Alpine, laps: 1, rivals: 5, ai: true }, 0);
        let (mut particles, mut random) = (Particles::default(), retake_sdk::Random::new(0));
        let (mut incidents, mut count) = (Vec::with_capacity(64), 0);
        race.clock = 0.0;
        // With confetti, on top of the motes and the smoke of the start.
        incidents.push(Incident::Finish);
        for frame in 0..40 {
            count += allocation_counter::measure(|| {
                race.step(Controls::default(), &Handling::STOCK, 0.05, &mut incidents);
                particles.step(&race, &incidents, 0.05, &mut random);
                incidents.clear();
                let (viewpoint, seconds) = (Camera::Chase.viewpoint(&race), race.clock as f32);
                let view = View {
                    race: &race,
                    viewpoint,
                    ghost: None,
                    particles: &particles,
                    seconds,
                    ago: 0.0,
                };
                renderer.draw(&view, &mut picture, size, [100, 60][frame % 2]);
            })
            .count_total;
        }
        count
    };
    assert!(allocations_in_a_start() > 0);
    assert_eq!(allocations_in_a_start(), 0);
}

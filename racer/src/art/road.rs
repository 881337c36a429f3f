//! The road with its markings, kerbs and barriers.

use super::mesh::{Mesh, Paint, matte};
use super::theme::Theme;
use crate::maths::Rng;
use crate::race::track::{BARRIER, ROAD, Track};
use crate::race::{MAX_CARS, grid_slot};
use glam::Vec3;
use std::ops::Range;

const WHITE: Paint = matte(0xf0f0ec);
const RED: Paint = matte(0xe0362e);
/// Markings lie this far above the asphalt.
const LIFT: f32 = 0.02;
/// A bend tighter than this, in radians a metre, has kerbs.
const KERBED: f32 = 0.005;

/// Lays the road into `ground`, and stands the barriers in `props`.
pub fn build(track: &Track, theme: &Theme, ground: &mut Mesh, props: &mut Mesh) {
    let mut rng = Rng::new(2);
    for index in 0..track.points().len() {
        let along = index as f32 * track.spacing()..(index + 1) as f32 * track.spacing();
        let stripe = index % 2;
        let kerb = match track.bend(along.start).abs() > KERBED {
            true => [RED, WHITE][stripe],
            false => theme.asphalt.times(1.25),
        };
        for side in [-1.0, 1.0] {
            let mut lay = |mesh: &mut Mesh, from: (f32, f32), to: (f32, f32), paint: Paint| {
                let paint = paint.times(rng.between(0.98, 1.02));
                strip(mesh, track, along.clone(), [from, to].map(|(x, y)| (x * side, y)), paint);
            };
            // Tyres have darkened the middle of each lane.
            for (from, to, wear) in [(0.0, 1.7, 1.0), (1.7, 4.9, 0.94), (4.9, ROAD - 0.25, 1.0)] {
                lay(ground, (from, 0.0), (to, 0.0), theme.asphalt.times(wear));
            }
            lay(ground, (ROAD - 0.25, 0.0), (ROAD, 0.0), WHITE);
            lay(ground, (ROAD, 0.0), (ROAD + 1.1, 0.0), kerb);
            let mown = theme.verge.times([0.97, 1.02][index / 2 % 2]);
            lay(ground, (ROAD + 1.1, 0.0), (BARRIER + 1.0, 0.0), mown);
            lay(ground, (BARRIER + 1.0, 0.0), (BARRIER + 6.0, -1.6), theme.verge);

            let wall = theme.barrier[index / 2 % 2];
            lay(props, (BARRIER, 0.0), (BARRIER + 0.1, 0.75), wall);
            lay(props, (BARRIER + 0.1, 0.75), (BARRIER + 0.25, 0.88), theme.barrier[2]);
            lay(props, (BARRIER + 0.25, 0.88), (BARRIER + 0.6, 0.0), wall);
        }
        if index % 4 == 2 {
            strip(ground, track, along, [(-0.13, LIFT), (0.13, LIFT)], WHITE);
        }
    }
    start_line(track, ground);
}

fn start_line(track: &Track, ground: &mut Mesh) {
    let mut mark = |distance: f32, length: f32, offset: f32, width: f32, paint: Paint| {
        let across = [(offset, LIFT), (offset + width, LIFT)];
        strip(ground, track, distance..distance + length, across, paint);
    };
    for (row, column) in (0..3).flat_map(|row| (0..14).map(move |column| (row, column))) {
        let paint = [WHITE, matte(0x202026)][(row + column) % 2];
        mark(row as f32, 1.0, column as f32 - ROAD, 1.0, paint);
    }
    for (distance, offset) in (0..MAX_CARS).map(grid_slot) {
        mark(distance + 2.6, 0.2, offset - 1.5, 3.0, WHITE);
        mark(distance + 1.2, 1.4, offset - 1.5, 0.15, WHITE);
        mark(distance + 1.2, 1.4, offset + 1.35, 0.15, WHITE);
    }
}

/// A quad along the track, between two pairs of offset and height. It faces up.
fn strip(mesh: &mut Mesh, track: &Track, along: Range<f32>, across: [(f32, f32); 2], paint: Paint) {
    let corners = [(along.start, 0), (along.start, 1), (along.end, 1), (along.end, 0)];
    let corners = corners.map(|(distance, end)| track.spot(distance, across[end].0, across[end].1));
    mesh.polygon(&corners, Vec3::Y, paint);
}

//! The car: a wide coupé with a wing. Its origin is on the road under its middle.

use super::mesh::{Mesh, Paint, compass, gloss, glow, matte, rings};
use crate::race::MAX_CARS;
use glam::{Affine3A, Vec3, vec3};
use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::sync::LazyLock;

/// Body and stripe. The player's come first.
pub const LIVERIES: [(u32, u32); MAX_CARS] = [
    (0xe8232a, 0xffffff),
    (0x1f74f2, 0xffffff),
    (0xffc81e, 0x22242c),
    (0x1fc48a, 0xffffff),
    (0xf2f4f8, 0x1f74f2),
    (0x9b4df0, 0xffd84a),
];
pub const WHEEL_RADIUS: f32 = 0.37;
/// The hubs on the right, rear first.
pub const HUBS: [Vec3; 2] = [vec3(0.88, WHEEL_RADIUS, -1.3), vec3(0.86, WHEEL_RADIUS, 1.32)];
/// The right tail light.
pub const TAIL_LIGHT: Vec3 = vec3(0.56, 0.66, -2.2);
/// The right headlight.
pub const HEADLIGHT: Vec3 = vec3(0.6, 0.58, 2.3);
/// The right exhaust pipe.
pub const EXHAUST: Vec3 = vec3(0.3, 0.34, -2.24);

const TRIM: Paint = matte(0x1c1d24);
const GLASS: Paint = gloss(0x16202f);
const STRIPE: f32 = 0.17;

pub struct Models {
    /// One for each livery, and then the ghost's.
    pub bodies: Vec<Mesh>,
    pub wheel: Mesh,
    /// A rough shape that casts the shadow.
    pub silhouette: Mesh,
    /// The patches of road that the car covers.
    pub footprint: Mesh,
}

impl Models {
    pub const GHOST: usize = MAX_CARS;

    pub fn get() -> &'static Self {
        static MODELS: LazyLock<Models> = LazyLock::new(|| {
            let liveries = LIVERIES.map(|(body, stripe)| (gloss(body), gloss(stripe)));
            let liveries = liveries.into_iter().chain([(glow(0x9ff0ff), glow(0xffffff))]);
            let mut silhouette = Mesh::default();
            let plans = [(0.0, 1.02, 2.2), (0.75, 0.98, 2.1), (1.22, 0.55, 0.7)];
            silhouette.loft(&plans.map(plan), |_, _| TRIM);
            let mut footprint = Mesh::default();
            for patch in [(0.03, 1.14, 2.36), (0.03, 1.02, 2.2)] {
                footprint.polygon(&plan(patch), Vec3::Y, matte(0x000010));
            }
            Models { bodies: liveries.map(body).collect(), wheel: wheel(), silhouette, footprint }
        });
        &MODELS
    }
}

/// A level rectangle with its corners cut, from a height, a half width and a half length.
fn plan((height, width, length): (f32, f32, f32)) -> Vec<Vec3> {
    let half = [(0.7, -1.0), (1.0, -0.85), (1.0, 0.8), (0.6, 1.0)];
    mirrored(half.map(|(x, z)| vec3(x * width, height, z * length)).into_iter())
}

fn body((paint, stripe): (Paint, Paint)) -> Mesh {
    let mut mesh = Mesh::default();
    hull(&mut mesh, paint, stripe);
    cabin(&mut mesh, paint, stripe);
    mesh.block(vec3(0.0, 1.14, -2.0), vec3(1.9, 0.05, 0.42), TRIM);
    mesh.panel(vec3(0.0, 0.58, -2.155), 1.6, 0.18, TRIM);
    mesh.panel(vec3(0.0, 0.42, -2.155), 0.4, 0.12, matte(0xf0f0e8));
    mesh.block(vec3(0.0, 0.17, -2.0), vec3(1.55, 0.22, 0.36), TRIM);
    mesh.block(vec3(0.0, 0.13, 2.05), vec3(1.66, 0.05, 0.55), TRIM);
    mesh.block(vec3(0.0, 0.22, 2.24), vec3(0.95, 0.14, 0.04), TRIM);
    for side in [-1.0, 1.0] {
        let at = |x: f32, y: f32, z: f32| vec3(x * side, y, z);
        mesh.block(at(0.5, 0.85, -1.95), vec3(0.05, 0.3, 0.2), TRIM);
        mesh.block(at(0.96, 1.05, -2.0), vec3(0.04, 0.22, 0.5), paint);
        mesh.block(at(0.92, 0.84, 0.55), vec3(0.2, 0.1, 0.1), paint);
        mesh.beam(
            at(EXHAUST.x, EXHAUST.y, -2.1),
            EXHAUST * at(1.0, 1.0, 1.0),
            0.11,
            gloss(0x9aa0aa),
        );
        mesh.panel(at(TAIL_LIGHT.x, 0.625, -2.165), 0.42, 0.09, glow(0xff3524));
        let lamp = [(0.4, 0.485, 2.2), (0.61, 0.44, 2.2), (0.75, 0.575, 1.92), (0.52, 0.6, 1.95)];
        mesh.polygon(&lamp.map(|(x, y, z)| at(x, y + 0.012, z)), Vec3::Y, glow(0xfff6dc));
    }
    mesh
}

/// A cross-section, from its right half, bottom first.
fn across(z: f32, half: &[(f32, f32)]) -> Vec<Vec3> {
    mirrored(half.iter().map(|&(x, y)| vec3(x, y, z)))
}

fn mirrored(right: impl DoubleEndedIterator<Item = Vec3> + Clone) -> Vec<Vec3> {
    right.clone().chain(right.rev().map(|point| point * vec3(-1.0, 1.0, 1.0))).collect()
}

fn hull(mesh: &mut Mesh, paint: Paint, stripe: Paint) {
    // Position, half width, and the heights of the floor, the shoulder and the top.
    let stations = [
        (-2.15, 0.88, 0.30, 0.80, 0.85),
        (-1.85, 0.97, 0.22, 0.83, 0.88),
        (-1.25, 1.00, 0.17, 0.87, 0.90),
        (-0.45, 0.93, 0.16, 0.77, 0.85),
        (0.60, 0.92, 0.16, 0.75, 0.81),
        (1.32, 0.98, 0.16, 0.82, 0.76),
        (1.90, 0.91, 0.16, 0.57, 0.62),
        (2.25, 0.70, 0.18, 0.41, 0.46),
    ];
    let section = |(z, half, floor, shoulder, top): (f32, f32, f32, f32, f32)| {
        let side = [(0.94 * half, floor), (half, floor + 0.1), (half, shoulder - 0.13)];
        let deck = [(0.86 * half, shoulder), (0.55 * half, top - 0.02), (STRIPE, top)];
        across(z, &[side, deck].concat())
    };
    mesh.loft(&stations.map(section), |station, side| match (station, side) {
        (_, 5) => stripe,
        (1..=5, 0 | 10) | (_, 11) => TRIM,
        _ => paint,
    });
}

fn cabin(mesh: &mut Mesh, paint: Paint, stripe: Paint) {
    // Position, then half width and height at the base and at the roof.
    let stations = [
        (-1.72, 0.66, 0.82, 0.55, 0.89),
        (-0.75, 0.76, 0.78, 0.52, 1.22),
        (-0.30, 0.77, 0.76, 0.53, 1.26),
        (0.15, 0.77, 0.74, 0.53, 1.23),
        (1.05, 0.72, 0.70, 0.62, 0.79),
    ];
    let section = |(z, base, sill, half, roof): (f32, f32, f32, f32, f32)| {
        across(z, &[(base, sill), (half + 0.07, roof - 0.08), (half, roof - 0.02), (STRIPE, roof)])
    };
    mesh.loft(&stations.map(section), |station, side| match (station, side) {
        (1..=3, 0 | 6) | (0 | 3, 2..=4) => GLASS,
        (_, 3) => stripe,
        _ => paint,
    });
}

/// A wheel around the x axis, with spokes on both sides.
fn wheel() -> Mesh {
    const HALF: f32 = 0.16;
    let mut flat = Mesh::default();
    let (inner, outer) = (WHEEL_RADIUS - 0.04, WHEEL_RADIUS);
    let tyre = [(inner, -HALF), (outer, 0.04 - HALF), (outer, HALF - 0.04), (inner, HALF)];
    flat.lathe(Vec3::ZERO, 14, &tyre, matte(0x1e1e23));
    let mut rim = Mesh::default();
    let disc = &rings(Vec3::ZERO, 10, &[(0.26, HALF + 0.004)], || 1.0)[0];
    rim.polygon(disc, Vec3::Y, matte(0x4a4d58));
    for angle in (0..5).map(|spoke| TAU * spoke as f32 / 5.0) {
        let spoke =
            [compass(angle - 1.2) * 0.06, compass(angle) * 0.28, compass(angle + 1.2) * 0.06];
        let lifted = [Vec3::ZERO, spoke[0], spoke[1], spoke[2]].map(|at| at.with_y(HALF + 0.01));
        rim.polygon(&lifted, Vec3::Y, gloss(0xe4e8f0));
    }
    flat.add(&rim, Affine3A::IDENTITY);
    flat.add(&rim, Affine3A::from_rotation_x(PI));
    let mut wheel = Mesh::default();
    wheel.add(&flat, Affine3A::from_rotation_z(FRAC_PI_2));
    wheel
}

//! What people have built. Each model stands on the origin, with its front towards -z.

use super::mesh::{Mesh, Paint, gloss, glow, matte};
use crate::maths::Rng;
use crate::race::track::BARRIER;
use glam::{Affine3A, Vec3, vec3};
use std::f32::consts::FRAC_PI_2;

pub const GANTRY_DISTANCE: f32 = 1.5;
/// The middle one of the gantry's three start lights, and the step to the next.
pub const START_LIGHTS: (Vec3, Vec3) = (vec3(0.0, 6.0, -0.8), vec3(1.5, 0.0, 0.0));
/// The bulb of a street lamp.
pub const BULB: Vec3 = vec3(0.0, 8.7, -5.0);

const STEEL: Paint = matte(0x8c93a3);
const DARK: Paint = matte(0x1d2030);
const WHITE: Paint = matte(0xf6f4ee);
const BRIGHT: [u32; 6] = [0xe8402e, 0x2a7de8, 0xffc42a, 0x1fb888, 0xf6f4ee, 0xff7e2a];

/// Five rows of five dots for each letter of the name on the banners.
const NAME: [[u8; 5]; 6] = [
    [0b11110, 0b10001, 0b11110, 0b10010, 0b10001],
    [0b11111, 0b10000, 0b11110, 0b10000, 0b11111],
    [0b11111, 0b00100, 0b00100, 0b00100, 0b00100],
    [0b01110, 0b10001, 0b11111, 0b10001, 0b10001],
    [0b10001, 0b10010, 0b11100, 0b10010, 0b10001],
    [0b11111, 0b10000, 0b11110, 0b10000, 0b11111],
];

/// Slanted letters, each five dots high, from their bottom centre.
fn name(mesh: &mut Mesh, base: Vec3, dot: f32, paint: Paint) {
    for (letter, rows) in NAME.iter().enumerate() {
        for (row, dots) in rows.iter().rev().enumerate() {
            for column in (0..5).filter(|column| dots << column & 0b10000 != 0) {
                let corners = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(dx, dy)| {
                    let (x, y) = ((letter * 6 + column + dx) as f32 - 18.0, (row + dy) as f32);
                    base + vec3(x + 0.25 * y, y, 0.0) * dot
                });
                mesh.polygon(&corners, Vec3::NEG_Z, paint);
            }
        }
    }
}

/// A banner over the road.
pub fn bridge(paint: Paint) -> Mesh {
    let mut mesh = Mesh::default();
    for side in [-1.0, 1.0] {
        mesh.block(vec3(side * (BARRIER + 1.4), -2.0, 0.0), vec3(1.0, 11.8, 1.3), WHITE);
    }
    mesh.block(Vec3::Y * 6.8, vec3(2.0 * BARRIER + 1.8, 2.8, 1.0), paint);
    let mut face = Mesh::default();
    name(&mut face, vec3(0.0, 7.35, -0.53), 0.34, glow(0xffffff));
    for (column, row) in (0..5).flat_map(|column| (0..4).map(move |row| (column, row))) {
        for side in [-1.0, 1.0] {
            let at = vec3(side * (BARRIER - 0.7 * column as f32), 6.8 + 0.7 * row as f32, -0.53);
            face.panel(at, 0.7, 0.7, [WHITE, DARK][(column + row) % 2]);
        }
    }
    around(&mut mesh, &face, 2);
    mesh
}

/// The bridge at the start, with its lights off.
pub fn gantry() -> Mesh {
    let mut mesh = bridge(matte(0xe0242c));
    mesh.block(START_LIGHTS.0 - vec3(0.0, 0.7, -0.8), vec3(4.8, 1.5, 0.6), DARK);
    mesh
}

/// Repeats one side's decoration on two sides or all four.
fn around(mesh: &mut Mesh, side: &Mesh, sides: usize) {
    for quarter in (0..4).step_by(4 / sides) {
        mesh.add(side, Affine3A::from_rotation_y(FRAC_PI_2 * quarter as f32));
    }
}

/// Points right (1) or left (-1).
pub fn chevron(way: f32) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.block(vec3(0.0, -1.0, 0.1), vec3(0.16, 2.6, 0.1), STEEL);
    mesh.block(Vec3::Y * 1.4, vec3(1.9, 1.5, 0.1), DARK);
    for tip in [-0.6, 0.6] {
        let arm = [(-0.6, tip), (-0.05, tip), (0.6, 0.0), (0.05, 0.0)];
        mesh.polygon(
            &arm.map(|(x, y)| vec3(x * way, 2.15 + y, -0.07)),
            Vec3::NEG_Z,
            glow(0xffd02a),
        );
    }
    mesh
}

/// 24 m of seats, with a crowd.
pub fn grandstand(rng: &mut Rng) -> Mesh {
    let mut mesh = Mesh::default();
    for row in 0..6 {
        let step = vec3(0.0, 1.6 + 0.85 * row as f32, 1.3 * row as f32);
        mesh.block(step.with_y(-2.0), vec3(24.0, step.y + 2.0, 1.3), matte(0xb8bdc9));
        for seat in 0..22 {
            if rng.unit() < 0.8 {
                let at = step + Vec3::X * (1.05 * seat as f32 - 11.0 + 0.2 * rng.signed());
                let (height, skin) = (rng.between(0.7, 1.0), [0xf0c29a, 0xc88c5e, 0x7a4c30]);
                mesh.lathe(at, 4, &[(0.3, 0.0), (0.4, height)], matte(rng.pick(&BRIGHT)));
                mesh.block(at + Vec3::Y * height, Vec3::splat(0.34), matte(rng.pick(&skin)));
            }
        }
    }
    for bay in 0..8 {
        let at = |x: f32, y: f32, z: f32| vec3(3.0 * (bay as f32 + x) - 12.0, y, z);
        let section =
            |x| vec![at(x, 10.4, -1.0), at(x, 10.8, -1.0), at(x, 9.6, 7.6), at(x, 9.2, 7.6)];
        mesh.loft(&[section(0.0), section(1.0)], |_, _| [matte(0xe0242c), WHITE][bay % 2]);
        mesh.beam(at(0.5, 5.0, 7.0), at(0.5, 9.4, 7.0), 0.25, STEEL);
    }
    mesh
}

pub fn chalet(rng: &mut Rng) -> Mesh {
    let (width, height) = (rng.between(8.0, 11.0), rng.pick(&[4.0, 6.5]));
    let wall = matte(rng.pick(&[0xf6efdc, 0xf2d9a6, 0xe9c2b0, 0xb9855a]));
    let roof = matte(rng.pick(&[0xc4462e, 0x9a3a2c, 0x4f5668]));
    let mut mesh = Mesh::default();
    mesh.block(Vec3::Y * -3.0, vec3(width, height + 3.0, width), wall);
    let half = width / 2.0 + 0.9;
    let gable = |z: f32| {
        [(0.0, 0.7), (1.0, 0.0), (-1.0, 0.0)].map(|(x, y)| vec3(x * half, height + y * half, z))
    };
    mesh.loft(&[gable(-half).to_vec(), gable(half).to_vec()], |_, _| roof);
    let attic = gable(-half - 0.03).map(|at| at * vec3(0.82, 0.82, 1.0) + Vec3::Y * 0.2 * height);
    mesh.polygon(&attic, Vec3::NEG_Z, matte(0x8a5c3a));
    mesh.block(vec3(half / 2.0, height, 1.0), vec3(0.9, half * 0.7, 0.9), wall);
    let mut windows = Mesh::default();
    for floor in 0..(height / 2.6) as usize {
        for x in [-0.3, 0.0, 0.3] {
            let at = vec3(x * width, 1.3 + 2.6 * floor as f32, -width / 2.0);
            windows.panel(at - Vec3::Z * 0.03, 2.0, 1.4, matte(0x2f7a52));
            windows.panel(at - Vec3::Z * 0.06, 1.1, 1.4, gloss(0x2c3c58));
        }
    }
    around(&mut mesh, &windows, 4);
    mesh
}

/// An office block at most 22 m wide, with some windows lit.
pub fn tower(rng: &mut Rng) -> Mesh {
    let (width, floors) = (rng.between(15.0, 22.0), 5 + (17.0 * rng.unit().powi(2)) as usize);
    let height = 4.0 * floors as f32 + 2.0;
    let wall = matte(rng.pick(&[0x4a4f78, 0x5d5480, 0x3a4668, 0x76688a]));
    let light = glow(rng.pick(&[0xffd98a, 0xffe9b8, 0xa8e4ff, 0xffc070]));
    let neon = glow(rng.pick(&[0xff4fa8, 0x3ff0ff, 0xffb02a, 0x9a7aff]));
    let columns = rng.pick(&[2, 4, 5]);
    let mut mesh = Mesh::default();
    mesh.block(Vec3::Y * -6.0, vec3(width, height + 6.0, width), wall);
    mesh.block(Vec3::Y * height, vec3(0.55 * width, 4.0, 0.55 * width), wall.times(0.85));
    let mut side = Mesh::default();
    let (front, pitch) = (-width / 2.0 - 0.08, (width - 1.5) / columns as f32);
    for (floor, column) in (1..floors).flat_map(|floor| (0..columns).map(move |at| (floor, at))) {
        if rng.unit() < 0.6 {
            let x = pitch * (column as f32 + 0.5 - columns as f32 / 2.0);
            let lit = light.towards(wall, 0.6 * rng.unit().powi(2));
            side.panel(vec3(x, 4.0 * floor as f32 + 1.5, front), pitch - 1.2, 1.9, lit);
        }
    }
    side.panel(vec3(0.0, rng.pick(&[3.4, height - 0.9]), front), width, 0.6, neon);
    around(&mut mesh, &side, 4);
    mesh
}

pub fn containers(rng: &mut Rng) -> Mesh {
    let mut mesh = Mesh::default();
    for z in [-2.7, 0.0, 2.7] {
        for level in 0..rng.pick(&[2, 3, 4]) {
            let base = vec3(0.4 * rng.signed(), 2.7 * level as f32 - 1.5, z);
            mesh.block(base, vec3(12.0, 2.6, 2.5), matte(rng.pick(&BRIGHT)));
        }
    }
    mesh
}

pub fn crane(rng: &mut Rng) -> Mesh {
    let paint = matte(rng.pick(&[0xff7e2a, 0xffc42a]));
    let mut mesh = Mesh::default();
    for (x, z) in [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)] {
        mesh.beam(vec3(6.0 * x, -6.0, 6.0 * z), vec3(3.0 * x, 28.0, 4.0 * z), 1.1, paint);
        mesh.beam(vec3(4.8 * x, 8.0, 5.2 * z), vec3(-4.0 * z, 17.0, 4.6 * x), 0.6, paint);
    }
    mesh.block(vec3(0.0, 27.0, 12.0), vec3(3.0, 2.0, 52.0), paint);
    mesh.block(vec3(0.0, 28.0, -3.0), vec3(7.5, 4.0, 10.0), WHITE);
    for foot in [-13.0, 2.0, 22.0, 37.0] {
        mesh.beam(vec3(0.0, 29.0, foot), vec3(0.0, 42.0, 2.0), 0.5, paint);
    }
    mesh.block(vec3(0.0, 42.0, 2.0), Vec3::ONE, glow(0xff3030));
    mesh
}

pub fn street_lamp() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.beam(Vec3::NEG_Y, Vec3::Y * 8.0, 0.22, STEEL);
    mesh.beam(Vec3::Y * 8.0, BULB + Vec3::Y * 0.3, 0.16, STEEL);
    mesh.block(BULB, vec3(0.5, 0.2, 1.3), glow(0xfff0c8));
    mesh
}

pub fn sailing_boat(rng: &mut Rng) -> Mesh {
    let mut mesh = Mesh::default();
    let rib =
        |(z, half): (f32, f32)| vec![vec3(-half, 1.0, z), vec3(half, 1.0, z), vec3(0.0, -1.5, z)];
    mesh.loft(&[(-4.0, 1.2), (0.5, 1.6), (5.0, 0.05)].map(rib), |_, _| WHITE);
    for (reach, paint) in [(-4.2, WHITE), (4.4, matte(rng.pick(&BRIGHT)))] {
        let sail = [vec3(0.0, 1.6, 0.5), vec3(0.0, 12.0, 0.5), vec3(0.8, 1.8, reach)];
        mesh.polygon(&sail, Vec3::X, paint);
        mesh.polygon(&sail, Vec3::NEG_X, paint);
    }
    mesh
}

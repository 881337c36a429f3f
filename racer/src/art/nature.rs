//! Trees, rocks and what floats in the sky. Each model stands on the origin, with roots below it.

use super::mesh::{Mesh, Paint, Surface, compass, matte, rings};
use crate::maths::Rng;
use glam::{Vec3, vec3};
use std::f32::consts::PI;

const BARK: Paint = matte(0x6b4a34);
const STRATA: [Paint; 4] = [matte(0xb5532f), matte(0xd47a45), matte(0xc2623a), matte(0xe6a066)];

pub fn pine(rng: &mut Rng) -> Mesh {
    let height = rng.between(9.0, 18.0);
    let green = matte(0x1f6b45).towards(matte(0x468f3c), rng.unit());
    let mut mesh = Mesh::default();
    mesh.lathe(Vec3::ZERO, 4, &[(0.45, -1.0), (0.0, height * 0.8)], BARK);
    for (radius, from, to, light) in
        [(0.25, 0.15, 0.62, 0.9), (0.19, 0.4, 0.82, 1.0), (0.125, 0.65, 1.0, 1.12)]
    {
        let tier = [(radius * height, from * height), (0.0, to * height)];
        mesh.lathe(Vec3::ZERO, 6, &tier, green.times(light));
    }
    mesh
}

/// A pine for hillsides far from the road.
pub fn far_pine(rng: &mut Rng) -> Mesh {
    let height = rng.between(11.0, 19.0);
    let green = matte(0x1f6b45).towards(matte(0x3a8240), rng.unit());
    let mut mesh = Mesh::default();
    mesh.lathe(Vec3::ZERO, 5, &[(0.26 * height, -1.0), (0.0, height)], green);
    mesh
}

pub fn leafy_tree(rng: &mut Rng) -> Mesh {
    let leaves = matte(rng.pick(&[0x5fae3a, 0x79b83c, 0x4c9c40, 0xe8a62e, 0xf2a0bc]));
    let size = rng.between(5.5, 8.5);
    let mut mesh = Mesh::default();
    mesh.lathe(Vec3::ZERO, 5, &[(0.45, -1.0), (0.22, size * 0.6)], BARK);
    mesh.lump(Vec3::Y * size * 0.45, Vec3::splat(size) * vec3(1.0, 0.85, 1.0), leaves, rng);
    mesh.lump(vec3(0.4, 0.38, 0.1) * size, Vec3::splat(size * 0.55), leaves.times(1.08), rng);
    mesh
}

pub fn boulder(rng: &mut Rng) -> Mesh {
    mound(matte(0x9a9ca6), rng.between(1.5, 4.5), rng)
}

pub fn red_boulder(rng: &mut Rng) -> Mesh {
    mound(rng.pick(&STRATA), rng.between(1.5, 6.0), rng)
}

pub fn bush(rng: &mut Rng) -> Mesh {
    mound(matte(0x3f8a3c).towards(matte(0x8a9c3e), rng.unit()), rng.between(1.8, 3.2), rng)
}

fn mound(paint: Paint, size: f32, rng: &mut Rng) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.lump(Vec3::Y * -0.15 * size, vec3(size, 0.75 * size, 1.2 * size), paint, rng);
    mesh
}

pub fn cactus(rng: &mut Rng) -> Mesh {
    let (height, green) = (rng.between(4.5, 8.0), matte(0x4f9a52).times(rng.between(0.85, 1.1)));
    let mut mesh = Mesh::default();
    mesh.lathe(Vec3::ZERO, 6, &[(0.48, -1.0), (0.52, height - 0.5), (0.2, height)], green);
    for side in [-1.0, 1.0] {
        let elbow = vec3(1.35 * side, height * rng.between(0.35, 0.6), 0.0);
        mesh.beam(vec3(0.0, elbow.y - 0.3, 0.0), elbow + Vec3::Y * 0.25, 0.5, green);
        mesh.lathe(elbow, 5, &[(0.33, 0.0), (0.36, height * 0.3), (0.1, height * 0.35)], green);
    }
    mesh
}

/// A pillar of layered rock, at most 20 m in radius.
pub fn butte(rng: &mut Rng) -> Mesh {
    let (radius, height) = (rng.between(9.0, 16.0), rng.between(20.0, 52.0));
    let layers = [(1.25, -0.2), (1.0, 0.14), (0.84, 0.24), (0.8, 0.5), (0.7, 0.56), (0.72, 0.82)];
    let profile = [&layers[..], &[(0.76, 0.9), (0.6, 1.0)]].concat();
    let profile: Vec<_> = profile.iter().map(|(r, y)| (r * radius, y * height)).collect();
    let mut mesh = Mesh::default();
    let rings = rings(Vec3::ZERO, 8, &profile, || rng.between(0.9, 1.08));
    mesh.loft(&rings, |layer, _| STRATA[layer % STRATA.len()]);
    mesh
}

/// A natural bridge, over a road that runs along z.
pub fn rock_arch(rng: &mut Rng) -> Mesh {
    const JOINTS: usize = 10;
    let ring = |joint: usize| {
        let outward = compass(PI * (1.1 * joint as f32 / JOINTS as f32 - 0.55));
        let outward = vec3(outward.x, outward.z, 0.0);
        let (middle, girth) = (outward * vec3(22.0, 19.0, 0.0), 3.2 + 3.5 * outward.x.powi(4));
        let around = rings(Vec3::ZERO, 6, &[(girth, 0.0)], || rng.between(0.85, 1.15)).remove(0);
        around.iter().map(|at| middle + outward * at.x + Vec3::Z * at.z * 1.5).collect()
    };
    let mut mesh = Mesh::default();
    mesh.loft(&(0..=JOINTS).map(ring).collect::<Vec<_>>(), |joint, _| STRATA[joint % 3]);
    mesh
}

/// A cloud, whose shading is its own, so that it stays soft in any light.
pub fn cloud(colour: Vec3, underside: Vec3, rng: &mut Rng) -> Mesh {
    let mut mesh = Mesh::default();
    for (x, size) in [(-0.8, 0.6), (-0.3, 0.9), (0.2, 1.1), (0.85, 0.65)] {
        let size = size * rng.between(130.0, 190.0);
        let paint = Paint { colour, surface: Surface::Glow };
        mesh.lump(
            vec3(x * 130.0, 0.0, 30.0 * rng.signed()),
            vec3(1.0, 0.4, 1.0) * size,
            paint,
            rng,
        );
    }
    for face in &mut mesh.faces {
        face.paint.colour =
            colour.lerp(underside, 0.16 * (1.0 - face.normal.y + 0.3 * face.normal.x));
    }
    mesh
}

pub fn balloon(rng: &mut Rng) -> Mesh {
    let colours = rng.pick(&[[0xf0402e, 0xffd23c], [0x2a7de8, 0xffffff], [0xff8a1e, 0x8a3cd8]]);
    let profile = [(1.6, 4.0), (6.5, 11.0), (9.0, 17.0), (8.2, 22.0), (5.0, 26.0), (0.0, 27.5)];
    let mut mesh = Mesh::default();
    mesh.loft(&rings(Vec3::ZERO, 12, &profile, || 1.0), |_, gore| matte(colours[gore % 2]));
    mesh.block(Vec3::ZERO, vec3(2.2, 1.8, 2.2), BARK);
    mesh.beam(Vec3::ZERO, Vec3::Y * 4.5, 0.3, BARK);
    mesh
}

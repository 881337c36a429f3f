//! Flat-shaded models, and the few solids that all of them are made from.

use crate::maths::Rng;
use glam::{Affine3A, Vec3, vec3};
use std::f32::consts::TAU;

/// A colour from its hex code, with channels from 0 to 1.
pub const fn rgb(hex: u32) -> Vec3 {
    let [_, red, green, blue] = hex.to_be_bytes();
    vec3(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0)
}

/// How a surface takes the light.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    Matte,
    /// Mirrors the sky and the sun a little.
    Gloss,
    /// Gives its own light.
    Glow,
}

#[derive(Clone, Copy, Debug)]
pub struct Paint {
    pub colour: Vec3,
    pub surface: Surface,
}

pub const fn matte(hex: u32) -> Paint {
    Paint { colour: rgb(hex), surface: Surface::Matte }
}

pub const fn gloss(hex: u32) -> Paint {
    Paint { colour: rgb(hex), surface: Surface::Gloss }
}

pub const fn glow(hex: u32) -> Paint {
    Paint { colour: rgb(hex), surface: Surface::Glow }
}

impl Paint {
    pub fn times(self, brightness: f32) -> Self {
        Self { colour: self.colour * brightness, ..self }
    }

    pub fn towards(self, other: Self, share: f32) -> Self {
        Self { colour: self.colour.lerp(other.colour, share), ..self }
    }
}

/// A triangle, seen only from the side of its normal.
#[derive(Clone, Copy)]
pub struct Face {
    pub corners: [Vec3; 3],
    pub normal: Vec3,
    pub paint: Paint,
}

impl Face {
    pub fn centre(&self) -> Vec3 {
        (self.corners[0] + self.corners[1] + self.corners[2]) / 3.0
    }

    /// Lit windows, lettering and crumbs add nothing to the shadow of what they are on.
    pub fn casts_shadow(&self) -> bool {
        let [a, b, c] = self.corners;
        self.paint.surface != Surface::Glow && (b - a).cross(c - a).length() > 0.5
    }

    /// The face after a move and a turn.
    pub fn placed(&self, place: &Affine3A) -> Self {
        let corner = |index: usize| place.transform_point3(self.corners[index]);
        let normal = place.transform_vector3(self.normal);
        Self { corners: [corner(0), corner(1), corner(2)], normal, paint: self.paint }
    }
}

#[derive(Clone, Default)]
pub struct Mesh {
    pub faces: Vec<Face>,
}

impl Mesh {
    /// A convex polygon that faces roughly `outward`. It is lit as one, even if it is not flat.
    pub fn polygon(&mut self, corners: &[Vec3], outward: Vec3, paint: Paint) {
        let fan = || corners[1..].windows(2).map(|edge| [corners[0], edge[0], edge[1]]);
        let area = |[a, b, c]: &[Vec3; 3]| (b - a).cross(c - a);
        let normal = fan().map(|corners| area(&corners)).sum::<Vec3>().normalize_or_zero();
        let normal = normal * normal.dot(outward).signum();
        let solid = fan().filter(|corners| area(corners).length_squared() > 1e-9);
        self.faces.extend(solid.map(|corners| Face { corners, normal, paint }));
    }

    /// A skin over convex rings with equally many points, closed at both ends. `paint` is given
    /// the numbers of the first ring and the first point of each quad.
    pub fn loft(&mut self, rings: &[Vec<Vec3>], paint: impl Fn(usize, usize) -> Paint) {
        let centre = |ring: &[Vec3]| ring.iter().sum::<Vec3>() / ring.len() as f32;
        for (level, pair) in rings.windows(2).enumerate() {
            let inside = centre(&pair[0]).midpoint(centre(&pair[1]));
            for side in 0..pair[0].len() {
                let next = (side + 1) % pair[0].len();
                let quad = [pair[0][side], pair[0][next], pair[1][next], pair[1][side]];
                self.polygon(&quad, centre(&quad) - inside, paint(level, side));
            }
        }
        let last = rings.len() - 1;
        for (end, inner) in [(0, 1), (last, last - 1)] {
            let outward = centre(&rings[end]) - centre(&rings[inner]);
            self.polygon(&rings[end], outward, paint(end.min(inner), 0));
        }
    }

    /// A box that stands on `base`.
    pub fn block(&mut self, base: Vec3, size: Vec3, paint: Paint) {
        let ring = |y: f32| {
            let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
            corners.map(|(x, z)| base + size * vec3(x, y, z)).to_vec()
        };
        self.loft(&[ring(0.0), ring(1.0)], |_, _| paint);
    }

    /// A square bar between two points.
    pub fn beam(&mut self, from: Vec3, to: Vec3, thickness: f32, paint: Paint) {
        let (u, v) = (to - from).normalize().any_orthonormal_pair();
        let ring = |end: Vec3| [u + v, u - v, -u - v, v - u].map(|at| end + at * thickness / 2.0);
        self.loft(&[ring(from).to_vec(), ring(to).to_vec()], |_, _| paint);
    }

    /// An upright solid of revolution, from pairs of radius and height.
    pub fn lathe(&mut self, base: Vec3, sides: usize, profile: &[(f32, f32)], paint: Paint) {
        self.loft(&rings(base, sides, profile, || 1.0), |_, _| paint);
    }

    /// A lumpy ball with a flat underside: a bush, a boulder or a cloud.
    pub fn lump(&mut self, base: Vec3, size: Vec3, paint: Paint, rng: &mut Rng) {
        let profile = [(0.3, 0.0), (0.5, 0.33), (0.42, 0.72), (0.14, 1.0)];
        let mut rings = rings(Vec3::ZERO, 6, &profile, || rng.between(0.82, 1.18));
        rings.iter_mut().flatten().for_each(|point| *point = base + *point * size);
        self.loft(&rings, |_, _| paint);
    }

    /// An upright rectangle that faces -z, as the driver sees it, from its bottom centre.
    pub fn panel(&mut self, base: Vec3, width: f32, height: f32, paint: Paint) {
        let corners = [(-0.5, 0.0), (0.5, 0.0), (0.5, 1.0), (-0.5, 1.0)];
        let corners = corners.map(|(x, y)| base + vec3(x * width, y * height, 0.0));
        self.polygon(&corners, Vec3::NEG_Z, paint);
    }

    /// Adds a copy of another model, moved and turned.
    pub fn add(&mut self, model: &Self, place: Affine3A) {
        self.faces.extend(model.faces.iter().map(|face| face.placed(&place)));
    }
}

/// Level circles from pairs of radius and height. Each point's radius is scaled by `wobble`.
pub fn rings(
    base: Vec3,
    sides: usize,
    profile: &[(f32, f32)],
    mut wobble: impl FnMut() -> f32,
) -> Vec<Vec<Vec3>> {
    let mut point = |(radius, height): (f32, f32), side: usize| {
        base + compass(TAU * side as f32 / sides as f32) * radius * wobble() + Vec3::Y * height
    };
    profile.iter().map(|&level| (0..sides).map(|side| point(level, side)).collect()).collect()
}

/// The level direction so many radians clockwise from north.
pub fn compass(angle: f32) -> Vec3 {
    let (east, north) = libm::sincosf(angle);
    vec3(east, 0.0, north)
}

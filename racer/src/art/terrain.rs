//! The land around a track, its water and the mountains behind.

use super::mesh::{Mesh, Paint, compass, gloss};
use super::theme::Theme;
use crate::maths::{Rng, lerp, noise, ramp};
use crate::race::track::{BARRIER, Track};
use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use std::f32::consts::TAU;

const CELL: f32 = 14.0;
const CELLS: usize = 92;
/// From the middle of the world to where the mountains take over.
pub const RADIUS: f32 = CELL * CELLS as f32 / 2.0;
pub const WATER_LEVEL: f32 = 1.0;
/// The land lies this far under the road, so that its coarse cells never poke through.
const UNDER_ROAD: f32 = 0.7;

pub struct Terrain {
    theme: &'static Theme,
    track: &'static Track,
    heights: Vec<f32>,
}

impl Terrain {
    pub fn new(theme: &'static Theme, track: &'static Track) -> Self {
        let mut terrain = Self { theme, track, heights: Vec::new() };
        let corners = (0..=CELLS).flat_map(|row| (0..=CELLS).map(move |column| (column, row)));
        terrain.heights = corners.map(|(column, row)| terrain.sculpt(spot(column, row))).collect();
        terrain
    }

    /// How far the centre line is, and how high it is there.
    pub fn road_near(&self, at: Vec2) -> (f32, f32) {
        let points = self.track.points();
        let away = |index: &usize| points[*index].xz().distance_squared(at);
        let nearer = |a: &usize, b: &usize| away(a).total_cmp(&away(b));
        let rough = (0..points.len()).step_by(8).min_by(nearer).unwrap_or(0) + points.len();
        let near = (rough - 5..=rough + 5).map(|index| index % points.len()).min_by(nearer);
        let index = near.unwrap_or(0);
        let along = self.track.axes(index as f32 * self.track.spacing(), 0.0).z_axis;
        let beyond = (at - points[index].xz()).dot(along.xz());
        (away(&index).sqrt(), points[index].y + beyond.clamp(-2.0, 2.0) * along.y)
    }

    fn sculpt(&self, at: Vec2) -> f32 {
        let (away, road) = self.road_near(at);
        // Far from the road, every stretch has a say, so that there is no cliff between two.
        let votes =
            self.track.points().iter().step_by(12).map(|point| {
                vec2(point.y, 1.0) / (point.xz().distance_squared(at) + 400.0).powi(2)
            });
        let votes = votes.sum::<Vec2>();
        let hills = noise(at / 130.0).powi(2) * 1.3 + 0.25 * noise(at / 41.0) - 0.2;
        let wild = votes.x / votes.y + self.theme.relief[0] * hills * ramp(15.0, 130.0, away);
        lerp(road - UNDER_ROAD, self.flooded(at, wild), ramp(22.0, 50.0, away))
    }

    fn flooded(&self, at: Vec2, height: f32) -> f32 {
        let Some((middle, radius)) = self.theme.water else { return height };
        // A bay that reaches the edge of the land opens to the sea.
        let outward = (at - middle).dot(middle.normalize()).max(0.0);
        let to_sea = if middle.length() + radius > RADIUS { 0.9 * outward } else { 0.0 };
        let shore = (at.distance(middle) - to_sea) * (0.92 + 0.16 * noise(at / 50.0));
        lerp(WATER_LEVEL - 4.0, height, ramp(radius - 45.0, radius + 45.0, shore))
    }

    fn corner(&self, column: usize, row: usize) -> Vec3 {
        let at = spot(column, row);
        vec3(at.x, self.heights[row * (CELLS + 1) + column], at.y)
    }

    /// The height of the land as it is drawn.
    pub fn height(&self, at: Vec2) -> f32 {
        let cell = ((at + RADIUS) / CELL).clamp(Vec2::ZERO, Vec2::splat(CELLS as f32 - 0.01));
        let height =
            |dx: usize, dy: usize| self.corner(cell.x as usize + dx, cell.y as usize + dy).y;
        let within = cell.fract();
        let between = if within.x > within.y { height(1, 0) } else { height(0, 1) };
        let (most, least) = (within.max_element(), within.min_element());
        height(0, 0) * (1.0 - most) + between * (most - least) + height(1, 1) * least
    }

    /// The height of whatever a shadow falls on: road, land or water.
    pub fn surface(&self, at: Vec2) -> f32 {
        let (away, road) = self.road_near(at);
        let land = self.height(at).max(WATER_LEVEL);
        lerp(road, land, ramp(BARRIER + 1.0, BARRIER + 5.0, away))
    }

    pub fn build(&self, mesh: &mut Mesh) {
        let mut rng = Rng::new(1);
        for (column, row) in (0..CELLS).flat_map(|row| (0..CELLS).map(move |column| (column, row)))
        {
            let cell = [(0, 0), (1, 0), (1, 1), (0, 1)];
            let [a, b, c, d] = cell.map(|(dx, dy)| self.corner(column + dx, row + dy));
            if a.xz().length() < RADIUS + CELL {
                self.facet(mesh, [a, b, c], &mut rng);
                self.facet(mesh, [a, c, d], &mut rng);
            }
        }
        self.mountains(mesh, &mut rng);
    }

    fn mountains(&self, mesh: &mut Mesh, rng: &mut Rng) {
        const SPOKES: usize = 84;
        let foot = RADIUS - 3.0 * CELL;
        let bands = [(0, 0), (90, 12), (200, 22), (330, 42), (450, 62), (580, 88), (720, 100)];
        let ring = |(out, percent): (u16, u8)| {
            let point = |spoke: usize| {
                let angle = TAU * (spoke as f32 + 0.3 * rng.signed()) / SPOKES as f32;
                let at = compass(angle) * (foot + f32::from(out) * rng.between(0.94, 1.06));
                let ridge = 1.0 - (2.0 * noise(at.xz() / 330.0) - 1.0).abs();
                let crags = 0.2 + 0.7 * ridge * ridge + 0.2 * rng.unit();
                let height = self.theme.relief[1] * f32::from(percent) / 100.0 * crags;
                let hidden_foot = self.height(at.xz()) - 4.0;
                at.with_y(if out == 0 { hidden_foot } else { self.flooded(at.xz(), height) })
            };
            (0..SPOKES).map(point).collect::<Vec<_>>()
        };
        for pair in bands.map(ring).windows(2) {
            for (spoke, next) in (0..SPOKES).map(|spoke| (spoke, (spoke + 1) % SPOKES)) {
                self.facet(mesh, [pair[0][spoke], pair[0][next], pair[1][next]], rng);
                self.facet(mesh, [pair[0][spoke], pair[1][next], pair[1][spoke]], rng);
            }
        }
    }

    /// A triangle of land, and the water over it.
    fn facet(&self, mesh: &mut Mesh, corners: [Vec3; 3], rng: &mut Rng) {
        if corners.iter().any(|corner| corner.y > WATER_LEVEL) {
            let paint = self.paint(corners).times(rng.between(0.975, 1.025));
            mesh.polygon(&corners, Vec3::Y, paint);
        }
        if corners.iter().any(|corner| corner.y < WATER_LEVEL) {
            let water = gloss(0x1b74b8).times(rng.between(0.94, 1.06));
            mesh.polygon(&corners.map(|corner| corner.with_y(WATER_LEVEL)), Vec3::Y, water);
        }
    }

    fn paint(&self, [a, b, c]: [Vec3; 3]) -> Paint {
        let Theme { ground, rock, peaks, relief, .. } = *self.theme;
        let centre = (a + b + c) / 3.0;
        let level = (b - a).cross(c - a).normalize().y.abs();
        let altitude = centre.y / relief[1] + 0.12 * (noise(centre.xz() / 90.0) - 0.5);
        ground[0]
            .towards(ground[1], noise(centre.xz() / 70.0))
            .towards(rock, ramp(0.86, 0.72, level).max(ramp(0.17, 0.3, altitude)))
            .towards(peaks, ramp(0.43, 0.5, altitude))
    }
}

fn spot(column: usize, row: usize) -> Vec2 {
    vec2(column as f32, row as f32) * CELL - RADIUS
}

//! Decides what stands where.

use super::mesh::{Mesh, compass, glow, matte, rings};
use super::terrain::{RADIUS, Terrain, WATER_LEVEL};
use super::theme::{Theme, Zone};
use super::{buildings, nature};
use crate::maths::{Rng, noise};
use crate::race::track::{BARRIER, Track};
use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles, vec3};
use std::f32::consts::{FRAC_PI_2, TAU};

type Model = fn(&mut Rng) -> Mesh;

/// Things further than this from the road cast no shadow that anyone would see.
const SHADOW_RANGE: f32 = 70.0;

/// A model, the radius that it needs, how many to try for in 100 m, and how far out at most.
fn planting(zone: Zone) -> &'static [(Model, f32, f32, f32)] {
    use {buildings::*, nature::*};
    match zone {
        Zone::Meadow => {
            &[(leafy_tree, 4.0, 5.0, 50.0), (bush, 1.5, 7.0, 25.0), (boulder, 2.5, 3.0, 40.0)]
        }
        Zone::Forest => {
            &[(leafy_tree, 4.0, 5.0, 8.0), (pine, 2.0, 150.0, 42.0), (bush, 1.0, 12.0, 3.0)]
        }
        Zone::Village => {
            &[(chalet, 8.0, 26.0, 36.0), (leafy_tree, 3.5, 18.0, 40.0), (bush, 1.5, 14.0, 9.0)]
        }
        Zone::Desert => &[(cactus, 2.0, 3.0, 50.0), (red_boulder, 3.0, 5.0, 60.0)],
        Zone::Cacti => {
            &[(cactus, 1.8, 42.0, 40.0), (bush, 1.5, 20.0, 30.0), (red_boulder, 3.0, 9.0, 30.0)]
        }
        Zone::Gorge => {
            &[(butte, 17.0, 26.0, 22.0), (red_boulder, 2.0, 16.0, 4.0), (cactus, 1.5, 6.0, 4.0)]
        }
        Zone::Downtown => &[(tower, 14.0, 22.0, 5.0), (tower, 14.0, 9.0, 70.0)],
        Zone::Docks => &[(crane, 10.0, 2.0, 36.0), (containers, 7.0, 20.0, 30.0)],
        Zone::Park => &[(leafy_tree, 3.5, 14.0, 35.0), (bush, 1.5, 6.0, 12.0)],
    }
}

pub struct Scenery<'a> {
    theme: &'static Theme,
    track: &'static Track,
    terrain: &'a Terrain,
    rng: Rng,
    /// The ground that is taken, as circles.
    taken: Vec<(Vec2, f32)>,
    pub props: Mesh,
    pub shadows: Mesh,
    /// What the lamps cast on the road.
    pub pools: Mesh,
    pub bulbs: Vec<Vec3>,
}

impl<'a> Scenery<'a> {
    pub fn new(theme: &'static Theme, track: &'static Track, terrain: &'a Terrain) -> Self {
        let mut scenery = Self {
            theme,
            track,
            terrain,
            rng: Rng::new(3),
            taken: Vec::new(),
            props: Mesh::default(),
            shadows: Mesh::default(),
            pools: Mesh::default(),
            bulbs: Vec::new(),
        };
        scenery.furnish_track();
        scenery.line_track();
        scenery.fill_distance();
        scenery
    }

    /// The start, and what lines or spans the road.
    fn furnish_track(&mut self) {
        self.beside(&buildings::gantry(), buildings::GANTRY_DISTANCE, 0.0, 0.0);
        for (distance, side) in
            [(-42.0, -1.0), (-16.0, -1.0), (18.0, -1.0), (-29.0, 1.0), (18.0, 1.0)]
        {
            let stand = buildings::grandstand(&mut self.rng);
            self.beside(&stand, distance, side * (BARRIER + 4.0), side * FRAC_PI_2);
            self.taken.push((self.track.spot(distance, side * (BARRIER + 7.0), 0.0).xz(), 13.0));
        }
        for (share, colour) in [(0.36, 0x1f74f2), (0.81, 0x7a3cd8)] {
            self.beside(&buildings::bridge(matte(colour)), share * self.track.length(), 0.0, 0.0);
        }
        for index in (0..self.track.points().len()).step_by(4) {
            let distance = index as f32 * self.track.spacing();
            let bend = self.track.bend(distance);
            if bend.abs() > 0.011 {
                let way = bend.signum();
                self.beside(&buildings::chevron(way), distance, -way * (BARRIER + 1.4), -way * 0.5);
            }
            if self.theme.is_dark && index % 8 == 4 {
                self.light(distance, if index % 16 == 4 { 1.0 } else { -1.0 });
            }
            if index % 28 == 0 && self.theme.zone(distance / self.track.length()) == Zone::Gorge {
                let arch = nature::rock_arch(&mut self.rng);
                self.beside(&arch, distance, 0.0, 0.0);
            }
        }
    }

    fn light(&mut self, distance: f32, side: f32) {
        let offset = side * (BARRIER + 1.0);
        let place = self.beside(&buildings::street_lamp(), distance, offset, side * FRAC_PI_2);
        self.bulbs.push(place.transform_point3(buildings::BULB));
        for radius in [3.8, 5.2, 6.5] {
            let disc = rings(Vec3::ZERO, 18, &[(radius, 0.0)], || 1.0).remove(0);
            let on_road =
                |at: &Vec3| self.track.spot(distance + 1.5 * at.z, side * 4.8 + at.x, 0.05);
            self.pools.polygon(
                &disc.iter().map(on_road).collect::<Vec<_>>(),
                Vec3::Y,
                glow(0xffd9a0),
            );
        }
    }

    /// Each zone's own planting.
    fn line_track(&mut self) {
        let mut from = 0.0;
        let rest_of_lap = (1.0, self.theme.zones[0].1);
        for &(until, zone) in self.theme.zones.iter().chain([&rest_of_lap]) {
            let (start, end) = (from * self.track.length(), until * self.track.length());
            for &(model, radius, per_100m, spread) in planting(zone) {
                for _ in 0..((end - start) / 100.0 * per_100m) as usize {
                    let out = BARRIER + 2.5 + radius + spread * self.rng.unit().powi(2);
                    let side = self.rng.signed().signum();
                    let axes = self.track.axes(self.rng.between(start, end), side * out);
                    let along = libm::atan2f(axes.z_axis.x, axes.z_axis.z);
                    let is_built = radius > 5.0 && zone != Zone::Gorge;
                    let turn = if is_built { side * FRAC_PI_2 } else { TAU * self.rng.unit() };
                    self.plant(model, axes.translation.xz(), radius, along + turn);
                }
            }
            from = until;
        }
    }

    /// Far woods, rocks or towers, and what is on the water and in the sky.
    fn fill_distance(&mut self) {
        let (model, radius, tries): (Model, _, _) = match self.theme.zones[0].1 {
            Zone::Desert => (nature::butte, 20.0, 130),
            Zone::Downtown => (buildings::tower, 18.0, 150),
            _ => (nature::far_pine, 3.0, 3000),
        };
        for _ in 0..tries {
            let at = self.anywhere().xz();
            if noise(at / 110.0 + 9.0) > 0.52 && self.terrain.road_near(at).0 > SHADOW_RANGE {
                self.plant(model, at, radius, 0.0);
            }
        }
        let mut boats = 0;
        for _ in 0..400 {
            let at = self.anywhere();
            if boats < 9 && self.terrain.height(at.xz()) < WATER_LEVEL - 2.5 {
                self.float(buildings::sailing_boat, at.with_y(WATER_LEVEL));
                boats += 1;
            }
        }
        for index in (0..self.track.points().len()).step_by(90).filter(|_| !self.theme.is_dark) {
            let away = vec3(90.0 * self.rng.signed(), self.rng.between(55.0, 110.0), 130.0);
            self.float(nature::balloon, self.track.points()[index] + away);
        }
        for cloud in 0..22 {
            let angle = TAU * (cloud as f32 + self.rng.unit()) / 22.0;
            let at = compass(angle) * self.rng.between(1100.0, 2000.0);
            let model = nature::cloud(self.theme.clouds, self.theme.sky[1], &mut self.rng);
            self.props.add(&model, place(at.with_y(self.rng.between(330.0, 680.0)), angle));
        }
    }

    fn anywhere(&mut self) -> Vec3 {
        compass(TAU * self.rng.unit()) * (RADIUS - 40.0) * self.rng.unit().sqrt()
    }

    fn float(&mut self, model: Model, at: Vec3) {
        self.props.add(&model(&mut self.rng), place(at, TAU * self.rng.unit()));
    }

    /// Puts a model on dry land, if there is room.
    fn plant(&mut self, model: Model, at: Vec2, radius: f32, turn: f32) {
        let (away, height) = (self.terrain.road_near(at).0, self.terrain.height(at));
        let crowds = |(other, room): &(Vec2, f32)| at.distance(*other) < 0.85 * (radius + room);
        if away < BARRIER + 2.0 + radius || height < WATER_LEVEL || self.taken.iter().any(crowds) {
            return;
        }
        self.taken.push((at, radius));
        let model = model(&mut self.rng);
        self.stand(&model, place(vec3(at.x, height, at.y), turn), away < SHADOW_RANGE);
    }

    /// Puts a model upright at the road's height, turned from the road's direction.
    fn beside(&mut self, model: &Mesh, distance: f32, offset: f32, turn: f32) -> Affine3A {
        let axes = self.track.axes(distance, offset);
        let along = libm::atan2f(axes.z_axis.x, axes.z_axis.z);
        let place = place(axes.translation.into(), along + turn);
        self.stand(model, place, true);
        place
    }

    fn stand(&mut self, model: &Mesh, place: Affine3A, casts_shadow: bool) {
        let first = self.props.faces.len();
        self.props.add(model, place);
        let slant = self.theme.shadow_slant();
        let fall = |corner: Vec3| {
            let at = corner.xz() - slant * (corner.y - place.translation.y).max(0.0);
            vec3(at.x, self.terrain.surface(at) + 0.06, at.y)
        };
        let sun = vec3(slant.x, 1.0, slant.y);
        for face in self.props.faces[first..].iter().filter(|_| casts_shadow) {
            if face.normal.dot(sun) > 0.0 && face.casts_shadow() {
                self.shadows.polygon(&face.corners.map(fall), Vec3::Y, face.paint);
            }
        }
    }
}

fn place(at: Vec3, turn: f32) -> Affine3A {
    Affine3A::from_rotation_translation(Quat::from_rotation_y(turn), at)
}

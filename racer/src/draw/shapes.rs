//! Turns one moment of a race into triangles and sprites.

use super::View;
use super::lens::Lens;
use super::particles::{disc, project_motes};
use super::raster::{Fill, Raster};
use super::rgba;
use crate::art::buildings::{GANTRY_DISTANCE, START_LIGHTS};
use crate::art::car::{EXHAUST, HEADLIGHT, HUBS, Models, TAIL_LIGHT, WHEEL_RADIUS};
use crate::art::mesh::{Face, Mesh, Surface, compass, rgb};
use crate::art::theme::Theme;
use crate::art::{Chunk, Landscape};
use crate::maths::{Rng, ramp};
use crate::race::car::Car;
use crate::race::track::Track;
use glam::{Affine3A, Vec3, Vec3A, vec3};
use std::f32::consts::TAU;

/// Shadows and pools of light fade out over these distances.
const WASH_RANGE: (f32, f32) = (110.0, 190.0);
/// Further than any mountain or cloud.
const SKY_DISTANCE: f32 = 10_000.0;

pub struct Shapes<'a> {
    pub raster: &'a mut Raster,
    pub lens: &'a Lens,
    pub landscape: &'static Landscape,
}

impl Shapes<'_> {
    /// The ground comes first, then what falls on it, then what stands on it.
    pub fn add_all(&mut self, view: &View) {
        let (landscape, race, track) = (self.landscape, view.race, view.race.track());
        self.chunks(&landscape.ground, Fill::Solid);
        self.chunks(&landscape.pools, Fill::Wash);
        self.chunks(&landscape.shadows, Fill::Shadow);
        race.cars().iter().for_each(|car| self.car_shadow(car, track));
        self.chunks(&landscape.props, Fill::Solid);

        self.sky();
        for &bulb in &landscape.bulbs {
            self.glow(bulb, 2.4, 1.0, rgb(0xffe2a8), 0.6);
        }
        for (livery, car) in race.cars().iter().enumerate() {
            self.car(car, track, livery, Fill::Solid);
            self.car_lights(car, track, view.seconds);
        }
        if let Some(ghost) = &view.ghost {
            self.car(ghost, track, Models::GHOST, Fill::Ghostly);
        }
        self.start_lights(view);
        let Self { raster, lens, .. } = self;
        view.particles.project(lens, landscape.theme, view.ago, |sprite| raster.sprite(sprite));
        project_motes(lens, landscape.theme.motes, view.seconds, |sprite| raster.sprite(sprite));
    }

    fn chunks(&mut self, chunks: &[Chunk], fill: Fill) {
        let range = if fill == Fill::Solid { f32::INFINITY } else { WASH_RANGE.1 };
        for chunk in chunks {
            let near = chunk.centre.distance(self.lens.eye) - chunk.radius < range;
            if near && self.lens.may_see(chunk.centre, chunk.radius) {
                chunk.faces.iter().for_each(|face| self.face(face, fill));
            }
        }
    }

    #[inline(always)]
    fn face(&mut self, face: &Face, fill: Fill) {
        let Self { raster, lens, landscape } = self;
        if face.normal.dot(lens.eye - face.corners[0]) > 0.0 {
            lens.clip(&face.corners, |corners| {
                raster.triangle(corners, fill, || shade(face, fill, lens.eye, landscape.theme));
            });
        }
    }

    fn model(&mut self, model: &Mesh, place: Affine3A, fill: Fill) {
        model.faces.iter().for_each(|face| self.face(&face.placed(&place), fill));
    }

    fn car(&mut self, car: &Car, track: &Track, livery: usize, fill: Fill) {
        let (models, place) = (Models::get(), car.place(track));
        if !self.lens.may_see(place.translation.into(), 3.0) {
            return;
        }
        let lean = Affine3A::from_rotation_z(0.16 * car.drift);
        self.model(&models.bodies[livery], place * lean, fill);
        // At their true speed the spokes would seem to turn backwards.
        let roll = Affine3A::from_rotation_x(0.17 * car.distance / WHEEL_RADIUS % TAU);
        for (hub, steering) in HUBS.into_iter().zip([0.0, 0.35 * car.wheel]) {
            for side in [-1.0, 1.0] {
                let hub = Affine3A::from_translation(hub * vec3(side, 1.0, 1.0));
                self.model(
                    &models.wheel,
                    place * hub * Affine3A::from_rotation_y(steering) * roll,
                    fill,
                );
            }
        }
    }

    fn car_shadow(&mut self, car: &Car, track: &Track) {
        let (place, slant) = (car.place(track), self.landscape.theme.shadow_slant());
        let on_road = |corner: Vec3| {
            let foot = place.transform_point3(corner.with_y(0.05));
            foot - vec3(slant.x, 0.0, slant.y) * corner.y
        };
        for face in &Models::get().silhouette.faces {
            let corners = face.corners.map(on_road);
            self.face(&Face { corners, normal: Vec3::Y, ..*face }, Fill::Shadow);
        }
        // The deeper shade right under the car.
        self.model(&Models::get().footprint, place, Fill::Wash);
    }

    fn car_lights(&mut self, car: &Car, track: &Track, seconds: f32) {
        let place = car.place(track);
        let night = f32::from(self.landscape.theme.is_dark);
        let facing = place.z_axis.dot((Vec3A::from(self.lens.eye) - place.translation).normalize());
        let glare = if car.braking { 0.85 } else { 0.4 * night } * ramp(0.0, -0.5, facing);
        for side in [-1.0, 1.0] {
            let at = |spot: Vec3| place.transform_point3(spot * vec3(side, 1.0, 1.0));
            self.glow(at(TAIL_LIGHT), 0.42, 1.0, rgb(0xff4030), glare);
            self.glow(
                at(HEADLIGHT),
                0.5,
                1.0,
                rgb(0xfff6dc),
                0.75 * night * ramp(0.0, 0.5, facing),
            );
            if car.boosting {
                let flicker = 1.0 + 0.25 * libm::sinf(seconds * 70.0 + side);
                self.flame(at(EXHAUST - Vec3::Z * 0.08), Vec3::from(place.z_axis) * -1.1 * flicker);
            }
        }
    }

    /// A tongue that is white at its root, then blue, and orange at its tip.
    fn flame(&mut self, root: Vec3, to_tip: Vec3) {
        self.glow(root, 0.45, 1.0, rgb(0x3a8cff), 0.45);
        for share in (0..12u8).rev().map(|puff| f32::from(puff) / 12.0) {
            let colour = rgb(0x48a8ff).lerp(rgb(0xff9a3c), ramp(0.35, 0.75, share));
            self.glow(root + to_tip * share, 0.2 - 0.15 * share, 1.3, colour, 0.8 - 0.4 * share);
        }
        for share in [0.0, 0.1, 0.2] {
            self.glow(root + to_tip * share, 0.11 - 0.2 * share, 1.5, Vec3::ONE, 0.9);
        }
    }

    fn start_lights(&mut self, view: &View) {
        let gantry = view.race.track().axes(GANTRY_DISTANCE, 0.0);
        for light in 0..3 {
            let at =
                gantry.transform_point3(START_LIGHTS.0 + START_LIGHTS.1 * (f32::from(light) - 1.0));
            let colour = match view.race.clock {
                0.0.. => 0x40ff70,
                _ if light < view.race.lights() => 0xff3a2a,
                _ => 0x4a2028,
            };
            self.glow(at, 0.55, 5.0, rgb(colour), 1.0);
        }
    }

    fn sky(&mut self) {
        let (theme, eye) = (self.landscape.theme, self.lens.eye);
        let mut rng = Rng::new(5);
        for _ in (0..400).filter(|_| theme.is_dark) {
            let height = rng.between(0.15, 1.0);
            let towards = compass(TAU * rng.unit()).with_y(height).normalize();
            self.glow(eye + towards * SKY_DISTANCE, rng.between(9.0, 20.0), 2.0, Vec3::ONE, height);
        }
        let sun = eye + theme.sun * SKY_DISTANCE;
        self.glow(sun, 0.3 * SKY_DISTANCE, 1.0, theme.sky[0].lerp(rgb(0xfff0c0), 0.7), 0.6);
        self.glow(sun, 0.045 * SKY_DISTANCE, 5.0, rgb(0xfffbe8), 1.0);
    }

    fn glow(&mut self, at: Vec3, metres: f32, hardness: f32, colour: Vec3, opacity: f32) {
        if let Some(sprite) = disc(self.lens, at, metres, hardness, colour, opacity) {
            self.raster.sprite(sprite);
        }
    }
}

/// The one colour of a face: its paint in the light, seen through the haze.
#[inline]
fn shade(face: &Face, fill: Fill, eye: Vec3, theme: &Theme) -> [u8; 4] {
    let Face { normal, paint, .. } = *face;
    let sight = face.centre() - eye;
    let distance = sight.length();
    let fade = || ramp(WASH_RANGE.1, WASH_RANGE.0, distance);
    let lit = || {
        let ambient = theme.ambient[1].lerp(theme.ambient[0], 0.5 + 0.5 * normal.y);
        paint.colour * (ambient + theme.sunlight * normal.dot(theme.sun).max(0.0))
    };
    let colour = match (fill, paint.surface) {
        (Fill::Shadow, _) => return rgba(rgb(0x0c1238), theme.shadow_opacity * fade()),
        (Fill::Wash, Surface::Glow) => return rgba(paint.colour, 0.09 * fade()),
        (Fill::Wash, _) => return rgba(paint.colour, 0.3),
        (_, Surface::Glow) => paint.colour,
        (_, Surface::Matte) => lit(),
        (_, Surface::Gloss) => {
            let sight = sight / distance;
            let mirrored = sight.reflect(normal);
            let surroundings = theme.sky_at(mirrored.y) * (0.3 + 0.7 * ramp(-0.2, 0.1, mirrored.y));
            let grazing = (1.0 + sight.dot(normal)).powi(4);
            let glint = mirrored.dot(theme.sun).max(0.0).powi(24);
            lit().lerp(surroundings, 0.07 + 0.4 * grazing) + theme.sunlight * 0.7 * glint
        }
    };
    rgba(colour.lerp(theme.sky[0], distance / (distance + theme.haze)), 1.0)
}

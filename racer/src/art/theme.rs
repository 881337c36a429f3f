//! What each track looks like: its light, its colours and what stands along it.

use super::mesh::{Paint, gloss, glow, matte, rgb};
use crate::race::track::TrackId;
use glam::{Vec2, Vec3, vec2, vec3};

/// What stands along a stretch of track.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Zone {
    Meadow,
    Forest,
    Village,
    Desert,
    Cacti,
    Gorge,
    Downtown,
    Docks,
    Park,
}

pub struct Theme {
    /// Towards the sun; of length 1.
    pub sun: Vec3,
    pub sunlight: Vec3,
    /// The light from above and from below, where the sun does not reach.
    pub ambient: [Vec3; 2],
    /// At the horizon, a little above it, and overhead. The first is also the fog.
    pub sky: [Vec3; 3],
    /// How many metres of air hide half of a thing.
    pub haze: f32,
    pub shadow_opacity: f32,
    /// Whether the lamps are lit.
    pub is_dark: bool,
    pub clouds: Vec3,
    /// What drifts in the air.
    pub motes: Vec3,
    /// Two kinds of level ground.
    pub ground: [Paint; 2],
    pub rock: Paint,
    pub peaks: Paint,
    /// The heights of the hills nearby and of the mountains.
    pub relief: [f32; 2],
    /// The middle and radius of a lake or a bay.
    pub water: Option<(Vec2, f32)>,
    pub verge: Paint,
    pub asphalt: Paint,
    /// Two alternating colours, and the top edge.
    pub barrier: [Paint; 3],
    /// Each lasts until this share of the lap.
    pub zones: &'static [(f32, Zone)],
}

impl Theme {
    pub fn of(id: TrackId) -> &'static Self {
        [&ALPINE, &CANYON, &HARBOUR][id as usize]
    }

    pub fn zone(&self, share_of_lap: f32) -> Zone {
        self.zones.iter().find(|(until, _)| share_of_lap < *until).unwrap_or(&self.zones[0]).1
    }

    /// Over the ground towards the sun, for each metre up. A low sun's shadows are kept short.
    pub fn shadow_slant(&self) -> Vec2 {
        (vec2(self.sun.x, self.sun.z) / self.sun.y).clamp_length_max(1.6)
    }

    /// The sky in a direction, given as the sine of its angle above the horizon.
    pub fn sky_at(&self, elevation: f32) -> Vec3 {
        let height = elevation.max(0.0);
        let low = self.sky[0].lerp(self.sky[1], height / (height + 0.09));
        low.lerp(self.sky[2], (height * 1.7).min(1.0))
    }
}

const ALPINE: Theme = Theme {
    sun: vec3(0.64, 0.64, -0.425),
    sunlight: vec3(0.56, 0.51, 0.38),
    ambient: [vec3(0.66, 0.71, 0.82), vec3(0.46, 0.50, 0.52)],
    sky: [rgb(0xcfe6f7), rgb(0x7fc0fa), rgb(0x2a72e0)],
    haze: 1900.0,
    shadow_opacity: 0.4,
    is_dark: false,
    clouds: rgb(0xffffff),
    motes: rgb(0xfffbe0),
    ground: [matte(0x559e3c), matte(0x93bd45)],
    rock: matte(0x7d8494),
    peaks: matte(0xffffff),
    relief: [46.0, 430.0],
    water: Some((vec2(170.0, -215.0), 235.0)),
    verge: matte(0x6cae42),
    asphalt: matte(0x4b4e58),
    barrier: [matte(0xf2f4f6), matte(0x2a6fd8), matte(0xe6e9ee)],
    zones: &[
        (0.07, Zone::Meadow),
        (0.31, Zone::Forest),
        (0.45, Zone::Meadow),
        (0.58, Zone::Village),
        (0.76, Zone::Meadow),
        (0.92, Zone::Forest),
    ],
};

const CANYON: Theme = Theme {
    sun: vec3(-0.8, 0.33, 0.5),
    sunlight: vec3(0.80, 0.58, 0.32),
    ambient: [vec3(0.76, 0.68, 0.72), vec3(0.56, 0.43, 0.46)],
    sky: [rgb(0xffd9a0), rgb(0xf7a884), rgb(0x4f7cc9)],
    haze: 1300.0,
    shadow_opacity: 0.34,
    is_dark: false,
    clouds: rgb(0xffe2c8),
    motes: rgb(0xffe0a8),
    ground: [matte(0xdb9a5a), matte(0xeebd78)],
    rock: matte(0xb85a3a),
    peaks: matte(0xd98252),
    relief: [30.0, 190.0],
    water: None,
    verge: matte(0xe3ae6e),
    asphalt: matte(0x544c52),
    barrier: [matte(0xfaf0e0), matte(0x1aa6a0), matte(0xf0e6d6)],
    zones: &[
        (0.10, Zone::Desert),
        (0.30, Zone::Gorge),
        (0.46, Zone::Desert),
        (0.60, Zone::Cacti),
        (0.78, Zone::Gorge),
        (0.90, Zone::Cacti),
    ],
};

const HARBOUR: Theme = Theme {
    sun: vec3(0.93, 0.14, 0.34),
    sunlight: vec3(0.62, 0.32, 0.24),
    ambient: [vec3(0.56, 0.55, 0.78), vec3(0.36, 0.33, 0.52)],
    sky: [rgb(0xe8809a), rgb(0x7a4aa8), rgb(0x141a4e)],
    haze: 1500.0,
    shadow_opacity: 0.22,
    is_dark: true,
    clouds: rgb(0xd983b0),
    motes: rgb(0xffd9a0),
    ground: [matte(0x3d6656), matte(0x4f7360)],
    rock: matte(0x55506e),
    peaks: matte(0x6a5f8c),
    relief: [7.0, 170.0],
    water: Some((vec2(620.0, -40.0), 400.0)),
    verge: matte(0x74748a),
    asphalt: matte(0x42445a),
    barrier: [gloss(0x30324c), gloss(0x3c3f60), glow(0x3ff0ff)],
    zones: &[
        (0.27, Zone::Downtown),
        (0.42, Zone::Park),
        (0.62, Zone::Docks),
        (0.74, Zone::Park),
        (1.00, Zone::Downtown),
    ],
};

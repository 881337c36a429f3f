//! The three tracks. Lengths are in metres; x is east, y up and z north.

use crate::maths::lerp;
use glam::{Affine3A, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

/// From the centre line to the edge of the asphalt.
pub const ROAD: f32 = 7.0;
/// From the centre line to the barrier.
pub const BARRIER: f32 = 11.5;
/// Roughly how far apart the points of the centre line are.
const SPACING: f32 = 3.0;

/// Which track.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum TrackId {
    /// Meadows, a pine forest and a lake, at noon.
    #[default]
    Alpine,
    /// Desert and red rock, in the evening.
    Canyon,
    /// A city and its docks, at dusk.
    Harbour,
}

/// A closed centre line, at even steps.
pub struct Track {
    points: Vec<Vec3>,
    /// Radians turned per metre, positive to the right.
    bends: Vec<f32>,
    length: f32,
}

impl TrackId {
    pub(crate) const ALL: [Self; 3] = [Self::Alpine, Self::Canyon, Self::Harbour];

    /// What command lines, takes and tables call it.
    pub fn name(self) -> &'static str {
        ["alpine", "canyon", "harbour"][self as usize]
    }

    pub(crate) fn title(self) -> &'static str {
        ["Alpine Lake", "Red Canyon", "Harbour Lights"][self as usize]
    }

    pub(crate) fn layout(self) -> &'static Track {
        static TRACKS: [OnceLock<Track>; 3] = [const { OnceLock::new() }; 3];
        TRACKS[self as usize].get_or_init(|| Track::through(self.corners()))
    }

    /// The control points of a spline, as east, north and height. The first is the start.
    #[rustfmt::skip]
    fn corners(self) -> &'static [[i16; 3]] {
        match self {
            Self::Alpine => &[
                [-230, -60, 6], [-230, 30, 6], [-232, 120, 12], [-180, 215, 22], [-80, 225, 30],
                [-35, 135, 27], [45, 110, 20], [120, 200, 25], [230, 190, 27], [265, 80, 19],
                [195, 0, 15], [215, -110, 11], [130, -200, 8], [10, -165, 11], [-90, -225, 16],
                [-228, -240, 9], [-230, -150, 6],
            ],
            Self::Canyon => &[
                [250, -70, 8], [250, 20, 8], [250, 110, 17], [215, 220, 12], [100, 245, 5],
                [30, 150, 4], [-60, 180, 10], [-150, 260, 20], [-270, 190, 30], [-225, 70, 33],
                [-120, 10, 20], [-140, -85, 12], [-240, -150, 16], [-170, -265, 20],
                [-30, -205, 8], [100, -260, 17], [248, -255, 10], [250, -160, 8],
            ],
            Self::Harbour => &[
                [-220, -50, 4], [-220, 40, 4], [-220, 130, 5], [-215, 225, 9], [-110, 230, 14],
                [-10, 225, 18], [0, 125, 14], [90, 105, 8], [170, 150, 5], [275, 115, 4],
                [265, -10, 4], [235, -110, 13], [160, -205, 15], [50, -190, 5], [-10, -115, 4],
                [-100, -150, 4], [-130, -250, 4], [-222, -245, 4], [-220, -140, 4],
            ],
        }
    }
}

impl Track {
    fn through(corners: &[[i16; 3]]) -> Self {
        const PER_CORNER: usize = 64;
        let corners: Vec<Vec3> =
            corners.iter().map(|&corner| Vec3::from(corner.map(f32::from)).xzy()).collect();
        let fine: Vec<Vec3> = (0..=corners.len() * PER_CORNER)
            .map(|step| spline(&corners, step as f32 / PER_CORNER as f32).0)
            .collect();
        let mut length = 0.0;
        let mut reached = vec![0.0];
        for pair in fine.windows(2) {
            length += pair[0].distance(pair[1]);
            reached.push(length);
        }
        // A multiple of four lets stripes and dashes meet up at the start.
        let count = (length / SPACING) as usize / 4 * 4;
        let point = |index: usize| {
            let wanted = length * index as f32 / count as f32;
            let before = reached.partition_point(|&so_far| so_far <= wanted) - 1;
            let share = (wanted - reached[before]) / (reached[before + 1] - reached[before]);
            fine[before].lerp(fine[before + 1], share)
        };
        let points: Vec<Vec3> = (0..count).map(point).collect();
        let heading = |index: f32| spline(&points, index).1.xz().normalize();
        let bend = |index: usize| {
            heading(index as f32 + 1.0).perp_dot(heading(index as f32 - 1.0)) / (2.0 * SPACING)
        };
        Self { bends: (0..count).map(bend).collect(), points, length }
    }

    pub fn length(&self) -> f32 {
        self.length
    }

    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    /// The distance from one point to the next.
    pub fn spacing(&self) -> f32 {
        self.length / self.points.len() as f32
    }

    /// How far into its lap a distance from the start is.
    pub fn in_lap(&self, distance: f32) -> f32 {
        distance - (distance / self.length).floor() * self.length
    }

    /// The shortest way along the track from one distance to another, which may be backwards.
    pub fn gap(&self, from: f32, to: f32) -> f32 {
        self.in_lap(to - from + self.length / 2.0) - self.length / 2.0
    }

    /// Radians turned per metre, positive to the right.
    pub fn bend(&self, distance: f32) -> f32 {
        let index = self.in_lap(distance) / self.spacing();
        let at = |index: usize| self.bends[index % self.bends.len()];
        lerp(at(index as usize), at(index as usize + 1), index - (index as usize) as f32)
    }

    /// The road's own axes at a spot `offset` right of the centre line: x across and z along it.
    pub fn axes(&self, distance: f32, offset: f32) -> Affine3A {
        let (centre, along) = spline(&self.points, self.in_lap(distance) / self.spacing());
        let along = along.normalize();
        let across = Vec3::Y.cross(along).normalize();
        let origin = centre + across * offset;
        Affine3A::from_cols(across.into(), along.cross(across).into(), along.into(), origin.into())
    }

    /// A spot `offset` right of the centre line and `height` above the road.
    pub fn spot(&self, distance: f32, offset: f32, height: f32) -> Vec3 {
        Vec3::from(self.axes(distance, offset).translation) + Vec3::Y * height
    }
}

/// The position and direction of a closed quadratic B-spline, near the point with that index.
fn spline(points: &[Vec3], index: f32) -> (Vec3, Vec3) {
    let shifted = index + 0.5 + points.len() as f32;
    let nearest = shifted as usize;
    let share = shifted - nearest as f32;
    let point = |index: usize| points[index % points.len()];
    let from = point(nearest + points.len() - 1).lerp(point(nearest), (1.0 + share) / 2.0);
    let to = point(nearest).lerp(point(nearest + 1), share / 2.0);
    (from.lerp(to, share), to - from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_track_has_hills_and_bends_both_ways_and_never_meets_itself() {
        for id in TrackId::ALL {
            let track = id.layout();
            let spread = |values: &[f32]| {
                values
                    .iter()
                    .fold((f32::MAX, f32::MIN), |(low, high), &v| (low.min(v), high.max(v)))
            };
            let (low, high) = spread(&track.points.iter().map(|p| p.y).collect::<Vec<_>>());
            assert!(high - low > 10.0, "{id:?}");
            let (left, right) = spread(&track.bends);
            assert!(left < -0.01 && right > 0.01, "{id:?}");
            assert!(right.max(-left) < 0.5 / BARRIER, "{id:?}: {left} {right}");
            let count = track.points.len();
            for (index, point) in track.points.iter().enumerate() {
                let others = (30..count - 30).map(|ahead| track.points[(index + ahead) % count]);
                assert!(others.clone().all(|other| other.distance(*point) > 4.0 * BARRIER));
            }
        }
    }
}

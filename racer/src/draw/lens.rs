//! From the world to the screen, through a camera's matrix.

use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec3A, vec3};
use retake_sdk::Size;

/// Nothing nearer than this many metres is drawn.
const NEAR: f32 = 0.3;

/// Where a camera is and what it looks at.
#[derive(Clone, Copy, Debug)]
pub struct Viewpoint {
    pub eye: Vec3,
    pub target: Vec3,
    /// The distance to a screen that is one unit high: more is a longer lens.
    pub zoom: f32,
}

/// A viewpoint, for a picture of one size.
pub struct Lens {
    pub eye: Vec3,
    /// To the right, down and ahead of the camera, in metres.
    view: Affine3A,
    /// Pixels to a metre that is a metre away.
    focal: f32,
    centre: Vec2,
}

impl Lens {
    pub fn new(viewpoint: Viewpoint, size: Size) -> Self {
        let ahead = (viewpoint.target - viewpoint.eye).normalize_or(Vec3::Z);
        let right = Vec3::Y.cross(ahead).normalize_or(Vec3::X);
        let turn = Mat3A::from_cols(right.into(), right.cross(ahead).into(), ahead.into());
        let matrix3 = turn.transpose();
        let view = Affine3A { matrix3, translation: -(matrix3 * Vec3A::from(viewpoint.eye)) };
        let centre = Vec2::new(size.width as f32, size.height as f32) / 2.0;
        // An upright picture shows more sky and road, rather than less to the sides.
        Self {
            eye: viewpoint.eye,
            view,
            focal: viewpoint.zoom * 2.0 * centre.min_element(),
            centre,
        }
    }

    /// A point's pixel, with its inverse depth as z. Nothing if it is behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Vec3> {
        let seen = self.view.transform_point3a(point.into());
        (seen.z >= NEAR).then(|| self.flatten(seen))
    }

    /// How many pixels a length covers at a point that was projected.
    pub fn scale(&self, metres: f32, projected: Vec3) -> f32 {
        metres * self.focal * projected.z
    }

    /// Whether any of a ball may be in the picture.
    pub fn may_see(&self, centre: Vec3, radius: f32) -> bool {
        let seen = self.view.transform_point3(centre);
        let within = |aside: f32, half: f32| {
            aside.abs() * self.focal - seen.z * half < radius * (self.focal + half)
        };
        seen.z > -radius && within(seen.x, self.centre.x) && within(seen.y, self.centre.y)
    }

    /// The sine of the angle above the horizon that the middle of a row looks at.
    pub fn elevation(&self, row: usize) -> f32 {
        let ray = Vec3A::new(0.0, row as f32 + 0.5 - self.centre.y, self.focal).normalize();
        ray.dot(self.view.matrix3.y_axis)
    }

    /// Calls `emit` with what is left of a triangle in front of the camera, as up to two.
    #[inline(always)]
    pub fn clip(&self, corners: &[Vec3; 3], mut emit: impl FnMut([Vec3; 3])) {
        let see = |corner: usize| self.view.transform_point3a(corners[corner].into());
        let seen = [see(0), see(1), see(2)];
        let (mut kept, mut count) = ([Vec3::ZERO; 4], 0);
        for (from, to) in [(seen[0], seen[1]), (seen[1], seen[2]), (seen[2], seen[0])] {
            if from.z >= NEAR {
                kept[count] = self.flatten(from);
                count += 1;
            }
            if (from.z >= NEAR) != (to.z >= NEAR) {
                // Always from the front, so that a neighbour cuts this edge at the same point.
                let (front, back) = if from.z >= NEAR { (from, to) } else { (to, from) };
                kept[count] = self.flatten(front.lerp(back, (front.z - NEAR) / (front.z - back.z)));
                count += 1;
            }
        }
        for last in 2..count {
            emit([kept[0], kept[last - 1], kept[last]]);
        }
    }

    #[inline(always)]
    fn flatten(&self, seen: Vec3A) -> Vec3 {
        let nearness = seen.z.recip();
        let scale = self.focal * nearness;
        vec3(self.centre.x + seen.x * scale, self.centre.y + seen.y * scale, nearness)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_shrink_with_depth_and_vanish_behind_the_camera() {
        let viewpoint =
            Viewpoint { eye: vec3(5.0, 0.0, 0.0), target: vec3(6.0, 0.0, 0.0), zoom: 1.0 };
        let lens = Lens::new(viewpoint, Size::new(200, 100));
        // Looking east, south is to the right.
        let near = lens.project(vec3(15.0, 1.0, -2.0)).unwrap();
        assert_eq!(near, vec3(120.0, 40.0, 0.1));
        let far = lens.project(vec3(25.0, 1.0, -2.0)).unwrap();
        assert_eq!((lens.scale(1.0, near), lens.scale(1.0, far)), (10.0, 5.0));
        assert_eq!(lens.project(vec3(4.0, 0.0, 0.0)), None);
    }
}

//! All that is seen, built by code when a track is first drawn.

pub mod buildings;
pub mod car;
pub mod mesh;
mod nature;
mod road;
mod scenery;
mod terrain;
pub mod theme;

use crate::race::track::TrackId;
use glam::Vec3;
use mesh::{Face, Mesh};
use scenery::Scenery;
use std::collections::BTreeMap;
use std::sync::OnceLock;
use terrain::Terrain;
use theme::Theme;

/// The side of the squares in which faces are gathered, to be culled together.
const CHUNK_METRES: f32 = 40.0;

/// Faces that lie within one ball.
pub struct Chunk {
    pub centre: Vec3,
    pub radius: f32,
    pub faces: Vec<Face>,
}

/// All of a track that stands still.
pub struct Landscape {
    pub theme: &'static Theme,
    pub ground: Vec<Chunk>,
    pub shadows: Vec<Chunk>,
    /// What the lamps cast on the road.
    pub pools: Vec<Chunk>,
    pub props: Vec<Chunk>,
    pub bulbs: Vec<Vec3>,
}

impl Landscape {
    pub fn of(id: TrackId) -> &'static Self {
        static LANDSCAPES: [OnceLock<Landscape>; 3] = [const { OnceLock::new() }; 3];
        LANDSCAPES[id as usize].get_or_init(|| Self::build(id))
    }

    fn build(id: TrackId) -> Self {
        let (theme, track) = (Theme::of(id), id.layout());
        let terrain = Terrain::new(theme, track);
        let Scenery { mut props, shadows, pools, bulbs, .. } = Scenery::new(theme, track, &terrain);
        let mut ground = Mesh::default();
        terrain.build(&mut ground);
        road::build(track, theme, &mut ground, &mut props);
        let [ground, shadows, pools, props] = [ground, shadows, pools, props].map(into_chunks);
        Self { theme, ground, shadows, pools, props, bulbs }
    }
}

fn into_chunks(mesh: Mesh) -> Vec<Chunk> {
    let mut squares = BTreeMap::<_, Vec<Face>>::new();
    for face in mesh.faces {
        let square = (face.centre() / CHUNK_METRES).floor();
        squares.entry((square.x as i32, square.z as i32)).or_default().push(face);
    }
    let chunk = |faces: Vec<Face>| {
        let corners = || faces.iter().flat_map(|face| face.corners);
        let centre =
            corners().fold(Vec3::MAX, Vec3::min).midpoint(corners().fold(Vec3::MIN, Vec3::max));
        let radius = corners().map(|corner| corner.distance(centre)).fold(0.0, f32::max);
        Chunk { centre, radius, faces }
    };
    squares.into_values().map(chunk).collect()
}

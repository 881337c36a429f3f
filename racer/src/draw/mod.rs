//! The software renderer.

pub mod camera;
pub mod hud;
pub mod lens;
pub mod overlay;
pub mod particles;
mod raster;
mod samples;
mod shapes;
mod sprite;
mod stopwatch;
mod stretcher;
#[cfg(test)]
mod tests;

use crate::art::Landscape;
use crate::race::Race;
use crate::race::car::Car;
use glam::Vec3;
use lens::{Lens, Viewpoint};
use particles::Particles;
use raster::Raster;
use retake_canvas::Rgba;
use retake_sdk::Size;
use shapes::Shapes;
pub use stopwatch::Stopwatch;
use stretcher::Stretcher;

/// One moment, as it is to be seen.
pub struct View<'a> {
    pub race: &'a Race,
    pub viewpoint: Viewpoint,
    pub ghost: Option<Car>,
    pub particles: &'a Particles,
    /// Seconds since the game began.
    pub seconds: f32,
    /// Seconds from this moment to the end of the last step.
    pub ago: f32,
}

/// Draws the world. Its buffers serve frame after frame.
#[derive(Default)]
pub struct Renderer {
    raster: Raster,
    /// Of the picture's full size. At a lower resolution, only its top left is drawn.
    partial: Vec<Rgba>,
    stretcher: Stretcher,
}

impl Renderer {
    /// Makes room to draw a picture of this size at a lower resolution.
    pub fn reserve(&mut self, size: Size) -> anyhow::Result<()> {
        let more = size.pixels().saturating_sub(self.partial.len());
        let reserved = self.partial.try_reserve_exact(more);
        reserved.map_err(|_| anyhow::anyhow!("there is no memory to draw at {size}"))
    }

    /// Fills `picture`, from a drawing of `percent` of its width and height. Returns the
    /// milliseconds spent rasterising, which is what a GPU would do.
    pub fn draw(&mut self, view: &View, picture: &mut [u8], size: Size, percent: u8) -> f32 {
        let scaled = |side: u32| retake_scale::scaled(side, percent).clamp(1, side);
        let drawn = Size::new(scaled(size.width), scaled(size.height));
        let (lens, landscape) =
            (Lens::new(view.viewpoint, drawn), Landscape::of(view.race.choices.track));
        self.raster.begin(drawn);
        Shapes { raster: &mut self.raster, lens: &lens, landscape }.add_all(view);

        let picture = picture.as_chunks_mut().0;
        if drawn != size {
            self.partial.resize(picture.len(), [0; 4]);
        }
        let target = if drawn == size { &mut *picture } else { &mut self.partial };
        let sky = |row: usize| rgba(landscape.theme.sky_at(lens.elevation(row)), 0.0);
        let stopwatch = Stopwatch::start();
        self.raster.draw(target, size.width as usize, sky);
        let rasterising = stopwatch.milliseconds();
        if drawn != size {
            self.stretcher.stretch(&self.partial, drawn, picture, size);
        }
        rasterising
    }
}

/// Bytes from channels that run from 0 to 1.
#[inline]
pub fn rgba(colour: Vec3, opacity: f32) -> Rgba {
    (colour.extend(opacity) * 255.0 + 0.5).to_array().map(|channel| channel as u8)
}

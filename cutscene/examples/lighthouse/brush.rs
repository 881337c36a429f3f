//! Flat shapes and gradients, in the stage's units.

use anyhow::Result;
use tiny_skia::{
    Color, FillRule, GradientStop, LineCap, LinearGradient, Paint, Path, PathBuilder, Pixmap,
    Point, RadialGradient, Rect, Shader, SpreadMode, Stroke, Transform,
};

/// A picture's file name, and what paints it.
pub type Painting = (&'static str, fn() -> Sheet);
pub type Ink = Shader<'static>;

pub struct Sheet {
    pixmap: Pixmap,
    scale: Transform,
}

/// From `0xRRGGBBAA`.
fn color(rgba: u32) -> Color {
    let [red, green, blue, alpha] = rgba.to_be_bytes();
    Color::from_rgba8(red, green, blue, alpha)
}

fn evenly(colors: &[u32]) -> Vec<GradientStop> {
    let last = (colors.len() - 1) as f32;
    colors
        .iter()
        .zip(0_u8..)
        .map(|(&it, at)| GradientStop::new(f32::from(at) / last, color(it)))
        .collect()
}

pub fn flat(rgba: u32) -> Ink {
    Shader::SolidColor(color(rgba))
}

pub fn ramp(from: (f32, f32), to: (f32, f32), colors: &[u32]) -> Ink {
    let [from, to] = [from, to].map(Point::from);
    LinearGradient::new(from, to, evenly(colors), SpreadMode::Pad, Transform::identity()).unwrap()
}

pub fn downward(top: f32, bottom: f32, colors: &[u32]) -> Ink {
    ramp((0.0, top), (0.0, bottom), colors)
}

fn through(points: impl IntoIterator<Item = (f32, f32)>) -> Path {
    let mut path = PathBuilder::new();
    for (x, y) in points {
        if path.is_empty() { path.move_to(x, y) } else { path.line_to(x, y) }
    }
    path.finish().unwrap()
}

impl Sheet {
    /// A clear sheet with `density` pixels to the unit.
    pub fn new(width: f32, height: f32, density: f32) -> Self {
        let pixmap = Pixmap::new((width * density) as u32, (height * density) as u32).unwrap();
        Self { pixmap, scale: Transform::from_scale(density, density) }
    }

    pub fn polygon(&mut self, points: impl IntoIterator<Item = (f32, f32)>, ink: Ink) {
        self.fill(&through(points), ink);
    }

    pub fn rect(&mut self, x: f32, y: f32, width: f32, height: f32, ink: Ink) {
        self.fill(&PathBuilder::from_rect(Rect::from_xywh(x, y, width, height).unwrap()), ink);
    }

    pub fn oval(&mut self, (x, y): (f32, f32), across: f32, down: f32, ink: Ink) {
        let bounds = Rect::from_ltrb(x - across, y - down, x + across, y + down).unwrap();
        self.fill(&PathBuilder::from_oval(bounds).unwrap(), ink);
    }

    /// A disc whose colours run from its middle to its rim.
    pub fn glow(&mut self, middle: (f32, f32), radius: f32, colors: &[u32]) {
        let (at, stops) = (Point::from(middle), evenly(colors));
        let ink =
            RadialGradient::new(at, 0.0, at, radius, stops, SpreadMode::Pad, Transform::identity());
        self.oval(middle, radius, radius, ink.unwrap());
    }

    pub fn line(&mut self, points: impl IntoIterator<Item = (f32, f32)>, width: f32, shader: Ink) {
        let stroke = Stroke { width, line_cap: LineCap::Round, ..Stroke::default() };
        let paint = Paint { shader, ..Paint::default() };
        self.pixmap.stroke_path(&through(points), &paint, &stroke, self.scale, None);
    }

    /// Covers it in one colour, as thickly as `cover` says of each point, from 0 to 1.
    pub fn shade(&mut self, rgba: u32, cover: impl Fn(f32, f32) -> f32) {
        let (width, density) = (self.pixmap.width() as usize, self.scale.sx);
        for (at, pixel) in self.pixmap.pixels_mut().iter_mut().enumerate() {
            let [x, y] = [at % width, at / width].map(|pixels| (pixels as f32 + 0.5) / density);
            let mut color = color(rgba);
            color.apply_opacity(cover(x, y));
            *pixel = color.premultiply().to_color_u8();
        }
    }

    pub fn save(self, path: &std::path::Path) -> Result<()> {
        let (width, height) = (self.pixmap.width(), self.pixmap.height());
        let rgba = self.pixmap.take_demultiplied();
        Ok(image::save_buffer(path, &rgba, width, height, image::ColorType::Rgba8)?)
    }

    fn fill(&mut self, path: &Path, shader: Ink) {
        let paint = Paint { shader, ..Paint::default() };
        self.pixmap.fill_path(path, &paint, FillRule::Winding, self.scale, None);
    }
}

//! Text and shapes over the picture, laid out in units of a 720th of its height.

use glam::{Vec2, vec2};
use retake_canvas::{Align, Canvas, Font, Pen, Rgba};
use retake_sdk::Size;
use tiny_skia::{LineCap, LineJoin, Path, PathBuilder, Stroke};

pub const WHITE: Rgba = [255, 255, 255, 255];
pub const PALE: Rgba = [214, 222, 240, 255];
pub const GOLD: Rgba = [255, 206, 44, 255];
pub const RED: Rgba = [232, 35, 42, 240];
pub const BLUE: Rgba = [72, 208, 255, 255];
pub const PANEL: Rgba = [10, 14, 34, 150];
/// Panels lean like the letters.
const SLANT: f32 = 0.19;
/// A picture narrower than this many units is laid out by its width.
const MIN_WIDTH: f32 = 960.0;

pub struct Overlay<'a> {
    canvas: Canvas<'a>,
    font: &'a mut Font,
    pixels_per_unit: f32,
    /// The picture's width and height, in units.
    pub extent: Vec2,
}

pub fn faded([red, green, blue, opacity]: Rgba, share: f32) -> Rgba {
    [red, green, blue, (f32::from(opacity) * share.min(1.0)) as u8]
}

/// A time as `1:02.35`.
pub fn clock_text(seconds: f64) -> String {
    let hundredths = (seconds * 100.0).round() as u64;
    format!("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
}

pub fn ordinal(place: u8) -> String {
    let suffix = ["th", "st", "nd", "rd"].get(usize::from(place)).unwrap_or(&"th");
    format!("{place}{suffix}")
}

impl<'a> Overlay<'a> {
    pub fn new(picture: &'a mut [u8], size: Size, font: &'a mut Font) -> Self {
        let pixels = vec2(size.width as f32, size.height as f32);
        let pixels_per_unit = (pixels / vec2(MIN_WIDTH, 720.0)).min_element();
        let canvas = Canvas::new(picture, size);
        Self { canvas, font, pixels_per_unit, extent: pixels / pixels_per_unit }
    }

    pub fn tint(&mut self, colour: Rgba) {
        if colour[3] > 0 {
            self.canvas.tint(colour);
        }
    }

    /// One line with a drop shadow. `at` is on its baseline.
    pub fn text(&mut self, text: &str, at: Vec2, align: Align, size: f32, colour: Rgba) {
        let shadow = [6, 8, 24, colour[3] / 2];
        for (at, colour) in [(at + 0.8 + size / 36.0, shadow), (at, colour)] {
            let (at, size) = (at * self.pixels_per_unit, size * self.pixels_per_unit);
            self.font.draw(&mut self.canvas, text, at.x, at.y, Pen { size, colour, align });
        }
    }

    pub fn text_width(&self, text: &str, size: f32) -> f32 {
        self.font.width(text, size)
    }

    /// A leaning box, from its top left corner before it leans.
    pub fn panel(&mut self, at: Vec2, size: Vec2, colour: Rgba) {
        let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)];
        let lean = |(x, y)| at + size * vec2(x, y) + Vec2::X * SLANT * size.y * (0.5 - y);
        if let Some(path) = self.path(corners.map(lean)) {
            self.canvas.fill(&path, colour);
        }
    }

    /// A bar that is filled up to `share`.
    pub fn gauge(&mut self, at: Vec2, size: Vec2, share: f32, colour: Rgba) {
        self.panel(at, size, faded(WHITE, 0.25));
        self.panel(at, size * vec2(share.clamp(0.0, 1.0), 1.0), colour);
    }

    pub fn line(&mut self, points: impl IntoIterator<Item = Vec2>, width: f32, colour: Rgba) {
        let stroke = Stroke {
            width: width * self.pixels_per_unit,
            line_cap: LineCap::Round,
            line_join: LineJoin::Bevel,
            ..Stroke::default()
        };
        if let Some(outline) = self.path(points).and_then(|path| path.stroke(&stroke, 1.0)) {
            self.canvas.fill(&outline, colour);
        }
    }

    pub fn dot(&mut self, centre: Vec2, radius: f32, colour: Rgba) {
        let (centre, radius) = (centre * self.pixels_per_unit, radius * self.pixels_per_unit);
        if let Some(circle) = PathBuilder::from_circle(centre.x, centre.y, radius) {
            self.canvas.fill(&circle, colour);
        }
    }

    fn path(&self, points: impl IntoIterator<Item = Vec2>) -> Option<Path> {
        let mut points = points.into_iter().map(|point| point * self.pixels_per_unit);
        let (first, mut path) = (points.next()?, PathBuilder::new());
        path.move_to(first.x, first.y);
        points.for_each(|point| path.line_to(point.x, point.y));
        path.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_that_rounds_up_carries_into_the_minutes() {
        assert_eq!([62.354, 59.996, -1.0].map(clock_text), ["1:02.35", "1:00.00", "0:00.00"]);
    }
}

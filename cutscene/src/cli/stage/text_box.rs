//! Text in a box, broken into lines.

use crate::stage::Style;
use retake_canvas::{Align, Canvas, Font, Pen, Rgba};
use tiny_skia::{PathBuilder, Point, Rect, Transform};

/// In ems.
const PADDING: f32 = 0.5;
const LINE_HEIGHT: f32 = 1.3;
const BASELINE: f32 = 1.0;

/// Laid out in the stage's pixels, so that lines break alike at every size of picture.
pub struct TextBox<'a> {
    style: Style,
    lines: Vec<&'a str>,
    pub width: f32,
    pub height: f32,
}

impl<'a> TextBox<'a> {
    /// A box as wide as its style says or else as its text, but no wider than `room`.
    pub fn new(text: &'a str, style: Style, room: f32, font: &Font) -> Self {
        let (em, padding) = (style.font_size, 2.0 * PADDING * style.font_size);
        let measure = |line: &str| font.width(line.trim_end(), em);
        let room = style.width.unwrap_or(room.max(10.0 * em)) - padding;
        let lines: Vec<_> =
            text.split_inclusive('\n').flat_map(|line| wrap(line, room, &measure)).collect();
        let widest = || lines.iter().map(|line| measure(line)).fold(0.0, f32::max) + padding;
        let height = lines.len() as f32 * LINE_HEIGHT * em + padding;
        Self { style, width: style.width.unwrap_or_else(widest), height, lines }
    }

    /// Draws it upright where `place` takes its middle, with the first `typed` bytes of its text.
    pub fn draw(
        &self,
        canvas: &mut Canvas,
        font: &mut Font,
        place: Transform,
        opacity: f32,
        mut typed: usize,
    ) {
        let mut middle = Point::from_xy(self.width / 2.0, self.height / 2.0);
        place.map_point(&mut middle);
        let scale = place.sx.hypot(place.ky);
        let (width, height, em) =
            (self.width * scale, self.height * scale, self.style.font_size * scale);
        let (left, top) = (middle.x - width / 2.0, middle.y - height / 2.0);
        let faded = |[red, green, blue, alpha]: Rgba| {
            [red, green, blue, (f32::from(alpha) * opacity).round() as u8]
        };
        if let Some(area) = Rect::from_xywh(left, top, width, height) {
            fill(canvas, area, faded(self.style.box_color));
        }
        let pen = Pen { size: em, colour: faded(self.style.color), align: Align::Left };
        let visible = -em..canvas.size().height as f32 + em;
        for (index, line) in self.lines.iter().enumerate() {
            let y = top + (PADDING + BASELINE + index as f32 * LINE_HEIGHT) * em;
            if visible.contains(&y) {
                let spare = width - 2.0 * PADDING * em - font.width(line.trim_end(), em);
                let x = left + PADDING * em + spare * self.style.align;
                font.draw(canvas, line[..typed.min(line.len())].trim_end(), x, y, pen);
            }
            typed = typed.saturating_sub(line.len());
        }
    }
}

/// Fills what is on the canvas of a rectangle.
pub fn fill(canvas: &mut Canvas, area: Rect, color: Rgba) {
    let size = canvas.size();
    let whole = Rect::from_xywh(0.0, 0.0, size.width as f32, size.height as f32);
    if let Some(area) = whole.and_then(|whole| whole.intersect(&area)).filter(|_| color[3] > 0) {
        canvas.fill(&PathBuilder::from_rect(area), color);
    }
}

/// Cuts a line into pieces that fit: between words or, if a word is too long, between letters.
fn wrap<'a>(line: &'a str, room: f32, measure: &impl Fn(&str) -> f32) -> Vec<&'a str> {
    let (mut pieces, mut start, mut word) = (Vec::new(), 0, 0);
    for (at, letter) in line.char_indices() {
        let end = at + letter.len_utf8();
        if letter.is_whitespace() {
            word = end;
        } else if at > start && measure(&line[start..end]) > room {
            let cut = if word > start { word } else { at };
            pieces.push(&line[start..cut]);
            start = cut;
        }
    }
    pieces.push(&line[start..]);
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_between_words_and_only_then_within_them() {
        let letters = |line: &str| line.trim_end().chars().count() as f32;
        assert_eq!(wrap("all quiet on the hill", 9.0, &letters), ["all quiet ", "on the ", "hill"]);
        assert_eq!(wrap("a ééééééé", 4.0, &letters), ["a ", "éééé", "ééé"]);
        assert_eq!(wrap("ab", 0.0, &letters), ["a", "b"]);
    }
}

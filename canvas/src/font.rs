//! Anti-aliased text at any size, in the built-in DejaVu faces.

use crate::{Canvas, Rgba, Stencil};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::OutlinePen;
use skrifa::{FontRef, GlyphId, MetadataProvider};
use std::collections::HashMap;
use tiny_skia::{Path, PathBuilder, Transform};

/// Glyphs are placed, and sized, to this fraction of a pixel.
const SUBPIXELS: f32 = 4.0;
/// Text that changes its size in every frame must not fill the memory.
const MAX_CACHED_GLYPHS: usize = 2048;
/// Larger text is drawn at this size.
const MAX_SIZE: f32 = 4096.0;

/// A typeface.
#[derive(Clone, Copy, Debug)]
pub enum Typeface {
    /// For reading. It has the most scripts.
    Regular,
    /// Narrow, heavy and slanted, for headings and numbers.
    Racing,
}

/// Which part of a line lies at the given x.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// Its start.
    Left,
    /// Its middle.
    Centre,
    /// Its end.
    Right,
}

/// How a line is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Pen {
    /// Pixels to the em.
    pub size: f32,
    /// The ink.
    pub colour: Rgba,
    /// Which part of the line lies at the given x.
    pub align: Align,
}

/// A face, and the glyphs that have been drawn with it.
pub struct Font {
    face: FontRef<'static>,
    /// By letter, size and offset, the last two in subpixels. A space has no stencil.
    glyphs: HashMap<(char, u32, u8), Option<Stencil>>,
}

impl Font {
    /// A built-in face.
    pub fn new(face: Typeface) -> Self {
        let bytes = match face {
            Typeface::Regular => dejavu::sans::regular(),
            Typeface::Racing => dejavu::sans_condensed::bold_oblique(),
        };
        Self { face: FontRef::new(bytes).expect("DejaVu is a valid font"), glyphs: HashMap::new() }
    }

    /// How many pixels wide a line is.
    pub fn width(&self, text: &str, size: f32) -> f32 {
        text.chars().map(advances(&self.face, size)).sum()
    }

    /// Draws one line, with its baseline at `y`.
    pub fn draw(&mut self, canvas: &mut Canvas, text: &str, mut x: f32, y: f32, pen: Pen) {
        let subpixel_size = (pen.size.min(MAX_SIZE) * SUBPIXELS).round() as u32;
        let size = subpixel_size as f32 / SUBPIXELS;
        match pen.align {
            Align::Left => {}
            Align::Centre => x -= self.width(text, size) / 2.0,
            Align::Right => x -= self.width(text, size),
        }
        if self.glyphs.len() > MAX_CACHED_GLYPHS {
            self.glyphs.clear();
        }
        let advance = advances(&self.face, size);
        let visible = -2.0 * size..canvas.size().width as f32 + size;
        for letter in text.chars() {
            if visible.contains(&x) {
                let offset = ((x - x.floor()) * SUBPIXELS) as u8;
                let glyph =
                    self.glyphs.entry((letter, subpixel_size, offset)).or_insert_with(|| {
                        cut_glyph(&self.face, letter, size, f32::from(offset) / SUBPIXELS)
                    });
                if let Some(stencil) = glyph {
                    canvas.stamp(stencil, x.floor() as i32, y.round() as i32, pen.colour);
                }
            }
            x += advance(letter);
        }
    }
}

fn advances(face: &FontRef<'static>, size: f32) -> impl Fn(char) -> f32 + use<> {
    let charmap = face.charmap();
    let metrics = face.glyph_metrics(Size::new(size), LocationRef::default());
    move |letter| metrics.advance_width(charmap.map(letter).unwrap_or_default()).unwrap_or(0.0)
}

fn cut_glyph(face: &FontRef, letter: char, size: f32, offset: f32) -> Option<Stencil> {
    let outline = glyph_outline(face, face.charmap().map(letter).unwrap_or_default(), size)?;
    Stencil::new(&outline.transform(Transform::from_translate(offset, 0.0))?)
}

/// A glyph of any font with `size` pixels to the em, with its baseline at y = 0. A space has none.
pub fn glyph_outline(face: &FontRef, glyph: GlyphId, size: f32) -> Option<Path> {
    let mut outline = Outline(PathBuilder::new());
    face.outline_glyphs().get(glyph)?.draw(Size::new(size), &mut outline).ok()?;
    // A font's y points up.
    outline.0.finish()?.transform(Transform::from_scale(1.0, -1.0))
}

struct Outline(PathBuilder);

impl OutlinePen for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        self.0.quad_to(cx, cy, x, y);
    }

    fn curve_to(&mut self, cx0: f32, cy0: f32, cx1: f32, cy1: f32, x: f32, y: f32) {
        self.0.cubic_to(cx0, cy0, cx1, cy1, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn inked_columns(align: Align) -> Vec<usize> {
        let mut rgba = vec![0; 100 * 30 * 4];
        let mut canvas = Canvas::new(&mut rgba, retake_events::Size::new(100, 30));
        let pen = Pen { size: 20.0, colour: [255; 4], align };
        Font::new(Typeface::Regular).draw(&mut canvas, "Hé Ж", 50.0, 22.0, pen);
        (0..100).filter(|x| (0..30).any(|y| rgba[(y * 100 + x) * 4] > 127)).collect()
    }

    #[test]
    fn text_lies_on_the_side_that_its_alignment_says() {
        let (left, right) = (inked_columns(Align::Left), inked_columns(Align::Right));
        assert!(left.len() > 20 && left.iter().all(|&x| x >= 50), "{left:?}");
        assert!(right.len() > 20 && right.iter().all(|&x| x < 50), "{right:?}");
    }
}

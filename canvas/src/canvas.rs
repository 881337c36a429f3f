//! Anti-aliased shapes on an opaque RGBA picture.

use retake_events::Size;
use tiny_skia::{FillRule, Mask, Path, Transform};

/// Red, green, blue and opacity, not premultiplied.
pub type Rgba = [u8; 4];

/// Packed RGBA rows, top first, such as an opaque `tiny_skia::Pixmap`'s.
pub struct Canvas<'a> {
    pixels: &'a mut [Rgba],
    size: Size,
}

/// How much of each pixel a shape covers. Making one is slow, and stamping it fast.
pub struct Stencil {
    mask: Mask,
    left: i32,
    top: i32,
}

impl Stencil {
    /// Cuts out a path that is given in pixels. Nothing, if it is larger than any picture.
    pub fn new(path: &Path) -> Option<Self> {
        let bounds = path.bounds().round_out()?;
        if !Size::new(bounds.width(), bounds.height()).is_valid() {
            return None;
        }
        let mut mask = Mask::new(bounds.width(), bounds.height())?;
        let to_corner = Transform::from_translate(-bounds.left() as f32, -bounds.top() as f32);
        mask.fill_path(path, FillRule::Winding, true, to_corner);
        Some(Self { mask, left: bounds.left(), top: bounds.top() })
    }
}

impl<'a> Canvas<'a> {
    /// Draws on `rgba`, which must hold exactly `size`.
    pub fn new(rgba: &'a mut [u8], size: Size) -> Self {
        assert_eq!(rgba.len(), size.pixels() * 4, "the picture is not {size}");
        Self { pixels: rgba.as_chunks_mut().0, size }
    }

    /// The picture's size.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Lays a colour over the whole picture.
    pub fn tint(&mut self, colour: Rgba) {
        self.pixels.iter_mut().for_each(|pixel| blend(pixel, colour, u8::MAX));
    }

    /// Fills a path that is given in pixels.
    pub fn fill(&mut self, path: &Path, colour: Rgba) {
        if let Some(stencil) = Stencil::new(path) {
            self.stamp(&stencil, 0, 0, colour);
        }
    }

    /// Paints through a stencil that is moved by whole pixels.
    pub fn stamp(&mut self, stencil: &Stencil, right: i32, down: i32, colour: Rgba) {
        let left = i64::from(stencil.left) + i64::from(right);
        let top = i64::from(stencil.top) + i64::from(down);
        let (hidden_columns, hidden_rows) = ((-left).max(0) as usize, (-top).max(0) as usize);
        let rows = self.pixels.chunks_exact_mut(self.size.width as usize).skip(top.max(0) as usize);
        let covers = stencil.mask.data().chunks_exact(stencil.mask.width() as usize);
        for (row, cover) in rows.zip(covers.skip(hidden_rows)) {
            let (Some(row), Some(cover)) =
                (row.get_mut(left.max(0) as usize..), cover.get(hidden_columns..))
            else {
                return;
            };
            row.iter_mut().zip(cover).for_each(|(pixel, &cover)| blend(pixel, colour, cover));
        }
    }
}

/// Works on two channels at once, and has no branch, so that a row of it vectorises.
#[inline(always)]
fn blend(pixel: &mut Rgba, colour: Rgba, cover: u8) {
    const PAIR: u32 = 0x00ff_00ff;
    let over = (u32::from(colour[3]) * u32::from(cover) * 129 + 0x4000) >> 15;
    let mix = |old: u32, new: u32| ((old & PAIR) * (256 - over) + (new & PAIR) * over) >> 8 & PAIR;
    let (old, new) = (u32::from_le_bytes(*pixel), u32::from_le_bytes(colour));
    *pixel = (mix(old, new) | mix(old >> 8, new >> 8) << 8 | 0xff00_0000).to_le_bytes();
}

#[cfg(test)]
mod tests {
    use super::*;
    use tiny_skia::{PathBuilder, Rect};

    fn reds_after_filling(left: f32, right: f32) -> Vec<u8> {
        let mut rgba = [0; 16];
        let path = PathBuilder::from_rect(Rect::from_ltrb(left, -3.0, right, 3.0).unwrap());
        Canvas::new(&mut rgba, Size::new(4, 1)).fill(&path, [200, 0, 0, 255]);
        rgba.into_iter().step_by(4).collect()
    }

    #[test]
    fn a_half_covered_pixel_gets_half_the_colour() {
        assert_eq!(reds_after_filling(1.0, 2.5), [0, 200, 100, 0]);
    }

    #[test]
    fn shapes_are_cut_at_the_edges() {
        assert_eq!(reds_after_filling(-5.0, 1.0), [200, 0, 0, 0]);
        assert_eq!(reds_after_filling(3.0, 9.0), [0, 0, 0, 200]);
        assert_eq!(reds_after_filling(7.0, 9.0), [0; 4]);
        assert_eq!(reds_after_filling(-9.0, -7.0), [0; 4]);
    }
}

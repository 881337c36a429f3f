//! Pictures as a game hands them over.

use crate::Size;

/// The order of a pixel's bytes in memory. Alpha is ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Channels {
    /// Red, green, blue, alpha.
    Rgba,
    /// Blue, green, red, alpha: a `0xAARRGGBB` integer on a little-endian machine.
    Bgra,
    /// Alpha, red, green, blue.
    Argb,
    /// Alpha, blue, green, red.
    Abgr,
    /// Red, green, blue.
    Rgb,
    /// Blue, green, red.
    Bgr,
}

/// Pixels in sRGB, a byte a channel, however they lie in memory.
#[derive(Clone, Copy, Debug)]
pub struct Picture<'a> {
    #[doc(hidden)]
    pub layout: Layout,
    #[doc(hidden)]
    pub bytes: &'a [u8],
}

/// How a picture lies in memory.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: Size,
    /// Bytes from one row to the next.
    pub stride: u32,
    pub channels: Channels,
    pub bottom_up: bool,
}

impl Channels {
    /// How many bytes a pixel has.
    pub const fn bytes(self) -> usize {
        match self {
            Self::Rgb | Self::Bgr => 3,
            Self::Rgba | Self::Bgra | Self::Argb | Self::Abgr => 4,
        }
    }
}

impl<'a> Picture<'a> {
    /// Rows with no gaps between them, the top one first.
    pub const fn new(bytes: &'a [u8], size: Size, channels: Channels) -> Self {
        Self { layout: Layout::packed(size, channels), bytes }
    }

    /// Sets the bytes from the start of one row to the start of the next.
    #[must_use]
    pub fn stride(mut self, stride: usize) -> Self {
        self.layout.stride = stride.try_into().unwrap_or(u32::MAX);
        self
    }

    /// Says that the bottom row comes first, as from OpenGL.
    #[must_use]
    pub fn bottom_up(mut self) -> Self {
        self.layout.bottom_up = true;
        self
    }
}

/// What Retake's own crates read a picture with. It may change in any release.
#[doc(hidden)]
impl<'a> Picture<'a> {
    pub const fn rgba(size: Size, bytes: &'a [u8]) -> Self {
        Self::new(bytes, size, Channels::Rgba)
    }

    /// Whether its size is valid, and its bytes hold every row. The last needs no gap after it.
    pub fn is_valid(&self) -> bool {
        let (Layout { size, stride, .. }, row) = (self.layout, self.layout.row_bytes());
        let before_last_row = u64::from(stride) * u64::from(size.height.saturating_sub(1));
        size.is_valid()
            && stride as usize >= row
            && before_last_row + row as u64 <= self.bytes.len() as u64
    }

    /// The pixels of a row, counted from the top.
    pub fn row(&self, y: u32) -> &'a [u8] {
        let Layout { size, stride, bottom_up, .. } = self.layout;
        let stored = if bottom_up { size.height - 1 - y } else { y };
        &self.bytes[stored as usize * stride as usize..][..self.layout.row_bytes()]
    }

    /// Copies a row, counted from the top, as opaque RGBA.
    pub fn copy_row(&self, y: u32, rgba: &mut [u8]) {
        // Arithmetic on a whole pixel vectorises, where moving its bytes about does not.
        let (row, word) = (self.row(y), u32::from_le_bytes);
        match self.layout.channels {
            Channels::Rgba => convert(row, rgba, word),
            Channels::Bgra => convert(row, rgba, |pixel| swap_red_and_blue(word(pixel))),
            Channels::Argb => convert(row, rgba, |pixel| word(pixel) >> 8),
            Channels::Abgr => convert(row, rgba, |pixel| swap_red_and_blue(word(pixel) >> 8)),
            Channels::Rgb => convert(row, rgba, |[red, green, blue]| word([red, green, blue, 0])),
            Channels::Bgr => convert(row, rgba, |[blue, green, red]| word([red, green, blue, 0])),
        }
    }

    /// Makes `rgba` a packed, opaque copy, top row first.
    pub fn copy_to(&self, rgba: &mut Vec<u8>) {
        rgba.resize(self.layout.size.pixels() * 4, 0);
        self.copy_over(rgba);
    }

    /// The same, for bytes that have the length already.
    pub fn copy_over(&self, rgba: &mut [u8]) {
        for (y, row) in (0..).zip(rgba.chunks_exact_mut(self.layout.size.width as usize * 4)) {
            self.copy_row(y, row);
        }
    }
}

impl Layout {
    /// Rows with no gaps, top first.
    pub const fn packed(size: Size, channels: Channels) -> Self {
        let stride = size.width.saturating_mul(channels.bytes() as u32);
        Self { size, stride, channels, bottom_up: false }
    }

    /// How many bytes all rows take, each with its gap, if the layout makes sense.
    pub fn bytes(&self) -> Option<usize> {
        let strides = self.row_bytes()..=Size::MAX_SIDE as usize * 8;
        let sane = self.size.is_valid() && strides.contains(&(self.stride as usize));
        sane.then(|| self.stride as usize * self.size.height as usize)
    }

    fn row_bytes(&self) -> usize {
        (self.size.width as usize).saturating_mul(self.channels.bytes())
    }
}

/// `colour` gives a pixel with its red in the lowest byte.
fn convert<const N: usize>(row: &[u8], rgba: &mut [u8], colour: impl Fn([u8; N]) -> u32) {
    const OPAQUE: u32 = 0xff00_0000;
    for (to, &from) in rgba.as_chunks_mut().0.iter_mut().zip(row.as_chunks().0) {
        *to = (colour(from) | OPAQUE).to_le_bytes();
    }
}

fn swap_red_and_blue(pixel: u32) -> u32 {
    (pixel & 0xff) << 16 | pixel & 0xff00 | pixel >> 16 & 0xff
}

#[cfg(test)]
mod tests {
    use super::*;

    const COLUMN: Size = Size::new(1, 2);

    #[test]
    fn every_order_and_stride_copies_to_the_same_rgba() {
        for picture in [
            Picture::new(&[1, 2, 3, 0, 4, 5, 6, 9], COLUMN, Channels::Rgba),
            Picture::new(&[3, 2, 1, 0, 6, 5, 4, 9], COLUMN, Channels::Bgra),
            Picture::new(&[0, 1, 2, 3, 9, 4, 5, 6], COLUMN, Channels::Argb),
            Picture::new(&[0, 3, 2, 1, 9, 6, 5, 4], COLUMN, Channels::Abgr),
            Picture::new(&[1, 2, 3, 4, 5, 6], COLUMN, Channels::Rgb),
            Picture::new(&[6, 5, 4, 9, 9, 3, 2, 1], COLUMN, Channels::Bgr).stride(5).bottom_up(),
        ] {
            assert!(picture.is_valid(), "{picture:?}");
            let mut rgba = Vec::new();
            picture.copy_to(&mut rgba);
            assert_eq!(rgba, [1, 2, 3, 255, 4, 5, 6, 255], "{picture:?}");
        }
    }

    #[test]
    fn a_picture_that_its_bytes_do_not_hold_is_not_valid() {
        for picture in [
            Picture::new(&[0; 7], COLUMN, Channels::Rgba),
            Picture::new(&[0; 8], COLUMN, Channels::Rgba).stride(3),
            Picture::new(&[0; 8], COLUMN, Channels::Rgba).stride(usize::MAX),
            Picture::new(&[], Size::new(0, 0), Channels::Rgba),
        ] {
            assert!(!picture.is_valid(), "{picture:?}");
        }
    }
}

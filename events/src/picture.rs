//! Pictures as a game hands them over.

use crate::Size;

/// How a picture lies in memory: four bytes a pixel, alpha ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// Its size.
    pub size: Size,
    /// Bytes from one row to the next.
    pub stride: u32,
    /// The order of a pixel's bytes.
    pub channels: Channels,
    /// Whether the bottom row comes first, as from OpenGL.
    pub bottom_up: bool,
}

/// The order of a pixel's bytes in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Channels {
    /// Red first.
    Rgba,
    /// Blue first.
    Bgra,
}

/// A picture in somebody's memory.
#[derive(Clone, Copy, Debug)]
pub struct Picture<'a> {
    /// How it lies there.
    pub layout: Layout,
    /// All of its rows, as many bytes as [`Layout::bytes`] says.
    pub bytes: &'a [u8],
}

impl Layout {
    /// Rows with no gaps, top first.
    pub const fn packed(size: Size, channels: Channels) -> Self {
        Self { size, stride: size.width.saturating_mul(4), channels, bottom_up: false }
    }

    /// How many bytes the picture takes, if the layout makes sense.
    pub fn bytes(&self) -> Option<usize> {
        let sane = self.size.is_valid()
            && (self.size.width * 4..=Size::MAX_SIDE * 8).contains(&self.stride);
        sane.then(|| self.stride as usize * self.size.height as usize)
    }
}

impl<'a> Picture<'a> {
    /// Packed RGBA, top row first.
    pub const fn rgba(size: Size, bytes: &'a [u8]) -> Self {
        Self { layout: Layout::packed(size, Channels::Rgba), bytes }
    }

    /// The pixels of a row, counted from the top.
    pub fn row(&self, y: u32) -> &'a [u8] {
        let Layout { size, stride, bottom_up, .. } = self.layout;
        let stored = if bottom_up { size.height - 1 - y } else { y };
        &self.bytes[stored as usize * stride as usize..][..size.width as usize * 4]
    }

    /// Copies a row, counted from the top, as opaque RGBA.
    pub fn copy_row(&self, y: u32, rgba: &mut [u8]) {
        const OPAQUE: u32 = 0xff00_0000;
        let pixels = self.row(y).as_chunks().0.iter().map(|&pixel| u32::from_le_bytes(pixel));
        let pairs = rgba.as_chunks_mut().0.iter_mut().zip(pixels);
        match self.layout.channels {
            Channels::Rgba => pairs.for_each(|(to, from)| *to = (from | OPAQUE).to_le_bytes()),
            Channels::Bgra => pairs.for_each(|(to, from)| {
                let swapped = (from & 0xff) << 16 | from & 0xff00 | from >> 16 & 0xff;
                *to = (swapped | OPAQUE).to_le_bytes();
            }),
        }
    }

    /// Makes `rgba` a packed, opaque copy, top row first.
    pub fn copy_to(&self, rgba: &mut Vec<u8>) {
        let size = self.layout.size;
        rgba.resize(size.pixels() * 4, 0);
        for (y, row) in (0..).zip(rgba.chunks_exact_mut(size.width as usize * 4)) {
            self.copy_row(y, row);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_layout_copies_to_the_same_rgba() {
        let size = Size::new(1, 2);
        let layout = Layout { size, stride: 5, channels: Channels::Bgra, bottom_up: true };
        let awkward = Picture { layout, bytes: &[6, 5, 4, 0, 99, 3, 2, 1, 7, 99] };
        for picture in [awkward, Picture::rgba(size, &[1, 2, 3, 0, 4, 5, 6, 9])] {
            let mut rgba = Vec::new();
            picture.copy_to(&mut rgba);
            assert_eq!(rgba, [1, 2, 3, 255, 4, 5, 6, 255]);
        }
    }
}

//! A game's pixels, however they lie in memory.

use crate::{Error, Result, Size};
use retake_wire::{self as wire, Layout};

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

/// Pixels in sRGB, a byte a channel.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Picture<'a> {
    bytes: &'a [u8],
    size: Size,
    channels: Channels,
    stride: usize,
    bottom_up: bool,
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
    pub fn new(bytes: &'a [u8], size: Size, channels: Channels) -> Self {
        let stride = (size.width as usize).saturating_mul(channels.bytes());
        Self { bytes, size, channels, stride, bottom_up: false }
    }

    /// Sets the bytes from the start of one row to the start of the next.
    pub fn stride(self, stride: usize) -> Self {
        Self { stride, ..self }
    }

    /// Says that the bottom row comes first, as from OpenGL.
    pub fn bottom_up(self) -> Self {
        Self { bottom_up: true, ..self }
    }

    /// The layout that [`Picture::pack`] makes, if the picture is sound.
    pub(crate) fn packed_layout(&self) -> Result<Layout> {
        let Self { size, stride, .. } = *self;
        let is_sound = size.is_valid() && stride >= self.row_bytes() && {
            let before_last_row = stride.saturating_mul(size.height as usize - 1);
            before_last_row.saturating_add(self.row_bytes()) <= self.bytes.len()
        };
        if !is_sound {
            return Err(Error::Misuse(format!(
                "{} bytes in rows of {stride} are not a picture of {size}, with sides up to {}",
                self.bytes.len(),
                Size::MAX_SIDE
            )));
        }
        let channels = match self.channels {
            Channels::Rgba | Channels::Argb | Channels::Rgb => wire::Channels::Rgba,
            Channels::Bgra | Channels::Abgr | Channels::Bgr => wire::Channels::Bgra,
        };
        Ok(Layout::packed(size, channels))
    }

    /// Copies the pixels into rows with no gaps, top first, with the colours in the first three of
    /// four bytes.
    pub(crate) fn pack(&self, out: &mut [u8]) {
        let height = self.size.height as usize;
        for (y, packed) in out.chunks_exact_mut(self.size.width as usize * 4).enumerate() {
            let y = if self.bottom_up { height - 1 - y } else { y };
            let row = &self.bytes[y * self.stride..][..self.row_bytes()];
            match self.channels {
                Channels::Rgba | Channels::Bgra => packed.copy_from_slice(row),
                Channels::Argb | Channels::Abgr => {
                    convert(row, packed, |[a, x, y, z]| [x, y, z, a])
                }
                Channels::Rgb | Channels::Bgr => convert(row, packed, |[x, y, z]| [x, y, z, 255]),
            }
        }
    }

    fn row_bytes(&self) -> usize {
        self.size.width as usize * self.channels.bytes()
    }
}

fn convert<const N: usize>(row: &[u8], packed: &mut [u8], pixel: impl Fn([u8; N]) -> [u8; 4]) {
    for (from, to) in row.as_chunks().0.iter().zip(packed.as_chunks_mut().0) {
        *to = pixel(*from);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const COLUMN: Size = Size::new(1, 2);

    /// The red, green and blue of each pixel, from the top.
    fn colours(picture: Picture<'_>) -> Vec<[u8; 3]> {
        let layout = picture.packed_layout().unwrap();
        let mut packed = vec![0; layout.bytes().unwrap()];
        picture.pack(&mut packed);
        let is_bgra = layout.channels == wire::Channels::Bgra;
        let colour = |&[x, y, z, _]: &[u8; 4]| if is_bgra { [z, y, x] } else { [x, y, z] };
        packed.as_chunks().0.iter().map(colour).collect()
    }

    #[test]
    fn every_order_and_stride_gives_the_same_colours() {
        for picture in [
            Picture::new(&[1, 2, 3, 0, 4, 5, 6, 0], COLUMN, Channels::Rgba),
            Picture::new(&[3, 2, 1, 0, 6, 5, 4, 0], COLUMN, Channels::Bgra),
            Picture::new(&[0, 1, 2, 3, 0, 4, 5, 6], COLUMN, Channels::Argb),
            Picture::new(&[0, 3, 2, 1, 0, 6, 5, 4], COLUMN, Channels::Abgr),
            Picture::new(&[1, 2, 3, 4, 5, 6], COLUMN, Channels::Rgb),
            Picture::new(&[6, 5, 4, 9, 9, 3, 2, 1], COLUMN, Channels::Bgr).stride(5).bottom_up(),
        ] {
            assert_eq!(colours(picture), [[1, 2, 3], [4, 5, 6]], "{picture:?}");
        }
    }

    #[test]
    fn a_picture_that_its_bytes_do_not_hold_is_refused() {
        for picture in [
            Picture::new(&[0; 7], COLUMN, Channels::Rgba),
            Picture::new(&[0; 8], COLUMN, Channels::Rgba).stride(3),
            Picture::new(&[0; 8], COLUMN, Channels::Rgba).stride(usize::MAX),
            Picture::new(&[], Size::new(0, 0), Channels::Rgba),
        ] {
            assert!(picture.packed_layout().is_err(), "{picture:?}");
        }
    }
}

//! Drawing one image on another, with the same result on every machine. SDL's own blending rounds
//! differently in each version, and with each set of processor instructions.

/// Red, green, blue and alpha.
pub type Colour = [u8; 4];

/// How a pixel is stored.
#[derive(Clone, Copy, PartialEq)]
pub struct PixelFormat<'a> {
    /// From 1 to 4.
    pub bytes: usize,
    /// The bits of red, green, blue and alpha, of which there are at most eight each.
    pub masks: [u32; 4],
    /// If pixels are indices, what they stand for.
    pub palette: Option<&'a [Colour]>,
}

/// How a source pixel combines with the one below it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blend {
    /// It replaces it.
    None,
    /// It covers it as far as its alpha says.
    Alpha,
    /// It adds to it, as far as its alpha says.
    Add,
    /// It multiplies it.
    Modulate,
    /// It multiplies it, and adds what its alpha leaves uncovered.
    Multiply,
}

/// All that decides what a row of the source does to a row of the target.
pub struct Blit<'a> {
    /// The source's format.
    pub from: PixelFormat<'a>,
    /// The target's.
    pub to: PixelFormat<'a>,
    /// See [`Blend`].
    pub blend: Blend,
    /// What each source pixel is multiplied by.
    pub tint: Colour,
    /// The source pixel that is left out, whatever its alpha.
    pub key: Option<u32>,
}

const WHITE: Colour = [255; 4];

fn read(pixel: &[u8]) -> u32 {
    pixel.iter().rfold(0, |pixel, &byte| pixel << 8 | u32::from(byte))
}

/// `value / 255`, to the nearest.
fn scaled(value: u32) -> u32 {
    (value + 128 + ((value + 128) >> 8)) >> 8
}

impl PixelFormat<'_> {
    /// Whether each channel is a whole byte, so that no copy of it needs rounding.
    fn has_whole_bytes(&self) -> bool {
        self.palette.is_some() || self.masks.iter().all(|mask| matches!(mask.count_ones(), 0 | 8))
    }

    fn decode(&self, pixel: u32) -> [u32; 4] {
        if let Some(palette) = self.palette {
            return palette.get(pixel as usize).unwrap_or(&WHITE).map(u32::from);
        }
        self.masks.map(|mask| match mask.count_ones() {
            0 => 255,
            8 => (pixel & mask) >> mask.trailing_zeros(),
            bits => ((pixel & mask) >> mask.trailing_zeros()) * 255 / ((1 << bits) - 1),
        })
    }

    fn encode(&self, colour: [u32; 4]) -> u32 {
        if let Some(palette) = self.palette {
            let distance = |entry: &Colour| -> u32 {
                entry
                    .iter()
                    .zip(colour)
                    .map(|(&level, other)| other.abs_diff(level.into()).pow(2))
                    .sum()
            };
            return (0..).zip(palette).min_by_key(|it| distance(it.1)).map_or(0, |it| it.0);
        }
        let channels = colour.into_iter().zip(self.masks).filter(|&(_, mask)| mask != 0);
        channels
            .map(|(level, mask)| level >> (8 - mask.count_ones()) << mask.trailing_zeros())
            .sum()
    }
}

impl Blit<'_> {
    /// Whether a source pixel that is drawn takes the place of the one below, as it is.
    fn replaces(&self) -> bool {
        let is_opaque = match self.from.palette {
            Some(palette) => palette.iter().all(|colour| colour[3] == 255),
            None => self.from.masks[3] == 0,
        };
        self.tint == WHITE && (self.blend == Blend::None || self.blend == Blend::Alpha && is_opaque)
    }

    /// Whether it only rearranges the bytes of every pixel, which every SDL does alike.
    pub fn is_rearrangement(&self) -> bool {
        let is_exact = self.from.has_whole_bytes() && self.to.has_whole_bytes();
        is_exact && self.replaces() && self.to.palette.is_none() && self.from != self.to
    }

    /// Gives a function that draws a row on another of as many pixels.
    pub fn rows(&self) -> impl Fn(&[u8], &mut [u8]) {
        let is_copy = self.replaces() && self.from == self.to;
        // Searching the target's palette is slow, and an index has few values.
        let has_table = !is_copy && self.replaces() && self.from.palette.is_some();
        let table = has_table
            .then(|| Vec::from_iter((0..256).map(|it| self.to.encode(self.from.decode(it)))));
        move |from, to| match (&table, self.from.bytes) {
            _ if is_copy && self.key.is_none() => to.copy_from_slice(from),
            (_, 1) if is_copy => self.copy_keyed::<1>(from, to),
            (_, 2) if is_copy => self.copy_keyed::<2>(from, to),
            (_, 4) if is_copy => self.copy_keyed::<4>(from, to),
            (Some(table), _) => self.each_pixel(from, to, |source, _| table[source as usize]),
            _ if self.is_plain_alpha() => {
                self.plain_alpha_row(from.as_chunks().0, to.as_chunks_mut().0)
            }
            _ => self.each_pixel(from, to, |source, below| {
                self.to.encode(self.combine(self.from.decode(source), self.to.decode(below)))
            }),
        }
    }

    fn is_keyed(&self, source: u32) -> bool {
        let [red, green, blue, _] = self.from.masks;
        let colour_bits = if self.from.palette.is_some() { 0xff } else { red | green | blue };
        self.key.is_some_and(|key| (key ^ source) & colour_bits == 0)
    }

    fn copy_keyed<const BYTES: usize>(&self, from: &[u8], to: &mut [u8]) {
        for (from, to) in from.as_chunks::<BYTES>().0.iter().zip(to.as_chunks_mut().0) {
            *to = if self.is_keyed(read(from)) { *to } else { *from };
        }
    }

    fn each_pixel(&self, from: &[u8], to: &mut [u8], result: impl Fn(u32, u32) -> u32) {
        for (from, to) in from.chunks_exact(self.from.bytes).zip(to.chunks_exact_mut(self.to.bytes))
        {
            if !self.is_keyed(read(from)) {
                to.copy_from_slice(&result(read(from), read(to)).to_le_bytes()[..self.to.bytes]);
            }
        }
    }

    fn combine(&self, source: [u32; 4], below: [u32; 4]) -> [u32; 4] {
        let source: [u32; 4] =
            std::array::from_fn(|at| scaled(source[at] * u32::from(self.tint[at])));
        let alpha = source[3];
        std::array::from_fn(|at| match (self.blend, at, source[at], below[at]) {
            (Blend::None, _, source, _) => source,
            (Blend::Alpha, 3, _, below) => scaled(255 * alpha + below * (255 - alpha)),
            (Blend::Alpha, _, source, below) => scaled(source * alpha + below * (255 - alpha)),
            (_, 3, _, below) => below,
            (Blend::Add, _, source, below) => (below + scaled(source * alpha)).min(255),
            (Blend::Modulate, _, source, below) => scaled(source * below),
            (Blend::Multiply, _, source, below) => {
                (scaled(source * below) + scaled(below * (255 - alpha))).min(255)
            }
        })
    }

    /// Whether this is the usual case: 32 bits on 32, with green and alpha in the same places.
    fn is_plain_alpha(&self) -> bool {
        let is_plain = |it: &PixelFormat| {
            it.bytes == 4 && it.masks[1] == 0xff00 && it.masks[0] | it.masks[2] == 0x00ff_00ff
        };
        let is_untinted = self.tint[..3] == WHITE[..3] && self.key.is_none();
        self.blend == Blend::Alpha && is_untinted && is_plain(&self.from) && is_plain(&self.to)
    }

    /// As [`Self::combine`], on two channels at once and with no branch, which compiles to vectors.
    fn plain_alpha_row(&self, from: &[[u8; 4]], to: &mut [[u8; 4]]) {
        const PAIR: u32 = 0x00ff_00ff;
        let opaque = if self.from.masks[3] == 0 { 255 } else { 0 };
        let turn = if self.from.masks[0] == self.to.masks[0] { 0 } else { 16 };
        let (fade, kept) = (u32::from(self.tint[3]), 0x00ff_ffff | self.to.masks[3]);
        for (from, to) in from.iter().zip(to) {
            let (source, below) = (u32::from_le_bytes(*from), u32::from_le_bytes(*to));
            let alpha = scaled((source >> 24 | opaque) * fade);
            let blend = |source: u32, below: u32| {
                let sums = (source & PAIR) * alpha + (below & PAIR) * (255 - alpha) + 0x0080_0080;
                (sums + (sums >> 8 & PAIR)) >> 8 & PAIR
            };
            let low = blend(source.rotate_left(turn), below);
            *to = ((low | blend(source >> 8 | 0x00ff_0000, below >> 8) << 8) & kept).to_le_bytes();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn format(bytes: usize, masks: [u32; 4]) -> PixelFormat<'static> {
        PixelFormat { bytes, masks, palette: None }
    }

    const ARGB: PixelFormat = format(4, [0xff_0000, 0xff00, 0xff, 0xff00_0000]);
    const XBGR: PixelFormat = format(4, [0xff, 0xff00, 0xff_0000, 0]);
    const RGB565: PixelFormat = format(2, [0xf800, 0x7e0, 0x1f, 0]);

    fn drawn(blit: &Blit, source: u32, below: u32) -> u32 {
        let mut out = below.to_le_bytes();
        blit.rows()(&source.to_le_bytes()[..blit.from.bytes], &mut out[..blit.to.bytes]);
        u32::from_le_bytes(out)
    }

    #[test]
    fn each_blend_gives_what_it_says() {
        let blit = |blend| Blit { from: ARGB, to: ARGB, blend, tint: WHITE, key: None };
        let results = [Blend::None, Blend::Alpha, Blend::Add, Blend::Modulate, Blend::Multiply]
            .map(|blend| drawn(&blit(blend), 0x33ff_0000, 0x0064_6464));
        assert_eq!(results, [0x33ff_0000, 0x3383_5050, 0x0097_6464, 0x0064_0000, 0x00b4_5050]);
    }

    #[test]
    fn a_keyed_pixel_is_left_out_and_few_bits_are_widened() {
        let blit =
            Blit { from: RGB565, to: XBGR, blend: Blend::None, tint: WHITE, key: Some(0x1f) };
        assert_eq!([0x1f, 0xf800].map(|source| drawn(&blit, source, 7)), [7, 0xff]);
    }

    #[test]
    fn an_index_becomes_that_of_the_nearest_colour() {
        let indexed = |palette| PixelFormat { bytes: 1, masks: [0; 4], palette: Some(palette) };
        let (from, to) = (indexed(&[WHITE, [9, 9, 9, 255]]), indexed(&[[0, 0, 0, 255], WHITE]));
        let blit = Blit { from, to, blend: Blend::None, tint: WHITE, key: None };
        assert_eq!([0, 1].map(|index| drawn(&blit, index, 7)), [1, 0]);
    }

    #[test]
    fn the_quick_way_agrees_with_the_general_one() {
        for (from, to) in [(ARGB, ARGB), (ARGB, XBGR), (XBGR, ARGB), (XBGR, XBGR)] {
            for seed in 0..5000u32 {
                let [source, below] = [0x9e37_79b1, 0x85eb_ca77].map(|odd| seed.wrapping_mul(odd));
                let tint = [255, 255, 255, seed as u8];
                let blit = Blit { from, to, blend: Blend::Alpha, tint, key: None };
                assert!(blit.is_plain_alpha());
                let general = to.encode(blit.combine(from.decode(source), to.decode(below)));
                assert_eq!(to.decode(drawn(&blit, source, below)), to.decode(general));
            }
        }
    }
}

//! Hashing an image by what its pixels mean, and not by how they happen to be stored.

use crate::blit::Colour;
use crate::scene::{step, stir};
use std::ops::Range;

/// What the pixels of an image mean.
#[derive(Clone, Copy, Default)]
pub struct Meaning<'a> {
    /// How many a pixel takes.
    pub bits: usize,
    /// For pixels of less than a byte, whether the first is in the high bits.
    pub starts_high: bool,
    /// The bits of each four bytes that hold nothing.
    pub unused: u32,
    /// The colours that pixels stand for. Only those in use count.
    pub palette: Option<&'a [Colour]>,
    /// The pixel that is see-through.
    pub key: Option<u32>,
}

impl Meaning<'_> {
    /// The hash of some columns of some rows.
    pub fn hash<'a>(&self, rows: impl Iterator<Item = &'a [u8]>, columns: Range<usize>) -> u64 {
        if (self.palette.is_some() || self.key.is_some()) && self.bits <= 32 {
            return stir(rows.map(|row| stir(columns.clone().map(|x| self.colour(row, x)))));
        }
        let bytes = columns.start * self.bits / 8..(columns.end * self.bits).div_ceil(8);
        stir(rows.map(|row| hash_bytes(&row[bytes.clone()], self.unused)))
    }

    fn colour(&self, row: &[u8], x: usize) -> u64 {
        const SEE_THROUGH: u64 = u64::MAX;
        let (start, offset) = (x * self.bits / 8, x * self.bits % 8);
        let stored = if self.bits < 8 {
            let shift = if self.starts_high { 8 - self.bits - offset } else { offset };
            u32::from(row[start] >> shift) & ((1 << self.bits) - 1)
        } else {
            row[start..][..self.bits / 8].iter().rfold(0, |word, &byte| word << 8 | u32::from(byte))
        };
        let pixel = stored & !self.unused;
        match self.palette {
            _ if self.key.is_some_and(|key| key & !self.unused == pixel) => SEE_THROUGH,
            Some(colours) => {
                colours.get(pixel as usize).map_or(0, |&it| u32::from_le_bytes(it).into())
            }
            None => pixel.into(),
        }
    }
}

/// A game may show megabytes in each frame, so four sums run side by side.
fn hash_bytes(bytes: &[u8], unused: u32) -> u64 {
    let used = !(u64::from(unused) << 32 | u64::from(unused));
    let (blocks, rest) = bytes.as_chunks::<32>();
    let mut last = [0; 32];
    last[..rest.len()].copy_from_slice(rest);
    let add = |sums: [u64; 4], block: &[u8; 32]| {
        let words = block.as_chunks().0;
        std::array::from_fn(|lane| step(sums[lane], u64::from_le_bytes(words[lane]) & used))
    };
    stir(add(blocks.iter().fold([1, 2, 3, 4], add), &last))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hash(meaning: Meaning, row: &[u8]) -> u64 {
        meaning.hash([row].into_iter(), 0..row.len() * 8 / meaning.bits)
    }

    #[test]
    fn only_the_colours_and_the_key_that_are_in_use_count() {
        let of = |palette: [u8; 3], key, row| {
            let palette = palette.map(|level| [level; 4]);
            hash(Meaning { bits: 8, palette: Some(&palette), key, ..Meaning::default() }, row)
        };
        let plain = of([10, 20, 30], None, &[0, 1]);
        assert_eq!(plain, of([20, 10, 99], Some(2), &[1, 0]));
        assert_ne!(plain, of([10, 21, 30], None, &[0, 1]));
        assert_ne!(plain, of([10, 20, 30], Some(1), &[0, 1]));
    }

    #[test]
    fn every_bit_counts_but_those_that_are_unused() {
        let meaning = Meaning { bits: 32, unused: 0xff00_0000, ..Meaning::default() };
        for bit in 0..8 * 76 {
            let mut row = [0; 76];
            row[bit / 8] = 1 << (bit % 8);
            assert_eq!(hash(meaning, &row) == hash(meaning, &[0; 76]), bit % 32 >= 24, "{bit}");
        }
    }
}

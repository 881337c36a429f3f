//! Randomness that replays. `docs/determinism.md` specifies it.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use retake_format::{Frame, content_hash};
use std::ops::Range;

/// A generator that gives the same numbers on every platform and in every release.
#[derive(Clone, Debug)]
pub struct Random(Pcg32);

/// What a generator is for. Each purpose has numbers of its own.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Simulation = 0,
    Cosmetic = 1,
    Own = 2,
}

impl Random {
    /// A generator for the game's own use, such as to build a level from
    /// `Session::seed`.
    pub fn new(seed: u64) -> Self {
        Self::for_frame(seed, Frame(0), Purpose::Own)
    }

    /// Every frame starts its generators afresh, so a snapshot need not hold them, and one draw
    /// more or less does not shift the numbers of later frames.
    pub(crate) fn for_frame(seed: u64, frame: Frame, purpose: Purpose) -> Self {
        let mut key = [purpose as u8; 17];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8..16].copy_from_slice(&frame.0.to_le_bytes());
        Self(Pcg32::new(content_hash(&key).0, 0))
    }

    /// 32 random bits.
    pub fn bits(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// A whole number from 0 up to, and not including, `count`; 0 if that is 0.
    pub fn below(&mut self, count: u32) -> u32 {
        ((u64::from(self.bits()) * u64::from(count)) >> 32) as u32
    }

    /// A number from 0 up to, and not including, 1.
    pub fn unit(&mut self) -> f32 {
        (self.bits() >> 8) as f32 / (1 << 24) as f32
    }

    /// A number from the start of a range to its end.
    pub fn range(&mut self, range: Range<f32>) -> f32 {
        range.start + (range.end - range.start) * self.unit()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// These come from a separate program that follows the steps in `docs/determinism.md`.
    #[test]
    fn the_numbers_are_those_of_the_specification() {
        for (frame, purpose, numbers) in [
            (0, Purpose::Simulation, [0x1282_2089, 0x2e76_c18d, 0xf65a_ccb4]),
            (60, Purpose::Simulation, [0x6171_e053, 0x92f8_f990, 0x4384_a695]),
            (60, Purpose::Cosmetic, [0xf815_c695, 0x8762_a37b, 0x7dbf_ca52]),
            (0, Purpose::Own, [0x10c9_c48f, 0xaf51_4671, 0x37f3_e94e]),
        ] {
            let mut random = Random::for_frame(1, Frame(frame), purpose);
            assert_eq!([(); 3].map(|()| random.bits()), numbers);
        }
        let mut random = Random::new(1);
        assert_eq!((random.below(100), random.unit()), (6, 11_489_606.0 / 16_777_216.0));
    }
}

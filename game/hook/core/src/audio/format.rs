//! Sample formats.

const FLOAT: u16 = 0x100;
const BIG_ENDIAN: u16 = 0x1000;
const SIGNED: u16 = 0x8000;

/// How the samples of one instant are stored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Format {
    /// The bits in a sample and the flags above, as in `SDL_AudioFormat`.
    pub encoding: u16,
    /// How many samples an instant has.
    pub channels: usize,
}

impl Format {
    /// Signed, in 16 bits.
    pub const S16: u16 = SIGNED | 16;
    /// Floating point, in 32 bits.
    pub const F32: u16 = SIGNED | FLOAT | 32;

    fn sample_bytes(self) -> usize {
        usize::from(self.encoding & 0xff) / 8
    }

    /// Whether there is such a format.
    pub fn is_valid(self) -> bool {
        matches!(self.sample_bytes(), 1 | 2 | 4) && (1..=8).contains(&self.channels)
    }

    /// The bytes of one instant.
    pub fn bytes(self) -> usize {
        self.sample_bytes() * self.channels
    }

    /// The byte that fills a silent buffer.
    pub fn silence(self) -> u8 {
        if self.encoding & SIGNED == 0 { 0x80 } else { 0 }
    }

    /// To stereo. Any channels after the first two go to both sides at half their level.
    pub fn decode(self, bytes: &[u8], out: &mut [f32]) {
        if self.encoding == Self::S16 && self.channels == 2 {
            let samples = bytes.as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes));
            return out
                .iter_mut()
                .zip(samples)
                .for_each(|(out, it)| *out = f32::from(it) / 32768.0);
        }
        for (instant, out) in bytes.chunks_exact(self.bytes()).zip(out.as_chunks_mut::<2>().0) {
            let mut samples = instant.chunks_exact(self.sample_bytes()).map(|it| self.sample(it));
            let left = samples.next().unwrap_or_default();
            let right = samples.next().unwrap_or(left);
            let others = samples.sum::<f32>() / 2.0;
            *out = [left + others, right + others];
        }
    }

    fn sample(self, bytes: &[u8]) -> f32 {
        let shift_in = |word: u32, &byte: &u8| word >> 8 | u32::from(byte) << 24;
        let word = match self.encoding & BIG_ENDIAN {
            0 => bytes.iter().fold(0, shift_in),
            _ => bytes.iter().rfold(0, shift_in),
        };
        match (self.encoding & FLOAT, self.encoding & SIGNED) {
            (FLOAT, _) => f32::from_bits(word),
            (_, SIGNED) => word as i32 as f32 / 2_147_483_648.0,
            _ => (word ^ 1 << 31) as i32 as f32 / 2_147_483_648.0,
        }
    }
}

#[test]
fn every_encoding_of_a_half_and_minus_a_half_decodes_alike() {
    let encodings: [(u16, &[u8]); 6] = [
        (8, &[0xc0, 0x40]),
        (SIGNED | 8, &[0x40, 0xc0]),
        (Format::S16, &[0, 0x40, 0, 0xc0]),
        (Format::S16 | BIG_ENDIAN, &[0x40, 0, 0xc0, 0]),
        (SIGNED | 32, &[0, 0, 0, 0x40, 0, 0, 0, 0xc0]),
        (Format::F32, &[0, 0, 0, 0x3f, 0, 0, 0, 0xbf]),
    ];
    for (encoding, bytes) in encodings {
        let (mut stereo, mut mono) = ([0.0; 2], [0.0; 4]);
        Format { encoding, channels: 2 }.decode(bytes, &mut stereo);
        Format { encoding, channels: 1 }.decode(bytes, &mut mono);
        assert_eq!((stereo, mono), ([0.5, -0.5], [0.5, 0.5, -0.5, -0.5]), "{encoding:#x}");
    }
}

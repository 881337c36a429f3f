//! Sample formats.

use crate::Rules;

const FLOAT: u16 = 0x100;
const BIG_ENDIAN: u16 = 0x1000;
const SIGNED: u16 = 0x8000;

/// For each number of channels, in SDL's order: how much of each goes to the left and the right.
const SPEAKERS: [&[[f32; 2]]; 8] = {
    const HALF_POWER: f32 = std::f32::consts::FRAC_1_SQRT_2;
    const FRONT: [[f32; 2]; 2] = [[1.0, 0.0], [0.0, 1.0]];
    const LEFT: [f32; 2] = [HALF_POWER, 0.0];
    const RIGHT: [f32; 2] = [0.0, HALF_POWER];
    const CENTRE: [f32; 2] = [HALF_POWER; 2];
    const BASS: [f32; 2] = [0.5; 2];
    [
        &[[1.0; 2]],
        &FRONT,
        &[FRONT[0], FRONT[1], BASS],
        &[FRONT[0], FRONT[1], LEFT, RIGHT],
        &[FRONT[0], FRONT[1], BASS, LEFT, RIGHT],
        &[FRONT[0], FRONT[1], CENTRE, BASS, LEFT, RIGHT],
        &[FRONT[0], FRONT[1], CENTRE, BASS, [0.5; 2], LEFT, RIGHT],
        &[FRONT[0], FRONT[1], CENTRE, BASS, LEFT, RIGHT, LEFT, RIGHT],
    ]
};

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
    /// Signed, in 32 bits.
    pub const S32: u16 = SIGNED | 32;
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

    /// To stereo. In behaviour 1, any channels after the first two go to both sides at half
    /// their level.
    pub fn decode(self, rules: Rules, bytes: &[u8], out: &mut [f32]) {
        if rules.fold_by_side && self.channels > 2 {
            return out.iter_mut().zip(self.to_channels(bytes, 2)).for_each(|(out, it)| *out = it);
        }
        if self.encoding == Self::S16 && self.channels == 2 {
            return out
                .iter_mut()
                .zip(bytes.as_chunks().0)
                .for_each(|(out, it)| *out = from_s16(it));
        }
        for (instant, out) in bytes.chunks_exact(self.bytes()).zip(out.as_chunks_mut::<2>().0) {
            let mut samples = instant.chunks_exact(self.sample_bytes()).map(|it| self.sample(it));
            let left = samples.next().unwrap_or_default();
            let right = samples.next().unwrap_or(left);
            let others = samples.sum::<f32>() / 2.0;
            *out = [left + others, right + others];
        }
    }

    /// To samples with another number of channels. More than two are folded down, each to its side.
    pub fn to_channels(self, bytes: &[u8], channels: usize) -> Vec<f32> {
        let samples: Vec<_> = match self.sample_bytes() {
            _ if self.encoding == Self::S16 => bytes.as_chunks().0.iter().map(from_s16).collect(),
            1 => bytes.iter().map(|&it| self.sample(&[it])).collect(),
            2 => bytes.as_chunks::<2>().0.iter().map(|it| self.sample(it)).collect(),
            _ => bytes.as_chunks::<4>().0.iter().map(|it| self.sample(it)).collect(),
        };
        if channels == self.channels {
            return samples;
        } else if (self.channels, channels) == (1, 2) {
            return Vec::from_iter(samples.iter().map(|&it| [it; 2])).into_flattened();
        }
        let sides = samples.chunks_exact(self.channels).map(|instant| {
            let shares = instant.iter().zip(SPEAKERS[self.channels - 1]);
            shares
                .fold([0.0; 2], |sum, (it, share)| [sum[0] + it * share[0], sum[1] + it * share[1]])
        });
        let mut spread = vec![0.0; sides.len() * channels];
        for (instant, [left, right]) in spread.chunks_exact_mut(channels).zip(sides) {
            match instant {
                [one] => *one = (left + right) / 2.0,
                _ => instant[..2].copy_from_slice(&[left, right]),
            }
        }
        spread
    }

    /// The bytes of some samples. One that is too loud for an integer is clipped.
    pub fn encode(self, samples: &[f32]) -> Vec<u8> {
        match self.sample_bytes() {
            _ if self.encoding == Self::S16 => {
                Vec::from_iter(samples.iter().map(to_s16)).into_flattened()
            }
            1 => self.encode_in::<1>(samples),
            2 => self.encode_in::<2>(samples),
            _ => self.encode_in::<4>(samples),
        }
    }

    fn encode_in<const BYTES: usize>(self, samples: &[f32]) -> Vec<u8> {
        let full = f64::from(1u32 << (8 * BYTES - 1));
        let bytes = |&sample: &f32| -> [u8; BYTES] {
            let whole = (f64::from(sample) * full + full + 0.5).clamp(0.0, 2.0 * full - 1.0) as u32;
            let word = match (self.encoding & FLOAT, self.encoding & SIGNED) {
                (FLOAT, _) => sample.to_bits(),
                (_, SIGNED) => whole ^ full as u32,
                _ => whole,
            };
            let is_big = self.encoding & BIG_ENDIAN != 0;
            let word = if is_big { word.swap_bytes() >> (32 - 8 * BYTES) } else { word };
            std::array::from_fn(|at| word.to_le_bytes()[at])
        };
        Vec::from_iter(samples.iter().map(bytes)).into_flattened()
    }

    /// Adds sound, at a volume in 128ths, to as much other sound.
    pub fn add(self, sound: &[u8], volume: i16, to: &mut [u8]) {
        if self.encoding == Self::S16 {
            for (sum, sample) in to.as_chunks_mut().0.iter_mut().zip(sound.as_chunks().0) {
                let sample = i32::from(i16::from_le_bytes(*sample)) * i32::from(volume) / 128;
                let sample = sample.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
                *sum = i16::from_le_bytes(*sum).saturating_add(sample).to_le_bytes();
            }
            return;
        }
        let (mut sums, gain) = (self.to_channels(to, self.channels), f32::from(volume) / 128.0);
        let samples = self.to_channels(sound, self.channels);
        sums.iter_mut().zip(samples).for_each(|(sum, sample)| *sum += sample * gain);
        to.iter_mut().zip(self.encode(&sums)).for_each(|(byte, sum)| *byte = sum);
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

/// Most games have 16 bits, so these two are written to compile to vectors.
fn from_s16(bytes: &[u8; 2]) -> f32 {
    f32::from(i16::from_le_bytes(*bytes)) / 32768.0
}

fn to_s16(sample: &f32) -> [u8; 2] {
    /// Adding this rounds a number, and leaves it in the low bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    (((sample * 32768.0).clamp(-32768.0, 32767.0) + ROUNDER).to_bits() as u16).to_le_bytes()
}

#[test]
fn sixteen_bits_come_back_as_they_were_and_what_is_too_loud_is_clipped() {
    for sample in (i16::MIN..=i16::MAX).map(i16::to_le_bytes) {
        assert_eq!(to_s16(&from_s16(&sample)), sample);
    }
    let levels = [2.0, -2.0, 0.7 / 32768.0, -0.3 / 32768.0];
    assert_eq!(levels.map(|it| i16::from_le_bytes(to_s16(&it))), [i16::MAX, i16::MIN, 1, 0]);
}

#[test]
fn every_encoding_of_a_half_and_minus_a_half_decodes_alike_and_encodes_back() {
    let encodings: [(u16, &[u8]); 6] = [
        (8, &[0xc0, 0x40]),
        (SIGNED | 8, &[0x40, 0xc0]),
        (Format::S16, &[0, 0x40, 0, 0xc0]),
        (Format::S16 | BIG_ENDIAN, &[0x40, 0, 0xc0, 0]),
        (SIGNED | 32, &[0, 0, 0, 0x40, 0, 0, 0, 0xc0]),
        (Format::F32, &[0, 0, 0, 0x3f, 0, 0, 0, 0xbf]),
    ];
    let rules = Rules::of(1).unwrap();
    for (encoding, bytes) in encodings {
        let (mut stereo, mut mono) = ([0.0; 2], [0.0; 4]);
        Format { encoding, channels: 2 }.decode(rules, bytes, &mut stereo);
        Format { encoding, channels: 1 }.decode(rules, bytes, &mut mono);
        assert_eq!((stereo, mono), ([0.5, -0.5], [0.5, 0.5, -0.5, -0.5]), "{encoding:#x}");
        assert_eq!(Format { encoding, channels: 2 }.encode(&stereo), bytes);
    }
}

#[test]
fn the_rear_left_stays_on_the_left_except_in_behaviour_1() {
    let rear_left = [0.0f32, 0.0, 0.0, 0.0, 1.0, 0.0];
    for (behaviour, right) in [(1, [0.5; 2]), (2, [std::f32::consts::FRAC_1_SQRT_2, 0.0])] {
        let (format, mut out) = (Format { encoding: Format::F32, channels: 6 }, [0.0; 2]);
        format.decode(Rules::of(behaviour).unwrap(), bytemuck::cast_slice(&rear_left), &mut out);
        assert_eq!(out, right);
    }
}

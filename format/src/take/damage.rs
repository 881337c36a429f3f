//! Damage, and what a long chunk still has to give after it.
//!
//! A chunk of today's is short enough to lose. Those of the first release last up to five minutes
//! and lie in columns, so they have no good start to keep. But an error of a byte or two can be
//! undone, and a cut often spares the input, which comes first.

use super::chunk::{Head, inflate};
use super::lanes::Unpacked;
use crate::Frame;

/// The polynomial of CRC-32, lowest bit first.
const POLYNOMIAL: u32 = 0xedb8_8320;
/// How many repairs are tried. Each inflates the chunk.
const MAX_REPAIRS: usize = 16;

/// Why a take stops being good.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Damage {
    /// The file stops in the middle of a chunk.
    Cut,
    /// Its bytes are not what was written.
    #[non_exhaustive]
    Corrupt {
        /// Where the bad chunk starts.
        offset: u64,
        /// What is wrong with it.
        cause: &'static str,
    },
}

/// The events of a chunk that starts at `first` and is cut, less its checks, if its input is whole.
pub fn before_cut(head: &Head, first: Frame, deflated: &[u8]) -> Option<Unpacked> {
    let mut plain = Vec::new();
    // It fails at the cut, and has given what came before.
    inflate(head, deflated, &mut plain).ok();
    Unpacked::before_cut(&plain, first, head.frames)
}

/// The events of a chunk that fails its checksum, if just one change of two neighbouring bytes
/// makes it pass and decode.
pub fn repaired(head: &Head, first: Frame, mut deflated: Vec<u8>) -> Option<Unpacked> {
    let mut errors = errors(crc32fast::hash(&deflated) ^ head.payload_crc, deflated.len());
    if errors.len() > MAX_REPAIRS {
        errors.retain(|(_, [_, second])| *second == 0);
    }
    let mut repairs = errors.into_iter().take(MAX_REPAIRS).filter_map(|(place, error)| {
        let flip = |bytes: &mut [u8]| {
            bytes[place..].iter_mut().zip(error).for_each(|(byte, bits)| *byte ^= bits)
        };
        let mut plain = Vec::new();
        flip(&mut deflated);
        let inflated = inflate(head, &deflated, &mut plain);
        flip(&mut deflated);
        inflated.ok()?;
        Unpacked::new(&plain, first, head.frames).ok().filter(Unpacked::decodes)
    });
    repairs.next().filter(|_| repairs.next().is_none())
}

/// The places and bits of the errors of one or two bytes that change a checksum by `difference`.
///
/// A CRC is linear: the difference is the error, shifted on through the bytes that follow it. So
/// shifting it back a byte at a time shows the error itself at its place.
fn errors(mut difference: u32, length: usize) -> Vec<(usize, [u8; 2])> {
    let shift_back =
        |crc: u32, _| if crc >> 31 == 1 { (crc ^ POLYNOMIAL) << 1 | 1 } else { crc << 1 };
    let error_at = |place| {
        difference = (0..8).fold(difference, shift_back);
        match difference.to_le_bytes() {
            [first @ 1..=255, second, 0, 0] if second == 0 || place + 1 < length => {
                Some((place, [first, second]))
            }
            _ => None,
        }
    };
    (0..length).rev().filter_map(error_at).collect()
}

#[test]
fn a_checksum_shows_where_two_bytes_went_wrong() {
    let (good, bad) = (b"a take of Doom", b"a tALe of Doom");
    let difference = crc32fast::hash(good) ^ crc32fast::hash(bad);
    assert_eq!(errors(difference, good.len()), [(3, [b'a' ^ b'A', b'k' ^ b'L'])]);
}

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
#[doc(hidden)]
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

/// What can be had of a bad chunk.
pub struct Salvage {
    pub events: Unpacked,
    /// The frames before this one have their input.
    pub frames: Frame,
    /// The frames before this one have their checks, and all else.
    pub checked: Frame,
}

/// A chunk that starts at `first` and is cut, less its checks, if its input is whole.
pub fn before_cut(head: &Head, first: Frame, deflated: &[u8]) -> Option<Salvage> {
    let mut plain = Vec::new();
    // It fails at the cut, and has given what came before.
    inflate(head, deflated, &mut plain).ok();
    let events = Unpacked::before_cut(&plain, first, head.frames)?;
    Some(Salvage { events, frames: head.frames, checked: first })
}

/// A chunk that fails its checksum, if a change of one byte or else of two neighbours makes it pass
/// and decode. In a large chunk several changes may, and then only what they agree on counts.
pub fn repaired(head: &Head, first: Frame, mut deflated: Vec<u8>) -> Option<Salvage> {
    let errors = errors(crc32fast::hash(&deflated) ^ head.payload_crc, deflated.len());
    let mut repair = |(place, error): (usize, [u8; 2])| {
        let flip = |bytes: &mut [u8]| {
            bytes[place..].iter_mut().zip(error).for_each(|(byte, bits)| *byte ^= bits)
        };
        let mut plain = Vec::new();
        flip(&mut deflated);
        let inflated = inflate(head, &deflated, &mut plain);
        flip(&mut deflated);
        inflated.ok()?;
        Unpacked::new(&plain, first, head.frames).ok().filter(Unpacked::decodes)
    };
    let by_width: [Vec<_>; 2] = errors.into_iter().partition(|(_, error)| error[1] == 0).into();
    by_width.into_iter().filter(|errors| errors.len() <= MAX_REPAIRS).find_map(|errors| {
        let mut repairs = errors.into_iter().filter_map(&mut repair);
        let mut events = repairs.next()?;
        let (mut frames, mut checked) = (head.frames, head.frames);
        for other in repairs {
            frames = frames.min(events.first_difference(&other, true).unwrap_or(frames));
            checked = checked.min(events.first_difference(&other, false).unwrap_or(checked));
        }
        events.keep(checked, frames);
        Some(Salvage { events, frames, checked })
    })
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

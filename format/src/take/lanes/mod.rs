//! A chunk's events, laid out so that they deflate well.
//!
//! Events of one kind about one thing, such as a named value, share a *lane*, in which like
//! fields lie side by side. A release is not stored, but as how long its press was held.

mod pack;
mod unpack;

pub use pack::Packer;
pub use unpack::{UnpackError, Unpacked};

use serde::{Deserialize, Serialize};

/// The most records in a chunk.
pub const MAX_RECORDS: usize = 1 << 16;
/// A lane whose records are all this short stores them byte by byte, across the records.
const MAX_INTERLEAVED_BYTES: usize = 64;
/// The most that a lane's records may share.
const MAX_PREFIX_BYTES: usize = 255;
/// How many kinds there are. An event's kind is its variant's place in `Event`.
const KINDS: u8 = 26;
/// The kinds from this one on are not input, and those from that one on are checks.
const FIRST_OUTPUT_KIND: u8 = 16;
const FIRST_CHECK_KIND: u8 = 22;

/// Whether a replay cannot do without events of a kind.
fn is_input(kind: u8) -> bool {
    const SNAPSHOT: u8 = 2;
    kind < FIRST_OUTPUT_KIND && kind != SNAPSHOT
}

/// What comes before a lane's columns.
#[derive(Serialize, Deserialize)]
struct LaneHead<'a> {
    kind: u8,
    /// Whether a reader that does not know the kind must refuse the take.
    essential: bool,
    /// What all of its records start with.
    prefix: &'a [u8],
    records: u32,
}

/// The places of a lane's bytes, when its records lie end to end, in the order in which they are
/// stored: every first byte, then every second, and so on. `None` if they are stored as they lie.
fn interleaving(lengths: &[u32]) -> Option<impl Iterator<Item = usize>> {
    let longest = lengths.iter().copied().max().unwrap_or(0) as usize;
    let plane = move |byte| {
        let spans = lengths.iter().scan(0, |end, &length| {
            *end += length as usize;
            Some((*end - length as usize, *end))
        });
        spans.filter_map(move |(start, end)| (start + byte < end).then_some(start + byte))
    };
    (longest <= MAX_INTERLEAVED_BYTES).then(|| (0..longest).flat_map(plane))
}

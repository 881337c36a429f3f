//! Messages as bytes: a length, then fields in order, little-endian and of fixed width.
//!
//! A reader ignores bytes after the fields that it knows, so a later version may add fields at the
//! end of a message.

mod basics;
mod tables;

use crate::Report;
use std::io::{self, Read};

/// The longest message but for samples, which bounds a snapshot or a sound file.
pub const MAX_MESSAGE_BYTES: usize = 256 << 20;

/// The first bytes of a [`Report::Samples`] and of a [`Report::UncheckedSamples`].
const SAMPLES: [u8; 2] = [5, 13];

/// A value that can cross the wire.
pub trait Codec: Sized {
    /// Appends the value.
    fn put(&self, out: &mut Vec<u8>);

    /// Takes a value off the front, if the bytes hold one.
    fn get(bytes: &mut &[u8]) -> Option<Self>;

    /// Appends the values, one after another.
    fn put_many(values: &[Self], out: &mut Vec<u8>) {
        values.iter().for_each(|value| value.put(out));
    }

    /// Takes so many values off the front.
    fn get_many(count: usize, bytes: &mut &[u8]) -> Option<Vec<Self>> {
        (0..count).map(|_| Self::get(bytes)).collect()
    }
}

/// Appends a message and its length. It allocates only if `out` must grow.
pub fn write_message(message: &impl Codec, out: &mut Vec<u8>) {
    let start = out.len();
    0u32.put(out);
    message.put(out);
    let length = u32::try_from(out.len() - start - 4).unwrap_or(u32::MAX);
    out[start..start + 4].copy_from_slice(&length.to_le_bytes());
}

/// Reads the next message, or `None` if the other side has gone. `scratch` saves an allocation.
pub fn read_message<T: Codec>(
    from: &mut impl Read,
    scratch: &mut Vec<u8>,
) -> io::Result<Option<T>> {
    read_message_if(from, scratch, |_| false)
}

/// The same for a report. That of a frame's samples may be longer than other messages, since a
/// frame may last 1,000 seconds.
pub fn read_report(from: &mut impl Read, scratch: &mut Vec<u8>) -> io::Result<Option<Report>> {
    read_message_if(from, scratch, |kind| SAMPLES.contains(&kind))
}

fn read_message_if<T: Codec>(
    from: &mut impl Read,
    scratch: &mut Vec<u8>,
    may_be_long: fn(u8) -> bool,
) -> io::Result<Option<T>> {
    use io::ErrorKind::{ConnectionReset, InvalidData, UnexpectedEof};

    let read = |from: &mut dyn Read, scratch: &mut Vec<u8>| {
        let mut length = [0; 4];
        from.read_exact(&mut length)?;
        let length = u32::from_le_bytes(length) as usize;
        scratch.clear();
        if length > MAX_MESSAGE_BYTES {
            from.take(1).read_to_end(scratch)?;
            if !scratch.first().copied().is_some_and(may_be_long) {
                return Err(io::Error::new(InvalidData, "a message is over the limit of 256 MiB"));
            }
        }
        // Growing as the bytes arrive keeps a false length from claiming memory.
        from.take((length - scratch.len()) as u64).read_to_end(scratch)?;
        if scratch.len() < length {
            return Err(UnexpectedEof.into());
        }
        Ok(())
    };
    match read(from, scratch) {
        Ok(()) => T::get(&mut scratch.as_slice())
            .map(Some)
            .ok_or_else(|| io::Error::new(InvalidData, "a message is not in Retake's protocol")),
        Err(error) if matches!(error.kind(), UnexpectedEof | ConnectionReset) => Ok(None),
        Err(error) => Err(error),
    }
}

#[test]
fn only_samples_may_pass_the_limit() {
    let rate = retake_events::SampleRate(48_000);
    for (report, may) in [
        (Report::Samples(rate, Vec::new()), true),
        (Report::UncheckedSamples(rate, Vec::new()), true),
        (Report::Lines(Vec::new()), false),
    ] {
        let mut start = Vec::from((MAX_MESSAGE_BYTES as u32 + 1).to_le_bytes());
        report.put(&mut start);
        assert_eq!(read_report(&mut start.as_slice(), &mut Vec::new()).is_ok(), may, "{report:?}");
    }
}

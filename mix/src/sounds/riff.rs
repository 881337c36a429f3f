//! Mending a WAV's header, so that symphonia reads what SDL and ffmpeg play.
//!
//! Those two look only at the format and the samples. symphonia also insists that every size adds
//! up and that every other chunk is well formed, which many files that ship in games are not.

use std::ops::Range;

const PCM: u16 = 1;
const MS_ADPCM: u16 = 2;
const FLOAT: u16 = 3;
const A_LAW: u16 = 6;
const MU_LAW: u16 = 7;
const IMA_ADPCM: u16 = 0x11;
const EXTENSIBLE: u16 = 0xfffe;
/// The size of the RIFF chunk that symphonia does not hold against the others.
const UNKNOWN_SIZE: [u8; 4] = [0xff; 4];
/// A program that writes to a pipe makes up a size from this on.
const MADE_UP_SIZE: usize = 0x7f00_0000;

/// What the mended file no longer shows.
#[derive(Default)]
pub(super) struct Mended {
    pub is_cut_short: bool,
    /// How many samples at its end only fill up the last block.
    pub padding: usize,
}

/// Leaves a WAV with only its format and its samples. Any other file stays as it is.
pub(super) fn mend(file: &mut Vec<u8>) -> Mended {
    let is_wav = file.starts_with(b"RIFF") && file.get(8..12) == Some(b"WAVE");
    let body = |name| chunks(file, 12).find(|chunk| chunk.0 == name).map(|chunk| chunk.1);
    let Some((format, data)) = is_wav.then(|| body(b"fmt ").zip(body(b"data"))).flatten() else {
        return Mended::default();
    };
    let Some(format) = file.get(format).and_then(mended_format) else { return Mended::default() };
    // A recorder that was stopped has left the size at 0, and what follows is samples.
    let is_unfinished = data.is_empty() && !is_all_chunks(file, data.start);
    let is_open = is_unfinished || data.len() >= MADE_UP_SIZE;
    let size = if is_open { file.len() - data.start } else { data.len() };

    let is_cut_short = size > file.len() - data.start;
    file.truncate(data.start.saturating_add(size));
    let (bytes, padding) = rest_of_block(&format, file.len() - data.start).unwrap_or_default();
    file.resize(file.len() + bytes, 0);

    let sizes = [format.len(), size.max(file.len() - data.start)];
    let [format_size, data_size] = sizes.map(|size| (size as u32).to_le_bytes());
    let header =
        [b"RIFF", &UNKNOWN_SIZE[..], b"WAVEfmt ", &format_size, &format, b"data", &data_size];
    file.splice(..data.start, header.concat());
    Mended { is_cut_short, padding }
}

/// The bytes and the samples that ADPCM of this size lacks to end with a whole block, which is all
/// that symphonia decodes.
fn rest_of_block(format: &[u8], size: usize) -> Option<(usize, usize)> {
    let [channels, block] = [field(format, 2)?, field(format, 12)?].map(usize::from);
    // For each channel: a block's header, the samples in that, and the bytes that come in a row.
    let (header, in_header, row) = match field(format, 0)? {
        MS_ADPCM => (7, 2, 1),
        IMA_ADPCM => (4, 1, 4),
        _ => return None,
    };
    let samples_in = |bytes: usize| {
        let body = bytes.checked_div(channels)?.checked_sub(header)?;
        Some(in_header + body / row * row * 2)
    };
    let last = size.checked_rem(block).filter(|&last| last > 0)?;
    Some((block - last, samples_in(block)? - samples_in(last).unwrap_or(0)))
}

fn field(format: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*format.get(at..)?.first_chunk()?))
}

/// The name and the declared body of each chunk from `start` on. A body may run past the file's end.
fn chunks(file: &[u8], mut start: usize) -> impl Iterator<Item = (&[u8; 4], Range<usize>)> {
    std::iter::from_fn(move || {
        let (name, rest) = file.get(start..)?.split_first_chunk()?;
        let size = u32::from_le_bytes(*rest.first_chunk()?) as usize;
        let body = start + 8..(start + 8).saturating_add(size);
        // Not every writer pads a chunk of odd size.
        let lacks_padding = matches!(
            file.get(body.end..).and_then(<[u8]>::first_chunk),
            Some(b"data" | b"fmt " | b"LIST" | b"fact")
        );
        start = body.end.saturating_add(usize::from(size % 2 == 1 && !lacks_padding));
        Some((name, body))
    })
}

/// Whether the file from `start` on is well-formed chunks, rather than samples.
fn is_all_chunks(file: &[u8], start: usize) -> bool {
    let is_name = |name: &[u8; 4]| name.iter().all(|&it| it == b' ' || it.is_ascii_alphanumeric());
    let end = chunks(file, start).take_while(|chunk| is_name(chunk.0)).last();
    end.is_some_and(|(_, body)| body.end.abs_diff(file.len()) <= 1)
}

/// The format chunk at its usual length, with the fields that follow from others worked out anew.
fn mended_format(original: &[u8]) -> Option<Vec<u8>> {
    let field = |at| field(original, at);
    let (tag, channels, block_bytes) = (field(0)?, field(2)?, field(12)?);
    let mut format = original.to_vec();
    let length = match tag {
        PCM | FLOAT => 16,
        A_LAW | MU_LAW => 18,
        EXTENSIBLE => 40,
        _ => original.len().next_multiple_of(2),
    };
    format.resize(length, 0);
    if matches!(tag, PCM | FLOAT | A_LAW | MU_LAW | EXTENSIBLE) {
        // The oldest form of the chunk has no field for the bits.
        let bytes = field(14).unwrap_or(8).div_ceil(8);
        // Some programs mean integers by 24 bits in 4 bytes, and some floats.
        if bytes == 3 && Some(block_bytes) == channels.checked_mul(4) {
            return None;
        }
        let mut set = |at: usize, value: u16| {
            if let Some(field) = format.get_mut(at..at + 2) {
                field.copy_from_slice(&value.to_le_bytes());
            }
        };
        let (block_bytes, bits) = (bytes.checked_mul(channels), bytes.saturating_mul(8));
        // symphonia refuses no channels, but may panic at too many.
        set(2, block_bytes.map_or(0, |_| channels));
        set(12, block_bytes.unwrap_or(0));
        set(14, bits);
        set(16, if tag == EXTENSIBLE { 22 } else { 0 });
        set(18, bits);
    }
    Some(format)
}

//! The frame around everything in a take: a signature, then checksummed, deflated chunks.
//!
//! A chunk's head has a checksum of its own, so that a damaged length is not mistaken for a cut.
//! That checksum runs on from the one before, so that chunks cannot go missing or change places.

use super::{TakeError, encoding};
use crate::Frame;
use bincode::Options;
use flate2::read::DeflateDecoder;
use flate2::{Compress, Compression, FlushCompress, Status};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::io::{self, Read, Seek, Write};

const SIGNATURE: [u8; 8] = *b"\x89TAKE\r\n\x1a";
const VERSION: u16 = 1;
/// The signature and the version.
const START_BYTES: usize = SIGNATURE.len() + 2;
const HEAD_BYTES: usize = 17;

pub const HEADER: u8 = b'H';
pub const EVENTS: u8 = b'E';
pub const ENDING: u8 = b'Z';

/// The most that a chunk holds, before or after inflating.
const MAX_CHUNK_BYTES: usize = 80 << 20;
/// The same for a header or an ending.
const MAX_RECORD_BYTES: usize = 1 << 20;

/// Up to this size, the best compression takes no time to speak of.
const SMALL_CHUNK_BYTES: usize = 8 << 10;

/// Whether a file that starts with these bytes, eight or more, is a take.
pub fn is_take(start: &[u8]) -> bool {
    start.starts_with(&SIGNATURE)
}

/// What comes before a chunk's payload.
#[derive(Clone, Copy, Debug)]
pub struct Head {
    pub tag: u8,
    /// The frames before this one are whole once the chunk has been read.
    pub frames: Frame,
    length: u32,
    pub payload_crc: u32,
}

fn chained_crc(previous: u32, bytes: &[u8]) -> u32 {
    let mut crc = crc32fast::Hasher::new_with_initial(previous);
    crc.update(bytes);
    crc.finalize()
}

/// Deflates blocks into one stream, each with a Huffman table of its own.
fn deflate(blocks: &[Vec<u8>]) -> io::Result<Vec<u8>> {
    let is_small = blocks.iter().map(Vec::len).sum::<usize>() <= SMALL_CHUNK_BYTES;
    let level = if is_small { Compression::best() } else { Compression::default() };
    let (mut deflater, mut out) = (Compress::new(level, false), Vec::new());
    for (number, block) in (1..).zip(blocks) {
        let is_last = number == blocks.len();
        // A partial flush costs ten bits, where that of `Write::flush` costs five bytes.
        let flush = if is_last { FlushCompress::Finish } else { FlushCompress::Partial };
        let start = deflater.total_in();
        loop {
            let unread = &block[(deflater.total_in() - start) as usize..];
            out.reserve(unread.len() + 1024);
            let status = deflater.compress_vec(unread, &mut out, flush)?;
            if status == Status::StreamEnd || (!is_last && out.len() < out.capacity()) {
                break;
            }
        }
    }
    Ok(out)
}

#[derive(Debug)]
pub struct ChunkWriter<W> {
    pub out: W,
    crc: u32,
}

impl<W: Write> ChunkWriter<W> {
    pub fn new(mut out: W) -> io::Result<Self> {
        let start = [&SIGNATURE[..], &VERSION.to_le_bytes()].concat();
        out.write_all(&start)?;
        Ok(Self { out, crc: chained_crc(0, &start) })
    }

    /// Writes a chunk of one or more blocks, and flushes it.
    pub fn write(&mut self, tag: u8, frames: Frame, blocks: &[Vec<u8>]) -> io::Result<()> {
        let payload = deflate(blocks)?;
        let mut chunk = vec![tag];
        for field in [frames.0 as u32, payload.len() as u32, crc32fast::hash(&payload)] {
            chunk.extend(field.to_le_bytes());
        }
        self.crc = chained_crc(self.crc, &chunk);
        chunk.extend(self.crc.to_le_bytes());
        chunk.extend(payload);
        self.out.write_all(&chunk)?;
        self.out.flush()
    }

    /// Writes a chunk that is one record.
    pub fn write_record(
        &mut self,
        tag: u8,
        frames: Frame,
        record: &impl Serialize,
    ) -> Result<(), TakeError> {
        let plain = encoding().with_limit(MAX_RECORD_BYTES as u64).serialize(record);
        let plain =
            plain.map_err(|_| TakeError::Refused("a header or ending over 1 MiB".into()))?;
        Ok(self.write(tag, frames, &[plain])?)
    }
}

/// Reads chunks. Its methods give `None` where the file is cut.
#[derive(Debug)]
pub struct ChunkReader<R> {
    from: R,
    crc: u32,
    frames: Frame,
    /// Where the current chunk starts, and where the next does.
    offsets: (u64, u64),
    /// Whether the file has stopped in the middle of a chunk.
    pub is_cut: bool,
}

impl<R: Read> ChunkReader<R> {
    pub fn new(mut from: R) -> Result<Self, TakeError> {
        let start = read_up_to(&mut from, START_BYTES)?;
        match start.strip_prefix(&SIGNATURE) {
            Some(&[low, high]) => match u16::from_le_bytes([low, high]) {
                VERSION => {}
                version => return Err(TakeError::Newer(format!("format version {version}"))),
            },
            Some(_) => return Err(TakeError::NoHeader),
            None if SIGNATURE.starts_with(&start) => {
                return Err(TakeError::NoHeader);
            }
            None => return Err(TakeError::NotATake),
        }
        let offsets = (0, start.len() as u64);
        Ok(Self { from, crc: chained_crc(0, &start), frames: Frame(0), offsets, is_cut: false })
    }

    /// The next head. The caller then reads its payload, or skips it.
    pub fn head(&mut self) -> Result<Option<Head>, TakeError> {
        self.offsets.0 = self.offsets.1;
        let bytes = read_up_to(&mut self.from, HEAD_BYTES)?;
        self.is_cut |= (1..HEAD_BYTES).contains(&bytes.len());
        let Some((&tag, fields)) = bytes.split_first() else { return Ok(None) };
        let &[frames, length, payload_crc, crc] = fields.as_chunks().0 else { return Ok(None) };
        let [frames, length, payload_crc, crc] =
            [frames, length, payload_crc, crc].map(u32::from_le_bytes);

        self.crc = chained_crc(self.crc, &bytes[..HEAD_BYTES - 4]);
        let head = Head { tag, frames: Frame(frames.into()), length, payload_crc };
        if crc != self.crc {
            return Err(self.damaged("a checksum does not match"));
        } else if head.frames < self.frames {
            return Err(self.damaged("its frames go backwards"));
        } else if tag == HEADER && self.offsets.0 > START_BYTES as u64 {
            return Err(self.damaged("it has a second header"));
        } else if length as usize > MAX_CHUNK_BYTES {
            return Err(self.damaged("a chunk is over the limit of 80 MiB"));
        } else if ![HEADER, EVENTS, ENDING].contains(&tag) && !tag.is_ascii_lowercase() {
            return Err(TakeError::Newer(format!("a chunk of type {tag}")));
        }
        self.frames = head.frames;
        self.offsets.1 += (HEAD_BYTES + length as usize) as u64;
        Ok(Some(head))
    }

    /// As much of the payload as there is.
    pub fn payload(&mut self, head: &Head) -> io::Result<Vec<u8>> {
        let deflated = read_up_to(&mut self.from, head.length as usize)?;
        self.is_cut |= deflated.len() < head.length as usize;
        Ok(deflated)
    }

    /// Checks a payload, and inflates it.
    pub fn plain(&self, head: &Head, deflated: &[u8]) -> Result<Option<Vec<u8>>, TakeError> {
        if self.is_cut {
            return Ok(None);
        } else if crc32fast::hash(deflated) != head.payload_crc {
            return Err(self.damaged("a checksum does not match"));
        }
        let mut plain = Vec::new();
        inflate(head, deflated, &mut plain).map_err(|cause| self.damaged(cause))?;
        Ok(Some(plain))
    }

    /// The payload, as one record.
    pub fn record<T: DeserializeOwned>(&mut self, head: &Head) -> Result<Option<T>, TakeError> {
        let deflated = self.payload(head)?;
        let Some(mut plain) = self.plain(head, &deflated)? else { return Ok(None) };
        // A header or an ending may leave out its last field, which then reads as absent.
        plain.push(0);
        encoding()
            .deserialize(&plain)
            .map(Some)
            .map_err(|_| self.damaged("a record does not decode"))
    }

    /// Fails unless the file ends here.
    pub fn expect_end(&mut self) -> Result<(), TakeError> {
        self.offsets.0 = self.offsets.1;
        match read_up_to(&mut self.from, 1)?.len() {
            0 => Ok(()),
            _ => Err(self.damaged("something follows its end")),
        }
    }

    pub fn damaged(&self, cause: &'static str) -> TakeError {
        TakeError::Damaged { offset: self.offsets.0, cause }
    }
}

impl<R: Read + Seek> ChunkReader<R> {
    /// Passes over the payload, and tells whether it is all there.
    pub fn skip(&mut self, head: &Head) -> io::Result<bool> {
        let Some(all_but_one) = head.length.checked_sub(1) else { return Ok(true) };
        self.from.seek_relative(all_but_one.into())?;
        Ok(!read_up_to(&mut self.from, 1)?.is_empty())
    }
}

/// Appends as much of a payload as inflates, and says what is wrong with the rest.
pub fn inflate(head: &Head, deflated: &[u8], plain: &mut Vec<u8>) -> Result<(), &'static str> {
    let limit = if head.tag == EVENTS { MAX_CHUNK_BYTES } else { MAX_RECORD_BYTES };
    match DeflateDecoder::new(deflated).take(limit as u64 + 1).read_to_end(plain) {
        Ok(length) if length <= limit => Ok(()),
        Ok(_) => Err("a chunk inflates past its limit"),
        Err(_) => Err("a chunk does not inflate"),
    }
}

/// Grows as the bytes arrive, so that a false length claims no memory.
fn read_up_to(from: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    from.take(limit as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

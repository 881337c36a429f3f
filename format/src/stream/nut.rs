//! NUT's building blocks: numbers, checksums and packets.

use std::io::{self, Read};

pub const FILE_ID: &[u8] = b"nut/multimedia container\0";

/// Every packet's start code begins with this byte, and no frame does.
pub const PACKET_MARK: u8 = b'N';
pub const MAIN: u64 = 0x4e4d_7a56_1f5f_04ad;
pub const TRACK: u64 = 0x4e53_1140_5bf2_f9db;
pub const SYNCPOINT: u64 = 0x4e4b_e4ad_eeca_4569;
pub const INDEX: u64 = 0x4e58_dd67_2f23_e64e;
pub const INFO: u64 = 0x4e49_ab68_b596_ba78;

/// A longer packet has a checksum after its length too, and a longer frame elides no bytes.
pub const SHORT_BYTES: u64 = 4096;
const MAX_PACKET_BYTES: u64 = 64 << 20;

pub const VIDEO_CLASS: u64 = 0;
pub const AUDIO_CLASS: u64 = 1;
pub const RGBA_TAG: &[u8] = b"RGBA";
pub const YUV420_TAG: &[u8] = b"I420";
pub const FLOAT_TAG: &[u8] = b"PFD\x20";

/// The writer that promises an end mark.
pub const RETAKE: &str = "Retake";

/// The names of the notes that info packets carry.
pub mod note {
    /// The rate as a fraction, which is where ffmpeg keeps it.
    pub const RATE: &[u8] = b"r_frame_rate";
    /// Who wrote the stream. ffmpeg copies other notes from its input, but replaces this one.
    pub const WRITER: &[u8] = b"encoder";
    /// The number of frames to come, or empty if that is not known.
    pub const START: &[u8] = b"X-Retake-Frames";
    /// The end mark. Its text is the number of frames that there were.
    pub const END: &[u8] = b"X-Retake-End";
}

/// What a frame is, and which fields its header has.
pub mod flag {
    pub const KEY: u64 = 1;
    pub const TIME: u64 = 8;
    pub const TRACK: u64 = 16;
    pub const SIZE: u64 = 32;
    pub const CHECKSUM: u64 = 64;
    pub const RESERVED: u64 = 128;
    pub const ELISION: u64 = 1024;
    pub const MATCH_TIME: u64 = 2048;
    pub const MORE_FLAGS: u64 = 4096;
    pub const INVALID: u64 = 8192;
}

/// A reader's trouble, before it is given a place in the stream.
#[derive(Debug)]
pub enum Fault {
    Io(io::Error),
    Damaged(&'static str),
    Unsupported(&'static str),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

/// CRC-32 with the polynomial 0x04C11DB7, high bit first, from 0. Only headers have one.
pub fn checksum(bytes: &[u8]) -> [u8; 4] {
    let shift = |crc: u32, _| crc << 1 ^ if crc >> 31 == 1 { 0x04c1_1db7 } else { 0 };
    bytes.iter().fold(0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte) << 24, shift)).to_be_bytes()
}

/// Fields being written.
#[derive(Default)]
pub struct Fields(pub Vec<u8>);

impl Fields {
    /// Unsigned numbers, each seven bits at a time with the highest first.
    pub fn numbers(mut self, numbers: &[u64]) -> Self {
        for &number in numbers {
            for group in (0..=number.max(1).ilog2() / 7).rev() {
                let more = if group > 0 { 0x80 } else { 0 };
                self.0.push((number >> (7 * group)) as u8 & 0x7f | more);
            }
        }
        self
    }

    /// Bytes after their length.
    pub fn text(self, text: &[u8]) -> Self {
        self.numbers(&[text.len() as u64]).bytes(text)
    }

    pub fn bytes(mut self, bytes: &[u8]) -> Self {
        self.0.extend(bytes);
        self
    }

    pub fn checksummed(self) -> Self {
        let checksum = checksum(&self.0);
        self.bytes(&checksum)
    }

    /// The fields as a packet of at most [`SHORT_BYTES`].
    pub fn packet(self, start_code: u64) -> Vec<u8> {
        Self::default().bytes(&start_code.to_be_bytes()).text(&self.checksummed().0).0
    }
}

/// Reading what [`Fields`] writes.
pub trait ReadFields: Read + Sized {
    fn array<const N: usize>(&mut self) -> Result<[u8; N], Fault> {
        let mut bytes = [0; N];
        self.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    fn number(&mut self) -> Result<u64, Fault> {
        let mut number = 0;
        for _ in 0..10 {
            let [byte] = self.array()?;
            number = number << 7 | u64::from(byte & 0x7f);
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(Fault::Damaged("a number has no end"))
    }

    fn numbers<const N: usize>(&mut self) -> Result<[u64; N], Fault> {
        let mut numbers = [0; N];
        for number in &mut numbers {
            *number = self.number()?;
        }
        Ok(numbers)
    }

    fn text(&mut self) -> Result<Vec<u8>, Fault> {
        let (length, mut text) = (self.number()?, Vec::new());
        self.append(length, &mut text)?;
        Ok(text)
    }

    /// Adds `length` bytes to `bytes`, which grows only as they arrive.
    fn append(&mut self, length: u64, bytes: &mut Vec<u8>) -> Result<(), Fault> {
        if (self.take(length).read_to_end(bytes)? as u64) < length {
            return Err(Fault::Io(io::ErrorKind::UnexpectedEof.into()));
        }
        Ok(())
    }

    /// The start code and the fields of a packet whose [`PACKET_MARK`] has been read.
    fn packet(&mut self) -> Result<(u64, Vec<u8>), Fault> {
        let start_code = [PACKET_MARK].chain(&mut *self).array().map(u64::from_be_bytes)?;
        let length = self.number()?;
        if ![MAIN, TRACK, SYNCPOINT, INDEX, INFO].contains(&start_code) || length > MAX_PACKET_BYTES
        {
            return Err(Fault::Damaged("a packet has an unknown kind or an impossible length"));
        }
        if length > SHORT_BYTES {
            self.array::<4>()?;
        }
        let mut fields = Vec::new();
        self.append(length, &mut fields)?;
        if length < 4 || checksum(&fields) != [0; 4] {
            return Err(Fault::Damaged("a packet fails its checksum"));
        }
        fields.truncate(fields.len() - 4);
        Ok((start_code, fields))
    }
}

impl<R: Read> ReadFields for R {}

//! Writing WAV, also to a pipe and past 4 GiB, neither of which hound can do.

use retake_format::{ParseError, Sample, SampleRate};
use std::io::{self, Seek, SeekFrom, Write};
use std::str::FromStr;

const CHANNELS: u16 = 2;
/// As a size: "see the ds64 chunk" in RF64, and "until the end" in a stream.
const UNKNOWN: u32 = u32::MAX;
const DS64_SIZE: usize = 28;
/// More than any header of ours.
const HEADER_ROOM: u64 = 128;

/// How a sample is stored. As text it is `16`, `24` or `32`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Bits {
    /// 16-bit integers, rounded with no dither.
    #[default]
    Int16,
    /// 24-bit integers.
    Int24,
    /// 32-bit floats.
    Float32,
}

/// Writes stereo WAV, or RF64 for more than 4 GiB.
pub struct WavWriter<W> {
    writer: W,
    sample_rate: SampleRate,
    bits: Bits,
    /// Whether the header has the room that RF64 needs.
    may_be_long: bool,
    /// The length that the header gives.
    promised: Option<Sample>,
    written: Sample,
    bytes: Vec<u8>,
}

impl<W: Write> WavWriter<W> {
    /// Writes the header. With no `length` it says that the sound goes on to the end of the stream.
    pub fn new(
        writer: W,
        sample_rate: SampleRate,
        bits: Bits,
        length: Option<Sample>,
    ) -> io::Result<Self> {
        let may_be_long = length.is_none_or(|length| bits.is_long(length));
        let mut wav = Self {
            writer,
            sample_rate,
            bits,
            may_be_long,
            promised: length,
            written: Sample(0),
            bytes: Vec::new(),
        };
        wav.writer.write_all(&wav.header(length))?;
        Ok(wav)
    }

    /// Writes interleaved stereo samples, where 1 is full scale.
    pub fn write(&mut self, samples: &[f32]) -> io::Result<()> {
        self.bytes.resize(samples.len() * usize::from(self.bits.bytes()), 0);
        match self.bits {
            Bits::Int16 => encode(samples, &mut self.bytes, to_int16),
            Bits::Int24 => encode(samples, &mut self.bytes, to_int24),
            Bits::Float32 => encode(samples, &mut self.bytes, f32::to_le_bytes),
        }
        self.written.0 += samples.len() as u64 / u64::from(CHANNELS);
        self.writer.write_all(&self.bytes)
    }

    /// Leaves the header as it is, which suits a pipe. It fails if that gives a wrong length.
    pub fn finish(mut self) -> io::Result<W> {
        if let Some(Sample(promised)) = self.promised.filter(|&length| length != self.written) {
            let reason = format!("a WAV of {promised} samples was given {}", self.written.0);
            return Err(io::Error::other(reason));
        }
        self.writer.flush()?;
        Ok(self.writer)
    }

    /// Goes back to put the length that was written into the header.
    pub fn finish_and_rewrite(mut self) -> io::Result<W>
    where
        W: Seek,
    {
        if self.bits.is_long(self.written) && !self.may_be_long {
            return Err(io::Error::other("the sound grew past 4 GiB, which was not foreseen"));
        }
        self.writer.seek(SeekFrom::Start(0))?;
        self.promised = Some(self.written);
        self.writer.write_all(&self.header(self.promised))?;
        self.finish()
    }

    fn header(&self, length: Option<Sample>) -> Vec<u8> {
        let is_long = length.is_some_and(|length| self.bits.is_long(length));
        let mut chunks = Vec::new();
        if self.may_be_long {
            push_chunk(&mut chunks, b"JUNK", &[0; DS64_SIZE]);
        }
        push_chunk(&mut chunks, b"fmt ", &self.format());
        let short = |size: Option<u64>| size.filter(|_| !is_long).map_or(UNKNOWN, |it| it as u32);
        let samples = length.map(|length| length.0);
        if self.bits == Bits::Float32 {
            push_chunk(&mut chunks, b"fact", &short(samples).to_le_bytes());
        }
        let data = length.map(|length| self.bits.size_of(length));
        chunks.extend(b"data".iter().chain(&short(data).to_le_bytes()));
        let riff = data.map(|data| data.saturating_add(4 + chunks.len() as u64));
        if is_long {
            chunks[..4].copy_from_slice(b"ds64");
            let sizes = [riff, data, samples].map(|size| size.unwrap_or(0).to_le_bytes());
            chunks[8..32].copy_from_slice(sizes.as_flattened());
        }
        let kind = if is_long { b"RF64" } else { b"RIFF" };
        [kind.as_slice(), &short(riff).to_le_bytes(), b"WAVE", &chunks].concat()
    }

    fn format(&self) -> Vec<u8> {
        let (tag, extension): (u16, &[u8]) =
            if self.bits == Bits::Float32 { (3, &[0, 0]) } else { (1, &[]) };
        let block = CHANNELS * self.bits.bytes();
        [
            tag.to_le_bytes().as_slice(),
            &CHANNELS.to_le_bytes(),
            &self.sample_rate.0.to_le_bytes(),
            &self.sample_rate.0.saturating_mul(block.into()).to_le_bytes(),
            &block.to_le_bytes(),
            &(8 * self.bits.bytes()).to_le_bytes(),
            extension,
        ]
        .concat()
    }
}

impl Bits {
    fn bytes(self) -> u16 {
        match self {
            Self::Int16 => 2,
            Self::Int24 => 3,
            Self::Float32 => 4,
        }
    }

    fn size_of(self, length: Sample) -> u64 {
        length.0.saturating_mul((CHANNELS * self.bytes()).into())
    }

    fn is_long(self, length: Sample) -> bool {
        self.size_of(length) > u64::from(u32::MAX) - HEADER_ROOM
    }
}

impl FromStr for Bits {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Ok(match text {
            "16" => Self::Int16,
            "24" => Self::Int24,
            "32" => Self::Float32,
            _ => return Err(ParseError::new(text, "16, 24 or 32")),
        })
    }
}

fn push_chunk(header: &mut Vec<u8>, name: &[u8; 4], body: &[u8]) {
    header.extend(name.iter().chain(&(body.len() as u32).to_le_bytes()).chain(body));
}

fn encode<const SIZE: usize>(samples: &[f32], bytes: &mut [u8], one: impl Fn(f32) -> [u8; SIZE]) {
    for (bytes, &sample) in bytes.as_chunks_mut().0.iter_mut().zip(samples) {
        *bytes = one(sample);
    }
}

/// Adding 1.5 × 2²³ leaves the rounded integer in a float's low bits. Unlike `round` and `as`,
/// that vectorises on every processor.
fn to_int16(sample: f32) -> [u8; 2] {
    let scaled = (sample * 32_768.0).clamp(-32_768.0, 32_767.0);
    ((scaled + 12_582_912.0).to_bits() as u16).to_le_bytes()
}

/// As for 16 bits, with 1.5 × 2⁵² in a double.
fn to_int24(sample: f32) -> [u8; 3] {
    let scaled = (f64::from(sample) * 8_388_608.0).clamp(-8_388_608.0, 8_388_607.0);
    let [low, middle, high, ..] = (scaled + 6_755_399_441_055_744.0).to_le_bytes();
    [low, middle, high]
}

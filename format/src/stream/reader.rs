//! Reading a stream.

use super::headers::{FrameCode, Headers};
use super::nut::{self, Fault, ReadFields, flag};
use super::writer::PACKET_SAMPLES;
use super::{StreamError, StreamHeader, is_stream};
use std::io::{self, BufRead};

/// The next part of a stream.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Packet {
    /// A picture, which is now in the buffer.
    Picture,
    /// Sound, left and right in turn.
    Samples(Vec<f32>),
}

/// Reads a stream of Retake's, or raw frames in NUT from ffmpeg. It reads nothing past the end of
/// the stream, so another may follow.
#[derive(Debug)]
pub struct StreamReader<R> {
    reader: R,
    headers: Headers,
    header: StreamHeader,
    frames: u64,
    ended: bool,
}

impl<R: BufRead> StreamReader<R> {
    /// Reads the header.
    pub fn new(mut reader: R) -> Result<Self, StreamError> {
        let mut id = Vec::new();
        let whole_id = reader.append(nut::FILE_ID.len() as u64, &mut id);
        if !id.is_empty() && !is_stream(&id) {
            return Err(StreamError::NotAStream);
        }
        let start = whole_id.and_then(|()| read_headers(&mut reader));
        let (headers, header) = start.map_err(|fault| place(fault, 0, StreamError::Empty))?;
        Ok(Self { reader, headers, header, frames: 0, ended: false })
    }

    /// What the stream holds.
    pub fn header(&self) -> &StreamHeader {
        &self.header
    }

    /// The next packet, or `None` at the end of a whole stream. A picture is put in `picture`.
    pub fn read(&mut self, picture: &mut Vec<u8>) -> Result<Option<Packet>, StreamError> {
        self.next_packet(picture).map_err(|fault| {
            let (frames, expected) = (self.frames, self.header.frames);
            place(fault, frames, StreamError::CutShort { frames, expected })
        })
    }

    /// Gives back the reader, which after a whole stream is just past its end.
    pub fn into_inner(self) -> R {
        self.reader
    }

    fn next_packet(&mut self, picture: &mut Vec<u8>) -> Result<Option<Packet>, Fault> {
        while !self.ended {
            if !self.headers.promises_end_mark && self.reader.fill_buf()?.is_empty() {
                break;
            }
            let [first] = self.reader.array()?;
            if first != nut::PACKET_MARK {
                return self.read_frame(first, picture).map(Some);
            }
            let (start_code, fields) = self.reader.packet()?;
            self.headers.read(start_code, &fields)?;
            self.ended = start_code == nut::INDEX;
        }
        if self.headers.promises_end_mark && self.headers.end_mark != Some(self.frames) {
            return Err(Fault::Damaged("its end mark counts another number of frames"));
        }
        Ok(None)
    }

    fn read_frame(&mut self, first: u8, picture: &mut Vec<u8>) -> Result<Packet, Fault> {
        let code = self.headers.frame_codes.get(usize::from(first));
        let code = code.filter(|code| code.flags & flag::INVALID == 0).ok_or(NO_FRAME)?;
        let FrameCode { track, size, elision, .. } = read_frame_header(&mut self.reader, *code)?;
        let elision = if size > nut::SHORT_BYTES { 0 } else { elision };
        let elided = self.headers.elisions.get(elision as usize).ok_or(NO_FRAME)?;

        if self.headers.video.is_some_and(|video| video.0 == track) {
            if size != self.header.picture_bytes() as u64 {
                return Err(Fault::Damaged("a picture is not of the stream's size"));
            }
            read_payload(&mut self.reader, size, elided, picture)?;
            self.frames += 1;
            Ok(Packet::Picture)
        } else if self.headers.audio.is_some_and(|audio| audio.0 == track)
            && size.is_multiple_of(8)
            && size / 8 <= 16 * PACKET_SAMPLES as u64
        {
            let mut bytes = Vec::new();
            read_payload(&mut self.reader, size, elided, &mut bytes)?;
            let samples = bytes.as_chunks().0.iter().map(|&sample| f32::from_le_bytes(sample));
            Ok(Packet::Samples(samples.collect()))
        } else {
            Err(NO_FRAME)
        }
    }
}

const NO_FRAME: Fault = Fault::Damaged("there is neither a picture nor sound where one should be");

/// Reads up to the first syncpoint, or to the end mark of a stream with no frames.
fn read_headers(reader: &mut impl BufRead) -> Result<(Headers, StreamHeader), Fault> {
    let mut headers = Headers::default();
    while headers.end_mark.is_none() {
        if reader.array()? != [nut::PACKET_MARK] {
            return Err(Fault::Damaged("a header is missing"));
        }
        match reader.packet()? {
            (nut::SYNCPOINT, _) => break,
            (start_code, fields) => headers.read(start_code, &fields)?,
        }
    }
    let header = headers.summary()?;
    Ok((headers, header))
}

/// Completes what a frame's code says with the fields that follow it.
fn read_frame_header(reader: &mut impl BufRead, code: FrameCode) -> Result<FrameCode, Fault> {
    let mut field = |flags: u64, flag: u64, default: u64| match flags & flag {
        0 => Ok(default),
        _ => reader.number(),
    };
    let flags = code.flags ^ field(code.flags, flag::MORE_FLAGS, 0)?;
    let track = field(flags, flag::TRACK, code.track)?;
    field(flags, flag::TIME, 0)?;
    let size =
        code.size.saturating_add(code.size_scale.saturating_mul(field(flags, flag::SIZE, 0)?));
    field(flags, flag::MATCH_TIME, 0)?;
    let elision = field(flags, flag::ELISION, code.elision)?;
    for _ in 0..field(flags, flag::RESERVED, code.reserved)? {
        reader.number()?;
    }
    if flags & flag::CHECKSUM != 0 {
        reader.array::<4>()?;
    }
    Ok(FrameCode { track, size, elision, ..code })
}

/// Makes `bytes` the `size` bytes of a frame, of which the first were elided.
fn read_payload(
    reader: &mut impl BufRead,
    size: u64,
    elided: &[u8],
    bytes: &mut Vec<u8>,
) -> Result<(), Fault> {
    // A buffer that has held such a frame is filled in place, with nothing cleared or moved.
    if bytes.len() as u64 == size && elided.is_empty() {
        return Ok(reader.read_exact(bytes)?);
    }
    elided.clone_into(bytes);
    reader.append(size.checked_sub(elided.len() as u64).ok_or(NO_FRAME)?, bytes)
}

fn place(fault: Fault, frame: u64, early_end: StreamError) -> StreamError {
    match fault {
        Fault::Io(error) if error.kind() == io::ErrorKind::UnexpectedEof => early_end,
        Fault::Io(error) => StreamError::Io(error),
        Fault::Damaged(fault) => StreamError::Damaged { frame, fault },
        Fault::Unsupported(what) => StreamError::Unsupported(what),
    }
}

//! Reading the packets that describe a stream, as Retake or ffmpeg writes them.

use super::nut::{self, Fault, ReadFields, flag, note};
use super::{Pixels, StreamHeader};
use crate::{Rate, SampleRate, Size};

/// What a frame's first byte says about it.
#[derive(Clone, Copy, Debug, Default)]
pub struct FrameCode {
    pub flags: u64,
    pub track: u64,
    pub size_scale: u64,
    pub size: u64,
    pub reserved: u64,
    pub elision: u64,
}

/// All that the packets so far have said.
#[derive(Debug, Default)]
pub struct Headers {
    pub frame_codes: Vec<FrameCode>,
    /// Common first bytes, which a short frame may leave out.
    pub elisions: Vec<Vec<u8>>,
    pub video: Option<(u64, Size, Pixels)>,
    pub audio: Option<(u64, SampleRate)>,
    rate: Option<Rate>,
    frames: Option<u64>,
    pub promises_end_mark: bool,
    pub end_mark: Option<u64>,
}

impl Headers {
    /// Takes in a packet.
    pub fn read(&mut self, start_code: u64, mut fields: &[u8]) -> Result<(), Fault> {
        let read = match start_code {
            // Long streams repeat their headers.
            nut::MAIN if self.frame_codes.is_empty() => self.read_main(&mut fields),
            nut::TRACK => self.read_track(&mut fields),
            nut::INFO => self.read_info(&mut fields),
            _ => Ok(()),
        };
        read.map_err(|fault| match fault {
            Fault::Io(_) => Fault::Damaged("a header lacks some fields"),
            other => other,
        })
    }

    pub fn summary(&self) -> Result<StreamHeader, Fault> {
        let (_, size, pixels) = self.video.ok_or(Fault::Unsupported("no pictures"))?;
        let rate = self.rate.ok_or(Fault::Unsupported("no steady rate of up to 1000 fps"))?;
        let sound = self.audio.map(|(_, rate)| rate);
        let frames = self.frames.filter(|_| self.promises_end_mark);
        Ok(StreamHeader { size, rate, pixels, sound, frames })
    }

    fn read_main(&mut self, fields: &mut &[u8]) -> Result<(), Fault> {
        let [version, _tracks, _max_distance, time_bases] = fields.numbers()?;
        if version != 3 {
            return Err(Fault::Unsupported("a version of NUT other than 3"));
        }
        for _ in 0..time_bases {
            fields.numbers::<2>()?;
        }
        self.frame_codes = read_frame_codes(fields)?;
        self.elisions = vec![Vec::new()];
        if !fields.is_empty() {
            for _ in 0..fields.number()?.min(128) {
                self.elisions.push(fields.text()?);
            }
        }
        Ok(())
    }

    fn read_track(&mut self, fields: &mut &[u8]) -> Result<(), Fault> {
        let [track, class] = fields.numbers()?;
        let tag = fields.text()?;
        let _timing = fields.numbers::<5>()?;
        let _codec_data = fields.text()?;
        let narrow = |number: u64| u32::try_from(number).unwrap_or(u32::MAX);
        match class {
            nut::VIDEO_CLASS => {
                let pixels = match tag.as_slice() {
                    nut::RGBA_TAG => Pixels::Rgba,
                    nut::YUV420_TAG => Pixels::Yuv420,
                    _ => return Err(Fault::Unsupported("pictures that are not raw RGBA")),
                };
                let [width, height] = fields.numbers()?.map(narrow);
                let size = Size::new(width, height);
                if !size.is_valid() {
                    return Err(Fault::Unsupported("pictures with a side of over 16384"));
                }
                set_once(&mut self.video, (track, size, pixels))
            }
            nut::AUDIO_CLASS => {
                let [rate, per, channels] = fields.numbers()?.map(narrow);
                let usable = (1..=StreamHeader::MAX_SAMPLE_RATE.0).contains(&rate) && per == 1;
                if tag != nut::FLOAT_TAG || channels != 2 || !usable {
                    return Err(Fault::Unsupported("sound that is not stereo floats"));
                }
                set_once(&mut self.audio, (track, SampleRate(rate)))
            }
            _ => Err(Fault::Unsupported("a track that is neither pictures nor sound")),
        }
    }

    fn read_info(&mut self, fields: &mut &[u8]) -> Result<(), Fault> {
        const UTF8: u64 = 2;
        let [_track, _chapter, _start, _length, count] = fields.numbers()?;
        for _ in 0..count {
            let name = fields.text()?;
            // Neither Retake nor ffmpeg writes notes of another type.
            if fields.number()? != UTF8 {
                break;
            }
            let text = fields.text()?;
            let text = String::from_utf8_lossy(&text);
            match name.as_slice() {
                note::RATE => self.rate = text.parse().ok(),
                note::END if self.promises_end_mark => self.end_mark = text.parse().ok(),
                note::START => self.frames = text.parse().ok(),
                note::WRITER => self.promises_end_mark = text == nut::RETAKE,
                _ => {}
            }
        }
        Ok(())
    }
}

fn set_once<T: PartialEq + Copy>(track: &mut Option<T>, found: T) -> Result<(), Fault> {
    if *track.get_or_insert(found) != found {
        return Err(Fault::Unsupported("two tracks of a kind"));
    }
    Ok(())
}

/// The table comes in runs, each of which gives its first few fields and inherits some others.
fn read_frame_codes(fields: &mut &[u8]) -> Result<Vec<FrameCode>, Fault> {
    let mut codes = Vec::new();
    let mut run = FrameCode { size_scale: 1, ..FrameCode::default() };
    while codes.len() < 256 {
        let [flags, given] = fields.numbers()?;
        run = FrameCode { flags, size: 0, reserved: 0, ..run };
        let mut count = None;
        for field in 0..given {
            let number = fields.number()?;
            match field {
                1 => run.size_scale = number,
                2 => run.track = number,
                3 => run.size = number,
                4 => run.reserved = number,
                5 => count = Some(number),
                7 => run.elision = number,
                _ => {}
            }
        }
        for step in 0..count.unwrap_or(run.size_scale.saturating_sub(run.size)).min(256) {
            if codes.len() == usize::from(nut::PACKET_MARK) {
                codes.push(FrameCode { flags: flag::INVALID, ..run });
            }
            codes.push(FrameCode { size: run.size.saturating_add(step), ..run });
        }
    }
    Ok(codes)
}

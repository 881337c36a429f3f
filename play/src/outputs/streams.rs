//! The formats that go into one file or pipe.

use anyhow::{Context, Result};
use retake_format::stream::{StreamHeader, StreamWriter};
use retake_format::{Frame, Sample};
use retake_frames::FrameWriter;
use retake_mix::{Bits, WavWriter};
use retake_shell::Output;
use std::io::Write;

pub struct Nut(StreamWriter<Output>);

pub struct Raw(pub Output);

pub struct Y4m {
    output: Output,
    /// The last byte of the latest frame. The format has no end mark, so holding this back makes a
    /// stream that fails end inside a frame, where a reader can tell.
    held_back: Option<u8>,
}

pub struct Wav(WavWriter<Output>);

impl Nut {
    pub fn new(output: Output, header: &StreamHeader) -> Result<Self> {
        Ok(Self(StreamWriter::new(output, header)?))
    }
}

impl FrameWriter for Nut {
    fn picture(&mut self, bytes: &[u8]) -> Result<()> {
        Ok(self.0.picture(bytes)?)
    }

    fn samples(&mut self, samples: &[f32]) -> Result<()> {
        Ok(self.0.samples(samples)?)
    }

    fn finish(self) -> Result<()> {
        self.0.finish()?.finish()
    }
}

impl FrameWriter for Raw {
    fn picture(&mut self, bytes: &[u8]) -> Result<()> {
        Ok(self.0.write_all(bytes)?)
    }

    fn finish(self) -> Result<()> {
        self.0.finish()
    }
}

impl Y4m {
    pub fn new(mut output: Output, header: &StreamHeader) -> Result<Self> {
        let StreamHeader { size, rate, .. } = header;
        write!(output, "YUV4MPEG2 W{} H{} ", size.width, size.height)?;
        write!(output, "F{}:{} ", rate.numerator(), rate.denominator())?;
        writeln!(output, "Ip A1:1 C420jpeg XCOLORRANGE=LIMITED")?;
        Ok(Self { output, held_back: None })
    }
}

impl FrameWriter for Y4m {
    fn picture(&mut self, planes: &[u8]) -> Result<()> {
        let (&last, rest) = planes.split_last().context("a picture is empty")?;
        let before = self.held_back.replace(last);
        Ok([before.as_slice(), b"FRAME\n", rest]
            .iter()
            .try_for_each(|it| self.output.write_all(it))?)
    }

    fn finish(mut self) -> Result<()> {
        self.output.write_all(self.held_back.as_slice())?;
        self.output.finish()
    }
}

impl Wav {
    /// The sound of the frames from `first` on.
    pub fn new(output: Output, header: &StreamHeader, first: u64) -> Result<Self> {
        let rate = header.sound.context("there is no sound to write")?;
        let sample = |frame| header.rate.sample_of(Frame(frame), rate).0;
        let length = header.frames.map(|frames| Sample(sample(first + frames) - sample(first)));
        Ok(Self(WavWriter::new(output, rate, Bits::Int16, length)?))
    }
}

impl FrameWriter for Wav {
    fn picture(&mut self, _bytes: &[u8]) -> Result<()> {
        Ok(())
    }

    fn samples(&mut self, samples: &[f32]) -> Result<()> {
        Ok(self.0.write(samples)?)
    }

    fn finish(self) -> Result<()> {
        self.0.finish()?.finish()
    }
}

//! The sound of any file, decoded by ffmpeg as it is needed.

use anyhow::{Context, Result, ensure};
use retake_ffmpeg::{Ffmpeg, Process, words};
use retake_format::SampleRate;
use retake_format::stream::StreamHeader;
use retake_io::{input_name, is_standard_stream};
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::process::{ChildStdout, Stdio};

/// A file's sound, as stereo floats.
#[derive(Debug)]
pub struct SoundFile {
    process: Process,
    /// `None` after the last sample.
    decoded: Option<BufReader<ChildStdout>>,
    channels: usize,
    /// That of the samples that it gives.
    pub rate: SampleRate,
}

impl SoundFile {
    /// Starts decoding, at the file's own rate unless another is given.
    pub fn open(ffmpeg: &Ffmpeg, path: &Path, rate: Option<SampleRate>) -> Result<Self> {
        Self::start(ffmpeg, path, rate, None)
    }

    /// Starts decoding through some of ffmpeg's filters, which see the times that the file has.
    #[cfg(feature = "cli")]
    pub fn filtered(ffmpeg: &Ffmpeg, path: &Path, filters: &str) -> Result<Self> {
        Self::start(ffmpeg, path, None, Some(filters))
    }

    fn start(
        ffmpeg: &Ffmpeg,
        path: &Path,
        rate: Option<SampleRate>,
        filters: Option<&str>,
    ) -> Result<Self> {
        let name = input_name(path);
        let mut command = ffmpeg.reader();
        command.args(filters.map(|_| "-copyts"));
        if is_standard_stream(path) {
            command.args(["-i", "pipe:0"]).stdin(Stdio::inherit());
        } else {
            path.metadata().with_context(|| format!("cannot open {name}"))?;
            command.arg("-i").arg(Ffmpeg::file(path));
        }
        // Mono stays mono, because ffmpeg would spread it at 3 dB less.
        let filters =
            Vec::from_iter(filters.into_iter().chain(["aformat=channel_layouts=mono|stereo"]));
        command.args(words("-map 0:a:0 -af")).arg(filters.join(","));
        command.args(rate.iter().flat_map(|rate| ["-ar".to_owned(), rate.0.to_string()]));
        // Of the formats that tell their rate, Sun's AU is the plainest.
        command.args(words("-map_metadata -1 -c:a pcm_f32be -f au pipe:1"));
        let mut process = ffmpeg.start(&mut command, format!("read sound from {name}"))?;
        let mut decoded = process.output();
        let (rate, channels) = read_header(&mut decoded).map_err(|_| process.why_it_stopped())?;
        let max = StreamHeader::MAX_SAMPLE_RATE;
        ensure!(rate <= max, "{name} has more than {} samples a second", max.0);
        Ok(Self { process, decoded: Some(decoded), channels, rate })
    }

    /// The next `length` samples of each channel, or as many as are left.
    pub fn read(&mut self, length: usize) -> Result<Vec<f32>> {
        let wanted = length * self.channels * 4;
        let mut bytes = Vec::with_capacity(wanted);
        if let Some(decoded) = &mut self.decoded
            && decoded.take(wanted as u64).read_to_end(&mut bytes)? < wanted
        {
            self.decoded = None;
            self.process.wait()?;
        }
        let samples: Vec<_> = bytes.as_chunks().0.iter().copied().map(f32::from_be_bytes).collect();
        let instants = samples.chunks_exact(self.channels);
        Ok(instants.flat_map(|instant| [instant[0], instant[self.channels - 1]]).collect())
    }
}

/// Reads up to the first sample, and gives the rate and the number of channels.
fn read_header(decoded: &mut impl Read) -> io::Result<(SampleRate, usize)> {
    let mut fields = [[0; 4]; 6];
    decoded.read_exact(fields.as_flattened_mut())?;
    let [_magic, start, _length, _encoding, rate, channels] = fields.map(u32::from_be_bytes);
    let rest = u64::from(start).saturating_sub(size_of_val(&fields) as u64);
    io::copy(&mut decoded.take(rest), &mut io::sink())?;
    Ok((SampleRate(rate), channels.clamp(1, 2) as usize))
}

//! Writing a preview's files. The pictures are VP8, which every ffmpeg writes and every browser reads.

use super::files::{CLIP_FRAMES, INDEX, LEVELS, PICTURES, SAMPLE_RATE, SOUND};
use anyhow::{Context, Result, anyhow, ensure};
use retake_ffmpeg::{Ffmpeg, Process, words};
use retake_format::stream::StreamHeader;
use retake_format::{Frame, Rate, SampleRate};
use retake_frames::{FrameWriter, ZeroCopyPipe};
use std::fs::File;
use std::io::{self, BufRead, Read, Write};
use std::mem;
use std::path::Path;
use std::thread::{self, JoinHandle};

/// Fast, and no frame is held back.
const VP8: &str = "-c:v libvpx -pix_fmt yuv420p -deadline realtime -cpu-used -10 -lag-in-frames 0 \
                   -auto-alt-ref 0 -threads 1 -crf 10 -qmax 42 -g 9999 -flush_packets 1 -f ivf";
/// For each pixel of each frame, at most.
const BITS: f64 = 0.14;
const IVF_HEADER_BYTES: usize = 32;
const FRAME_HEADER_BYTES: usize = 12;
const CANNOT_WRITE: &str = "cannot write the preview to the cache";

pub struct Encoder {
    pipe: ZeroCopyPipe,
    ffmpeg: Process,
    indexer: Option<JoinHandle<io::Result<()>>>,
    pictures: File,
    sound: File,
    levels: File,
    /// How many bytes the preview may have.
    limit: u64,
    rate: Rate,
    samples: u64,
    /// The frame whose sound is coming in, and its peak so far.
    level: (Frame, f32),
}

impl Encoder {
    pub fn start(
        ffmpeg: &Ffmpeg,
        folder: &Path,
        header: &StreamHeader,
        limit: u64,
    ) -> Result<Self> {
        let append =
            |name| File::options().append(true).open(folder.join(name)).context(CANNOT_WRITE);
        let StreamHeader { size, rate, .. } = *header;
        let bit_rate = (BITS * size.pixels() as f64 * rate.fps()) as u64 + 100_000;
        let mut command = ffmpeg.reader();
        command
            .args(words(&format!(
                "-f rawvideo -pix_fmt rgba -s {size} -framerate {rate} -i pipe:0"
            )))
            .args(words(&format!(
                "-b:v {bit_rate} -force_key_frames expr:not(mod(n,{CLIP_FRAMES}))"
            )))
            .args(words(VP8))
            .arg("pipe:1");
        let (mut ffmpeg, pipe) = ffmpeg.start_fed(command, "encode the preview".into())?;
        let (video, pictures, index) = (ffmpeg.output(), append(PICTURES)?, append(INDEX)?);
        Ok(Self {
            pipe,
            ffmpeg,
            indexer: Some(thread::spawn(move || index_frames(video, pictures, index))),
            pictures: append(PICTURES)?,
            sound: append(SOUND)?,
            levels: append(LEVELS)?,
            limit,
            rate,
            samples: 0,
            level: (Frame(0), 0.0),
        })
    }
}

/// A frame counts once it is in the index, so that comes second.
fn index_frames(mut video: impl BufRead, mut pictures: File, mut index: File) -> io::Result<()> {
    let mut end = 0;
    if !video.fill_buf()?.is_empty() {
        video.read_exact(&mut [0; IVF_HEADER_BYTES])?;
    }
    while !video.fill_buf()?.is_empty() {
        let mut header = [0; FRAME_HEADER_BYTES];
        video.read_exact(&mut header)?;
        let length = u32::from_le_bytes(header.as_chunks().0[0]);
        end += io::copy(&mut header.chain(video.by_ref().take(length.into())), &mut pictures)?;
        index.write_all(&u64::to_le_bytes(end))?;
    }
    Ok(())
}

fn join(indexer: &mut Option<JoinHandle<io::Result<()>>>) -> Result<()> {
    let result = indexer.take().map_or(Ok(Ok(())), JoinHandle::join);
    result.map_err(|_| anyhow!(CANNOT_WRITE))?.context(CANNOT_WRITE)
}

impl FrameWriter for Encoder {
    fn picture(&mut self, bytes: &[u8]) -> Result<()> {
        ensure!(
            self.pictures.metadata()?.len() + self.sound.metadata()?.len() <= self.limit,
            "the preview has filled the cache's {} MB: raise RETAKE_CACHE_MB to see the rest",
            self.limit >> 20
        );
        if self.pipe.write_all(bytes).is_err() {
            let stopped = self.ffmpeg.why_it_stopped();
            return join(&mut self.indexer).and(Err(stopped));
        }
        Ok(())
    }

    fn samples(&mut self, samples: &[f32]) -> Result<()> {
        let (mut sound, mut levels) = (Vec::new(), Vec::new());
        let (frame, peak) = &mut self.level;
        let end_of = |frame: Frame| self.rate.sample_of(frame.next(), SampleRate(SAMPLE_RATE)).0;
        let mut end = end_of(*frame);
        for pair in samples.as_chunks::<2>().0 {
            for sample in pair {
                sound.extend(((sample * f32::from(i16::MAX)) as i16).to_le_bytes());
                *peak = peak.max(sample.abs());
            }
            self.samples += 1;
            if self.samples >= end {
                // The root lets quiet sounds show.
                levels.push((mem::take(peak).sqrt() * f32::from(u8::MAX)) as u8);
                *frame = frame.next();
                end = end_of(*frame);
            }
        }
        self.sound
            .write_all(&sound)
            .and_then(|()| self.levels.write_all(&levels))
            .context(CANNOT_WRITE)
    }

    fn finish(mut self) -> Result<()> {
        drop(self.pipe);
        join(&mut self.indexer)?;
        let log = self.ffmpeg.wait()?;
        self.ffmpeg.require_silence(&log)
    }
}

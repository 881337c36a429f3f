//! A part of a video. ffmpeg decodes it at a steady rate, and from there on it is treated as the
//! frames and samples of a hooked game are.

use crate::samples::{SampleWriter, samples_in};
use anyhow::{Context, Result, anyhow, ensure};
use image::RgbaImage;
use retake_ffmpeg::{Ffmpeg, Process, words};
use retake_format::stream::StreamReader;
use retake_format::{Frame, Picture, Rate, SampleRate};
use retake_movie::{MovieWriter, Sink};
use retake_mux::cli::SoundFile;
use retake_play::schedule::{Instants, Schedule};
use retake_play::sound::{Sources, frames_needed};
use retake_shell::note;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::ChildStdout;

/// How long before the first wanted frame a seek aims, since the times in a file are rounded.
const SEEK_MARGIN_SECONDS: f64 = 1.0;

pub struct Video {
    pub(super) path: PathBuf,
    /// The number of its pictures' stream.
    pub(super) track: u32,
    pub rate: Rate,
    pub frames: Frame,
    /// The time of frame 0, by the file's clock.
    pub(super) start_seconds: f64,
    /// Whether a seek is sure to land on a key frame before its aim.
    pub(super) has_index: bool,
    /// ffmpeg would take such a video for BT.601.
    pub(super) is_untagged_bt709: bool,
    pub(super) sound: Option<SampleRate>,
}

pub struct VideoReader {
    process: Process,
    stream: StreamReader<BufReader<ChildStdout>>,
    name: String,
    instants: Instants,
    /// The frame that comes next in the stream.
    next: Frame,
}

impl Video {
    /// Starts decoding the pictures of a schedule.
    pub fn read(&self, ffmpeg: &Ffmpeg, schedule: &Schedule) -> Result<VideoReader> {
        let instants = schedule.instants();
        let first = instants.peek().context("the shot has no frames")?.frame;
        let end = schedule.end_of_drawing();
        let Self { rate, start_seconds: start, .. } = self;
        let mut command = ffmpeg.reader();
        let aim = rate.time_of(first).as_secs_f64() - SEEK_MARGIN_SECONDS;
        if self.has_index && aim > 0.0 {
            command.args(words(&format!("-noaccurate_seek -ss {aim:.3}")));
        }
        command.args(["-copyts", "-i"]).arg(Ffmpeg::file(&self.path));
        let matrix = if self.is_untagged_bt709 { "bt709" } else { "auto" };
        // After `fps`, a frame's time is its number. The last one may have no length, and be lost
        // there unless `tpad` follows it with another.
        let filters = format!(
            "setpts=PTS-({start:.6})/TB,tpad=stop=1:stop_mode=clone,fps={rate},\
             trim=start_pts={first}:end_pts={end},setpts=PTS-STARTPTS,\
             scale=iw*sar:ih:in_color_matrix={matrix}:flags=bicubic+accurate_rnd+full_chroma_int"
        );
        command.args(words(&format!("-map 0:{} -vf {filters} -r {rate}", self.track)));
        command.args(words("-c:v rawvideo -pix_fmt rgba -f nut pipe:1"));
        let name = self.path.display().to_string();
        let mut process = ffmpeg.start(&mut command, format!("read {name}"))?;
        let stream = StreamReader::new(process.output()).map_err(|_| process.why_it_stopped())?;
        Ok(VideoReader { process, stream, name, instants, next: first })
    }

    /// Writes the samples of a schedule into a file, and says whether there are any.
    pub fn write_sound(
        &self,
        ffmpeg: &Ffmpeg,
        schedule: &Schedule,
        rate: SampleRate,
        path: &Path,
    ) -> Result<bool> {
        let Some(own_rate) = self.sound else { return Ok(false) };
        let mut options = retake_mix::Options::new(self.rate);
        options.sample_rate = rate;
        let sources = Sources { options, own_mixer: true, events: None };
        let frames = frames_needed(schedule, Some(&sources));
        // It is decoded from its start, since the time after a seek may be a millisecond out.
        let filters = format!(
            "asetpts=PTS-({:.6})/TB,aresample={}:async=1:first_pts=0,atrim=start_sample={}",
            self.start_seconds,
            own_rate.0,
            self.rate.sample_of(frames.start, own_rate).0
        );
        let mut file = SoundFile::filtered(ffmpeg, &self.path, &filters)?;

        let soundtrack = sources.soundtrack(schedule)?;
        let mut movie = MovieWriter::new(schedule.fps, schedule.frames.start, Some(soundtrack));
        movie.skip_pictures(schedule.frames.end);
        movie.open(SampleWriter::create(path)?);
        for frame in (frames.start.0..frames.end.min(self.frames).0).map(Frame) {
            ffmpeg.cancel.check()?;
            let length = samples_in(frame, self.rate, own_rate);
            let mut samples = file.read(length)?;
            samples.resize(length * 2, 0.0);
            movie.samples(frame, own_rate, &samples);
            movie.end_frame(frame)?;
        }
        movie.finish(self.frames)?.finish().map(|()| true)
    }
}

impl VideoReader {
    /// The next picture, unless it is the same as the last.
    pub fn read(&mut self) -> Result<Option<RgbaImage>> {
        let wanted = self.instants.next().context("the shot has ended")?.frame;
        if wanted < self.next {
            return Ok(None);
        }
        let mut rgba = Vec::new();
        while self.next <= wanted {
            if !matches!(self.stream.read(&mut rgba), Ok(Some(_))) {
                self.process.wait().and_then(|log| self.process.require_silence(&log))?;
                return Err(anyhow!("{} cannot be decoded from frame {} on", self.name, self.next));
            }
            self.next = self.next.next();
        }
        if self.instants.clone().next_back().is_none_or(|last| last.frame == wanted) {
            self.finish()?;
        }
        let size = self.stream.header().size;
        Ok(RgbaImage::from_raw(size.width, size.height, rgba))
    }

    /// ffmpeg hides damage in a picture as best it can, and only complains.
    fn finish(&mut self) -> Result<()> {
        ensure!(
            matches!(self.stream.read(&mut Vec::new()), Ok(None)),
            "{} decodes to more frames than it should have: encode it again",
            self.name
        );
        if let Some(complaint) = self.process.wait()?.complaints.first() {
            note(format_args!("{} may be damaged: ffmpeg says: {complaint}", self.name));
        }
        Ok(())
    }
}

impl Sink for SampleWriter {
    fn picture(&mut self, _picture: Picture) -> Result<()> {
        Ok(())
    }

    fn repeat_picture(&mut self) -> Result<()> {
        Ok(())
    }

    fn samples(&mut self, samples: Vec<f32>) -> Result<()> {
        self.write(&samples)
    }
}

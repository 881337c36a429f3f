//! A video that is already encoded, as a segment to join.

use super::{Chunk, Receiver, read_stream};
use crate::Preset;
use anyhow::{Context, Result, anyhow, ensure};
use retake_ffmpeg::{Ffmpeg, words};
use retake_format::stream::{StreamHeader, StreamReader};
use retake_format::{Rate, SampleRate, Size};
use serde::Deserialize;
use std::path::{Path, PathBuf};

/// A video file, and what ffprobe says of it.
#[derive(Debug)]
pub struct Video {
    pub path: PathBuf,
    pub header: StreamHeader,
    pub frames: u64,
    pub coding: Coding,
    /// Whether its sound decodes to a little more than went in, as AAC and Opus do.
    pub pads_sound: bool,
}

/// How pictures are encoded. Videos that agree in this can be joined without decoding them.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Coding {
    codec_name: String,
    pix_fmt: String,
    color_space: String,
    extradata_hash: String,
    pub time_base: String,
    /// How many frames a decoder holds back, to put them in order.
    #[serde(rename = "has_b_frames")]
    pub delay: u64,
}

#[derive(Deserialize)]
struct Probe {
    streams: Vec<Track>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Track {
    codec_type: String,
    width: u32,
    height: u32,
    r_frame_rate: String,
    nb_read_packets: String,
    sample_rate: String,
    #[serde(flatten)]
    coding: Coding,
}

impl Video {
    pub fn probe(ffmpeg: &Ffmpeg, path: &Path) -> Result<Self> {
        let mut command = ffmpeg.prober()?;
        command.args(words("-of json -show_streams -count_packets -show_data_hash crc32"));
        let task = "read it as a stream or a video".to_owned();
        let mut process = ffmpeg.start(command.arg(Ffmpeg::file(path)), task)?;
        let probe = serde_json::from_reader::<_, Probe>(process.output());
        // Of a file that was cut short it only complains.
        process.wait().and_then(|log| process.require_silence(&log))?;

        let tracks = probe?.streams;
        let sound = tracks.iter().find_map(|track| track.sample_rate.parse().ok()).map(SampleRate);
        let is_exact = |codec: &str| codec == "flac" || codec.starts_with("pcm_");
        let pads_sound = tracks
            .iter()
            .any(|track| track.codec_type == "audio" && !is_exact(&track.coding.codec_name));
        let video = tracks.into_iter().find(|track| track.codec_type == "video");
        let video =
            video.context("it has no pictures: to add it as sound, use --audio or --music")?;
        ensure!(video.coding.codec_name != "png", "it is one picture: name its folder instead");
        let rate = exact_rate(&video.r_frame_rate).context("it has no steady rate")?;
        let frames = video.nb_read_packets.parse().ok().context("it has no frames")?;
        let mut header = StreamHeader::new(Size::new(video.width, video.height), rate);
        (header.sound, header.frames) = (sound, Some(frames));
        Ok(Self { path: path.to_owned(), header, frames, coding: video.coding, pads_sound })
    }

    /// Decodes it.
    pub fn read(
        &self,
        ffmpeg: &Ffmpeg,
        sound: Option<SampleRate>,
        receive: Receiver,
    ) -> Result<()> {
        let mut command = ffmpeg.reader();
        command.arg("-i").arg(Ffmpeg::file(&self.path));
        command.args(words("-map 0:v:0 -sws_flags accurate_rnd+full_chroma_int"));
        if let Some(rate) = sound {
            command.args(words("-map 0:a:0? -c:a pcm_f32le -ac 2 -ar")).arg(rate.0.to_string());
        }
        command.args(words("-c:v rawvideo -pix_fmt rgba -f nut pipe:1"));
        let name = self.path.display();
        let mut process = ffmpeg.start(&mut command, format!("read {name}"))?;
        let mut stream =
            StreamReader::new(process.output()).map_err(|_| process.why_it_stopped())?;
        let frames = read_stream(&mut stream, receive, |error| anyhow!("{name}: {error}"))?;
        process.wait().and_then(|log| process.require_silence(&log))?;
        ensure!(frames == self.frames, "{name} decodes to {frames} of its {} frames", self.frames);
        if self.pads_sound { receive(Chunk::Cut) } else { Ok(()) }
    }
}

impl Coding {
    /// A preset that encodes like this, if one does.
    pub fn preset(&self) -> Option<Preset> {
        match (self.codec_name.as_str(), self.color_space.as_str()) {
            ("ffv1", _) => Some(Preset::Lossless),
            ("h264", "bt709") => Some(Preset::Upload),
            ("prores", "bt709") => Some(Preset::Prores),
            ("vp9", "bt709") => Some(Preset::Webm),
            _ => None,
        }
    }
}

/// Matroska rounds the length of a frame, so that 60000/1001 comes back as 19001/317.
pub fn exact_rate(probed: &str) -> Option<Rate> {
    let rate: Rate = probed.parse().ok()?;
    let ntsc = Rate::new((rate.fps() * 1.001).round() as u64 * 1000, 1001);
    ntsc.filter(|ntsc| (ntsc.fps() / rate.fps() - 1.0).abs() < 1e-5).or(Some(rate))
}

//! Asking ffprobe about a video. Its length comes from the times of its frames, since a recording
//! of a screen or from a phone has no steady rate, and a header's length may be the sound's.

use super::video::Video;
use anyhow::{Context, Result, ensure};
use retake_ffmpeg::{Ffmpeg, words};
use retake_format::{Frame, Rate, SampleRate};
use retake_mux::cli::exact_rate;
use serde::Deserialize;
use std::path::Path;

/// A rate above this is the clock of a file whose frames come at any time.
const MAX_STEADY_FPS: f64 = 480.0;
/// From this height on, players take a video that does not name its colours for BT.709.
const HIGH_DEFINITION: u32 = 720;
const ENTRIES: &str = "format=format_name:stream_disposition=attached_pic\
    :stream=index,codec_type,height,r_frame_rate,color_space,sample_rate\
    :packet=stream_index,pts_time,dts_time,duration_time,flags";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Probe {
    format: Format,
    streams: Vec<Track>,
    packets: Vec<Packet>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Format {
    format_name: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Track {
    index: u32,
    codec_type: String,
    height: u32,
    r_frame_rate: String,
    color_space: Option<String>,
    sample_rate: String,
    disposition: Disposition,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Disposition {
    attached_pic: u8,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Packet {
    stream_index: u32,
    pts_time: Option<String>,
    dts_time: Option<String>,
    duration_time: Option<String>,
    flags: String,
}

pub fn video(path: &Path, ffmpeg: &Ffmpeg) -> Result<Video> {
    let name = path.display();
    let mut command = ffmpeg.prober()?;
    command.args(words("-of json=compact=1 -show_entries")).arg(ENTRIES).arg(Ffmpeg::file(path));
    let task = format!("read {name} as a take, a video, a PNG or a JPEG");
    let mut process = ffmpeg.start(&mut command, task)?;
    let probe = serde_json::from_reader::<_, Probe>(process.output());
    process.wait().and_then(|log| process.require_silence(&log))?;
    let Probe { format, streams, packets } = probe?;

    let is_video = |it: &&Track| it.codec_type == "video" && it.disposition.attached_pic == 0;
    let track = streams.iter().find(is_video);
    let track = track
        .with_context(|| format!("{name} has no pictures: to add it as sound, use --music"))?;
    let format = format.format_name;
    ensure!(
        format != "image2" && !format.ends_with("_pipe"),
        "{name} is a still that is neither a PNG nor a JPEG: save it as one"
    );
    let rate = exact_rate(&track.r_frame_rate).filter(|rate| rate.fps() <= MAX_STEADY_FPS);
    let rate = rate.unwrap_or_default();
    let times =
        packets.iter().filter(|it| it.stream_index == track.index).flat_map(|it| it.times(rate));
    let (start, end) = times
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        .with_context(|| format!("{name} has no frames with times: save it as MP4, MOV or MKV"))?;
    Ok(Video {
        path: path.to_owned(),
        track: track.index,
        rate,
        frames: Frame(((end - start) * rate.fps()).round() as u64).min(Frame::MAX),
        start_seconds: start,
        has_index: format.starts_with("mov,") || format.starts_with("matroska"),
        is_untagged_bt709: track.color_space.is_none() && track.height >= HIGH_DEFINITION,
        sound: streams.iter().find_map(|track| track.sample_rate.parse().ok()).map(SampleRate),
    })
}

impl Packet {
    /// When its frame starts and ends, unless the file has that cut off.
    fn times(&self, rate: Rate) -> Option<(f64, f64)> {
        let seconds = |time: &Option<String>| time.as_ref()?.parse::<f64>().ok();
        let start = seconds(&self.pts_time).or(seconds(&self.dts_time))?;
        let length = seconds(&self.duration_time).unwrap_or_default().max(1.0 / rate.fps());
        (!self.flags.contains('D')).then_some((start, start + length))
    }
}

//! The command line of `mux`.

mod inputs;
mod job;
mod join;

pub use crate::audio_track::AudioTrack;
pub use crate::sound_file::SoundFile;
pub use inputs::exact_rate;
pub use job::{check_sound_files, mux};

use crate::{Music, Options, Preset};
use anyhow::{Result, ensure};
use retake_format::{Moment, Rate};
use retake_shell::{
    Outcome, Progress, ProgressBar, check_outputs, interrupt, is_standard_stream, note,
};
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

const EXAMPLE: &str = "\
Examples:
  play run.take -- ./game | mux -o run.mp4
  mux frames/ --fps 30 --audio run.wav --preset prores -o run.mov
  mux shot1.mkv shot2.mkv --music theme.ogg --music-gain -9 -o trailer.mp4";

/// Turn frames and sound into a video
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// Raw frames from `play` (- for stdin), a folder of PNGs or a video. Several are joined, in this order
    #[arg(value_name = "INPUT", default_value = "-")]
    inputs: Vec<PathBuf>,
    /// The video: a .mp4, .mov, .mkv, .webm or .gif file
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The frames a second of a folder of PNGs [default: 60]
    #[arg(long, value_name = "RATE")]
    fps: Option<Rate>,
    #[command(flatten)]
    video: VideoArgs,
    /// More output options for ffmpeg
    #[arg(last = true, value_name = "FFMPEG_ARG")]
    ffmpeg_args: Vec<OsString>,
}

// The options that `retake render` shares.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Video")]
pub struct VideoArgs {
    /// How to encode it [default: upload, or webm or gif for such a file]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    preset: Option<Preset>,
    /// Replace the sound with this file's
    #[arg(long, value_name = "FILE")]
    audio: Option<PathBuf>,
    /// Mix this music in with the sound
    #[arg(long, value_name = "FILE")]
    music: Option<PathBuf>,
    /// Turn the music up or down in decibels, such as -9
    #[arg(long, value_name = "DB", default_value = "0", value_parser = gain)]
    #[arg(requires = "music", allow_hyphen_values = true)]
    music_gain: f32,
    /// How long the music takes to fade out at the video's end
    #[arg(long, value_name = "TIME", default_value = "2s", value_parser = fade)]
    #[arg(requires = "music", alias = "fade-out")]
    music_fade: Duration,
    /// The ffmpeg to run, if not the one on the PATH
    #[arg(long, value_name = "PROGRAM")]
    pub ffmpeg: Option<PathBuf>,
}

impl VideoArgs {
    pub fn options(&self, ffmpeg_args: Vec<OsString>) -> Options {
        let music = |file| Music { file, gain: self.music_gain, fade_out: self.music_fade };
        Options {
            preset: self.preset,
            ffmpeg: self.ffmpeg.clone(),
            audio: self.audio.clone(),
            music: self.music.clone().map(music),
            ffmpeg_args,
            cancel: interrupt::token(),
        }
    }

    /// The files that these options read.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.audio.iter().chain(&self.music)
    }
}

pub fn run(args: Args) -> Result<Outcome> {
    let inputs = || args.inputs.iter().chain(args.video.files());
    check_outputs([&args.output], inputs())?;
    let from_stdin = inputs().filter(|path| is_standard_stream(path)).count();
    ensure!(from_stdin <= 1, "only one input can come from stdin");
    interrupt::catch();
    // In a pipe the bar is the writer's.
    let is_piped = args.inputs.iter().any(|path| !path.is_file() && !path.is_dir());
    let progress: Arc<dyn Progress> =
        if is_piped { Arc::new(()) } else { Arc::new(ProgressBar::new("mux")) };
    let options = args.video.options(args.ffmpeg_args);
    let report = mux(&args.inputs, args.fps, &args.output, &options, progress)?;
    report.notes.iter().for_each(note);
    Ok(Outcome::Done)
}

fn gain(text: &str) -> Result<f32, &'static str> {
    let decibels = text.to_lowercase().trim_end_matches("db").trim().parse::<f32>().ok();
    let gain = decibels.filter(|&decibels| decibels <= 60.0).map(|db| 10_f32.powf(db / 20.0));
    gain.ok_or("give decibels, such as -9, up to 60")
}

fn fade(text: &str) -> Result<Duration, &'static str> {
    match text.parse() {
        Ok(Moment::Time(time)) if time <= Music::MAX_FADE_OUT => Ok(time),
        Ok(Moment::Frame(frame)) if frame.0 == 0 => Ok(Duration::ZERO),
        _ => Err("give a time with its unit, such as 1.5s, up to 60s"),
    }
}

//! `retake demo`: `rec` and `retake render`, run on the built-in racer as a user would run them.

use crate::command::Command;
use anyhow::{Context, Result};
use retake_format::{Rate, Size};
use retake_racer::cli::TrackId;
use retake_shell::{Outcome, ScratchFolder, interrupt, is_standard_stream, note};
use std::env;
use std::ffi::OsStr;
use std::path::{self, PathBuf};

/// A race that is worth watching.
const SEED: &str = "1";
/// A first video should come soon, and flat colours lose little by it.
const QUICK: &str = "--ffmpeg-arg=-preset --ffmpeg-arg=veryfast";

/// Record an AI race in the built-in racer, and render it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  retake demo -o demo.mp4 --track harbour --size 1920x1080")]
pub struct Args {
    /// The video to write
    #[arg(short, long, value_name = "FILE", default_value = "demo.mp4")]
    output: PathBuf,
    /// Also save the race's take as this file
    #[arg(long, value_name = "FILE")]
    take: Option<PathBuf>,
    /// The track to race on
    #[arg(long, value_name = "NAME", value_enum, default_value_t, ignore_case = true)]
    track: TrackId,
    /// The size of the video
    #[arg(long, value_name = "WxH", default_value = "1280x720")]
    size: Size,
    /// The video's frames a second
    #[arg(long, value_name = "RATE", default_value = "60")]
    fps: Rate,
}

pub fn run(args: Args) -> Result<Outcome> {
    let scratch = ScratchFolder::new().context("cannot make a temporary folder")?;
    let take = path::absolute(args.take.unwrap_or_else(|| scratch.path().join("demo.take")))?;
    let retake = env::current_exe().context("cannot find this program's own file")?;
    let racer = format!("racer --ai --laps 1 --camera director --track {}", args.track.name());
    let tool = |words: &str, paths: &[&OsStr]| {
        let words = words.split(' ').map(OsStr::new).chain(paths.iter().copied());
        let game = ["--".as_ref(), retake.as_os_str()].into_iter();
        Command::parse_line(words.chain(game).chain(racer.split(' ').map(OsStr::new)))?.1.run()
    };

    if tool(&format!("retake rec --headless --seed {SEED} -o"), &[take.as_ref()])? != Outcome::Done
    {
        return Ok(Outcome::Negative);
    }
    // Ctrl-C ends a take, which to `rec` is no failure.
    interrupt::check()?;
    let render = format!("retake render {QUICK} --size {} --fps {} -o", args.size, args.fps);
    let outcome = tool(&render, &[args.output.as_ref(), take.as_ref()])?;
    if outcome == Outcome::Done && !is_standard_stream(&args.output) {
        note(format_args!("made {}; to drive yourself, run `retake racer`", args.output.display()));
    }
    Ok(outcome)
}

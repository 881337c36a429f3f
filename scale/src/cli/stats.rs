//! `scale stats`.

use super::options::{Process, read_capture};
use super::print;
use crate::stats;
use anyhow::Result;
use retake_format::Rate;
use std::io::Write;
use std::path::PathBuf;

/// Summarise the frame times of a profile or a capture
#[derive(clap::Args)]
#[command(after_help = "Example:\n  retake scale stats presentmon.csv --process game.exe")]
pub struct Args {
    /// A profile from `play --profile`, or a capture from Unreal, PresentMon, OCAT, FrameView or
    /// MangoHud
    capture: PathBuf,
    #[command(flatten)]
    process: Process,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let defaults = args.process.defaults(&args.capture, Rate::default());
    let capture = read_capture(&args.capture, &defaults)?;
    if args.json {
        print(|out| writeln!(out, "{:#}", stats::to_json(&capture)))
    } else {
        print(|out| stats::write_text(&capture, out))
    }
}

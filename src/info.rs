//! `retake info`: what a take holds.

use crate::json::{self, Values};
use crate::recorded_command::quoted;
use anyhow::{Context, Result};
use retake_format::{Event, Exit, Frame, Name, Rate, TakeReader};
use retake_shell::{Outcome, Output, flaw, input_name, open_input};
use serde::Serialize;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, BufReader, Read, Write};
use std::path::PathBuf;

/// Show a take's game, length, markers and statistics
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  retake info run.take\n  retake info --json run.take | jq .stats"
)]
pub struct Args {
    /// The take, or - for stdin
    take: PathBuf,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// The fields of `--json`.
#[derive(Serialize)]
struct Info<'a> {
    frames: Frame,
    fps: Rate,
    seconds: f64,
    seed: u64,
    game: &'a str,
    version: &'a str,
    build: String,
    command: &'a [String],
    hooked: bool,
    complete: bool,
    damaged: bool,
    /// Where it stops being good.
    flaw: Option<String>,
    exit: Option<Exit>,
    /// Of live play, as a share of real speed.
    speed: Option<f64>,
    stats: Values<'a>,
    check_every: u32,
    #[serde(flatten)]
    contents: Contents,
}

#[derive(Default, Serialize)]
struct Contents {
    inputs: u64,
    sounds: u64,
    checks: u64,
    snapshots: u64,
    markers: Vec<Marker>,
    /// Bytes by path.
    files: BTreeMap<Name, usize>,
}

#[derive(Serialize)]
struct Marker {
    frame: Frame,
    name: Name,
}

pub fn run(args: Args) -> Result<Outcome> {
    let name = || input_name(&args.take);
    let take = TakeReader::new(BufReader::new(open_input(&args.take)?)).with_context(name)?;
    let mut take = take.up_to_damage();
    let contents = Contents::count(&mut take).with_context(name)?;
    let info = Info::new(&take, contents);
    if args.json {
        json::print(&info)?;
    } else {
        let mut out = Output::stdout()?;
        info.write_text(&mut out)?;
        out.finish()?;
    }
    Ok(Outcome::Done)
}

impl Contents {
    fn count(take: &mut TakeReader<impl Read>) -> Result<Self> {
        let mut contents = Self::default();
        for event in take {
            match event? {
                (frame, Event::Marker(it)) => {
                    contents.markers.push(Marker { frame, name: it.name })
                }
                (_, Event::File(it)) => {
                    *contents.files.entry(it.path).or_default() += it.bytes.len()
                }
                (_, Event::SoundStart(_)) => contents.sounds += 1,
                (_, Event::Check(_) | Event::Thumbnail(_)) => contents.checks += 1,
                (_, Event::Snapshot(_)) => contents.snapshots += 1,
                (_, event) => contents.inputs += u64::from(event.is_input()),
            }
        }
        Ok(contents)
    }
}

impl<'a> Info<'a> {
    fn new(take: &'a TakeReader<impl Read>, contents: Contents) -> Self {
        let (header, frames) = (take.header(), take.frames());
        // The ending that stands in for a damaged one is not in the file.
        let ending =
            take.ending().filter(|it| take.damage().is_none() || it.unchecked_from.is_none());
        Self {
            frames,
            fps: header.rate,
            seconds: header.rate.time_of(frames).as_secs_f64(),
            seed: header.seed,
            game: &header.game.name,
            version: &header.game.version,
            build: header.game.build.to_string(),
            command: &header.game.command,
            hooked: header.hook.is_some(),
            complete: ending.is_some(),
            damaged: take.damage().is_some(),
            flaw: flaw(take).map(|flaw| format!("the take {flaw}")),
            exit: ending.map(|ending| ending.exit),
            speed: ending.map(|ending| ending.speed(header.rate)),
            stats: Values(ending.map_or(&[], |ending| &ending.statistics)),
            check_every: header.check_every,
            contents,
        }
    }

    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { frames, fps, seconds, contents, .. } = self;
        // A stranger's names must not reach the terminal as commands.
        let mut row = |label: &str, text: &dyn Display| {
            writeln!(out, "{label:<10}{}", text.to_string().replace(char::is_control, "\u{fffd}"))
        };
        let way = if self.hooked { "hooked" } else { "SDK" };
        let game = format!("{} {}", self.game, self.version);
        row("game", &format!("{} ({way}), build {}", game.trim_end(), self.build))?;
        if !self.command.is_empty() {
            row("command", &quoted(self.command))?;
        }
        row("length", &format!("{frames} frames at {fps} fps, {seconds:.2} s"))?;
        match self.exit {
            Some(exit) => row("ending", &format!("the game {exit}"))?,
            None => row("ending", &"none: the take is incomplete")?,
        }
        if let Some(flaw) = &self.flaw {
            row("flaw", flaw)?;
        }
        if let Some(speed) = self.speed.filter(|&speed| speed < 0.995) {
            row("speed", &format!("played at {speed:.2} times real speed"))?;
        }
        row("seed", &self.seed)?;
        row("inputs", &contents.inputs)?;
        row("sounds", &contents.sounds)?;
        match contents.checks {
            0 => row("checks", &"none: replays are unchecked")?,
            checks => row("checks", &format!("{checks}, made every {} frames", self.check_every))?,
        }
        for stat in self.stats.0 {
            row("statistic", &format!("{} = {}", stat.name, stat.value))?;
        }
        for marker in &contents.markers {
            row("marker", &format!("{} at frame {}", marker.name, marker.frame))?;
        }
        contents
            .files
            .iter()
            .try_for_each(|(path, bytes)| row("file", &format!("{path}, {bytes} bytes")))
    }
}

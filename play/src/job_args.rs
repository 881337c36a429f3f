//! The options that `play` and `retake render` share.

use crate::compositor::{Fit, PictureOptions};
use crate::job::Job;
use crate::monotony::Monotony;
use crate::schedule::{Schedule, Shutter};
use anyhow::{Result, ensure};
use retake_format::{Frame, Moment, NamedValue, Rate, Size};
use retake_host::tweaks::TweakArgs;
use retake_host::{CheckArgs, Cursor, GameArgs, ReplayOptions};
use retake_mix::Speed;
use retake_shell::{TakeFile, note};
use std::path::PathBuf;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Shot")]
pub struct JobArgs {
    /// Start at this frame, time or marker of the take
    #[arg(long, value_name = "T")]
    from: Option<String>,
    /// End before this frame, time or marker
    #[arg(long, value_name = "T")]
    to: Option<String>,
    /// End after so many of the take's frames, or so long a time
    #[arg(long, value_name = "N", conflicts_with = "to")]
    frames: Option<Moment>,
    /// The size of the frames. An SDK game or a page draws at it, and any other is fitted into it
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// Have an SDK game draw N times as wide and high, and average that down
    #[arg(long, value_name = "N", requires = "size", value_parser = clap::value_parser!(u32).range(1..=8))]
    supersample: Option<u32>,
    /// How a picture of another size is scaled
    #[arg(long, value_name = "HOW", default_value = "smooth", ignore_case = true)]
    fit: Fit,
    /// Frames a second. The game still steps at the take's rate [default: the take's]
    #[arg(long, value_name = "R")]
    fps: Option<Rate>,
    /// Play faster or slower, with the sound as on tape: 2, 0.25, 1/3
    #[arg(long, value_name = "X", default_value = "1")]
    speed: Speed,
    /// Make each frame the mean of N instants, in linear light
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u32).range(1..=256))]
    blur: u32,
    /// The part of a frame's time that --blur covers, in degrees
    #[arg(long, value_name = "ANGLE", default_value = "360", requires = "blur", value_parser = shutter)]
    shutter: Shutter,
    /// Write the frame number and the held keys on each frame
    #[arg(long)]
    overlay: bool,
    /// When to draw a hooked game's mouse cursor [default: auto; off for a take of Retake 0.1]
    #[arg(long, value_name = "WHEN", ignore_case = true)]
    cursor: Option<Cursor>,
    /// Set one of an SDK game's drawing options, such as hud=off; may be repeated
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = option)]
    options: Vec<NamedValue>,

    #[command(flatten, next_help_heading = "Replay")]
    checks: CheckArgs,
    /// Go on after a desync, and keep the output
    #[arg(long)]
    allow_desync: bool,
    #[command(flatten)]
    tweaks: TweakArgs,
    #[command(flatten)]
    game: GameArgs,
}

impl JobArgs {
    /// The files that these options read.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.tweaks.files().cloned().chain(self.game.command.first().map(PathBuf::from))
    }

    /// Whether they change how the game draws.
    pub fn direct_the_game(&self) -> bool {
        self.size.is_some() || !self.options.is_empty()
    }

    /// What they mean for a take. The job is silent so far.
    pub fn resolve<'a>(&self, take: &'a TakeFile) -> Result<Job<'a>> {
        let is_sdk = take.header().hook.is_none();
        let times = self.supersample.unwrap_or(1);
        ensure!(
            is_sdk || times == 1,
            "--supersample needs an SDK game: a hooked one draws only at its own size"
        );
        let drawn = self.size.map(|size| Size::new(size.width * times, size.height * times));
        ensure!(
            drawn.is_none_or(Size::is_valid),
            "--size times --supersample is over the limit of {} a side",
            Size::MAX_SIDE
        );
        let replay = ReplayOptions {
            size: drawn.filter(|_| is_sdk || self.fit != Fit::Pixels),
            options: self.options.clone(),
            cursor: self.cursor,
            tweaks: self.tweaks.clone(),
            checks: self.checks.clone(),
            allow_desync: self.allow_desync,
            is_for_output: true,
            ..ReplayOptions::default()
        };
        if is_sdk && self.cursor == Some(Cursor::On) {
            note("--cursor has no effect: an SDK game draws its own");
        }
        let main_window = take.remarks().main_window(take.header().rate).filter(|_| !is_sdk);
        let pictures = PictureOptions {
            size: self.size.or(main_window),
            fit: self.fit,
            overlay: self.overlay,
        };
        let schedule = self.schedule(take, is_sdk)?;
        let (game, monotony) = (self.game.clone(), Monotony::default());
        Ok(Job { take, game, replay, schedule, pictures, monotony, sound: None })
    }

    pub fn speed(&self) -> Speed {
        self.speed
    }

    fn schedule(&self, take: &TakeFile, is_sdk: bool) -> Result<Schedule> {
        let (rate, frames) = (take.header().rate, take.frames());
        let places = [self.from.as_deref(), self.to.as_deref()];
        let (from, to) = take.markers().range(places, rate, take.name())?;
        let length = self.frames.map(|length| length.frame(rate).0);
        let to = to.or(length.map(|length| Frame(from.0.saturating_add(length))));
        let range = from..to.unwrap_or(frames);
        ensure!(
            self.from.is_none() || from < frames,
            "--from is frame {from}, and {}",
            take.flaw().unwrap_or(format!("{} has only {frames}", take.name()))
        );
        let mut schedule = Schedule::new(rate, frames, is_sdk)
            .retimed(self.fps.unwrap_or(rate), self.speed, self.blur, self.shutter)?
            .within(range.clone());
        ensure!(
            !schedule.frames.is_empty() || (self.from.is_none() && to.is_none()),
            "at this --fps and --speed no frame starts from {} to {}: widen the range",
            range.start,
            range.end
        );
        if !is_sdk && self.blur > 1 && !schedule.skips_steps() {
            note("a hooked game cannot draw between its steps, so --blur needs a lower --fps");
            schedule.blur = 1;
        }
        Ok(schedule)
    }
}

fn shutter(text: &str) -> Result<Shutter, &'static str> {
    let degrees = text.trim_end_matches('°').replace(',', ".").parse::<f64>().ok();
    let tenths = degrees.map(|degrees| (degrees * 10.0).round() as u32);
    tenths
        .filter(|tenths| (1..=Shutter::FULL.0).contains(tenths))
        .map(Shutter)
        .ok_or("give an angle of up to 360, such as 180")
}

/// A bare name turns something on.
fn option(text: &str) -> Result<NamedValue, &'static str> {
    match text.split_once('=').unwrap_or((text, "on")) {
        ("", _) => Err("give a name and a value, such as hud=off"),
        (name, value) => Ok(NamedValue::new(name, value)),
    }
}

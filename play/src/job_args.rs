//! The options that `play`, `retake render` and `retake edit` share.

use crate::compositor::{Fit, Focus, PictureOptions, covering};
use crate::job::Job;
use crate::monotony::Monotony;
use crate::own_size::own_size;
use crate::range_args::RangeArgs;
use crate::schedule::{Schedule, Shutter};
use anyhow::{Result, ensure};
use retake_format::{NamedValue, Rate, Size};
use retake_host::tweaks::TweakArgs;
use retake_host::{CheckArgs, Cursor, GameArgs, ReplayOptions, Sharpness};
use retake_mix::Speed;
use retake_shell::{TakeFile, note};
use std::path::PathBuf;

/// What to record at for slow motion: a quarter of the speed still has 60 pictures a second.
const SLOW_MOTION_FPS: u32 = 240;
/// With fewer pictures a second, motion stutters.
const FLUID_FPS: f64 = 24.0;

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Shot")]
pub struct JobArgs {
    /// The output's size. The game draws at that size if it can; otherwise its picture is scaled
    #[arg(long, value_name = "WxH")]
    pub size: Option<Size>,
    /// Smooth the edges: draw at N times --size, then scale down
    #[arg(long, value_name = "N", requires = "size", value_parser = clap::value_parser!(u32).range(1..=8))]
    supersample: Option<u32>,
    /// How to scale the game's picture if it is not of --size
    #[arg(long, value_name = "HOW", default_value = "smooth", ignore_case = true)]
    fit: Fit,
    /// Fill --size and cut off the rest, such as for a vertical video of a wide game
    #[arg(long, requires = "size")]
    crop: bool,
    /// The point that --crop keeps in the middle, from 0 to 1 across and down [default: 0.5,0.5]
    #[arg(long, value_name = "X,Y", requires = "crop")]
    focus: Option<Focus>,
    /// The output's frames a second. The game still runs at the take's rate [default: the take's]
    #[arg(long, value_name = "R")]
    pub fps: Option<Rate>,
    /// Play faster or slower, such as 2, 0.25 or 1/3. The sound's pitch changes too
    #[arg(long, value_name = "X", default_value = "1")]
    pub speed: Speed,
    /// Add motion blur: blend N pictures into each frame
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u32).range(1..=256))]
    blur: u32,
    /// How much of a frame's time --blur covers: 360 is all of it, and 180 is half
    #[arg(long, value_name = "ANGLE", default_value = "360", requires = "blur", value_parser = shutter)]
    shutter: Shutter,
    /// Write the frame number and the held keys on each frame
    #[arg(long)]
    overlay: bool,
    /// When to draw an unmodified game's mouse cursor [default: auto; off for a take of Retake 0.1]
    #[arg(long, value_name = "WHEN", ignore_case = true)]
    cursor: Option<Cursor>,
    /// Set one of an SDK game's drawing options, such as hud=off; may be repeated
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = option)]
    options: Vec<NamedValue>,

    #[command(flatten, next_help_heading = "Replay")]
    checks: CheckArgs,
    /// Go on, and keep the output, even if the game plays differently from the take
    #[arg(long)]
    allow_desync: bool,
    #[command(flatten)]
    tweaks: TweakArgs,
    #[command(flatten)]
    pub game: GameArgs,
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

    /// The job of replaying a range of a take. It is silent so far.
    pub(crate) fn resolve_range<'a>(
        &self,
        take: &'a TakeFile,
        range: &RangeArgs,
    ) -> Result<Job<'a>> {
        let schedule = range.of(take, self.schedule(take)?)?;
        self.remarks_on(take, &schedule).iter().for_each(note);
        self.resolve_parts(take, schedule.clone(), &[schedule])
    }

    /// The job of replaying a schedule, of which only some parts will be drawn. It is silent so
    /// far. Finding the size to draw at may run the game.
    pub fn resolve_parts<'a>(
        &self,
        take: &'a TakeFile,
        schedule: Schedule,
        parts: &[Schedule],
    ) -> Result<Job<'a>> {
        let is_sdk = take.header().hook.is_none();
        let mut replay = ReplayOptions {
            options: self.options.clone(),
            cursor: self.cursor,
            tweaks: self.tweaks.clone(),
            checks: self.checks.clone(),
            allow_desync: self.allow_desync,
            is_for_output: true,
            ..ReplayOptions::default()
        };
        replay.size = self.size_to_draw(take, &replay)?;
        let ranges = Vec::from_iter(parts.iter().map(Schedule::span));
        let sharpness = Sharpness::find(take, &self.game, &replay, &ranges)?;
        sharpness.apply(&mut replay);
        if !sharpness.is_full() {
            note(sharpness);
        }
        if is_sdk && self.cursor == Some(Cursor::On) {
            note("--cursor has no effect: an SDK game draws its own");
        }
        let pictures = PictureOptions { size: self.size.or(take.main_window()), ..self.pictures() };
        let (game, monotony) = (self.game.clone(), Monotony::default());
        Ok(Job { take, game, replay, schedule, pictures, monotony, sound: None })
    }

    /// What is to be done to pictures.
    pub fn pictures(&self) -> PictureOptions {
        let crop = self.crop.then(|| self.focus.unwrap_or_default());
        PictureOptions { size: self.size, fit: self.fit, crop, overlay: self.overlay }
    }

    /// All of a take, at the rate and speed that are asked for.
    pub fn schedule(&self, take: &TakeFile) -> Result<Schedule> {
        let (rate, is_sdk) = (take.header().rate, take.header().hook.is_none());
        let mut schedule = Schedule::new(rate, take.frames(), is_sdk).retimed(
            self.fps.unwrap_or(rate),
            self.speed,
            self.blur,
            self.shutter,
        )?;
        if !is_sdk && !schedule.skips_steps() {
            schedule.blur = 1;
        }
        Ok(schedule)
    }

    /// What a hooked game cannot give of a schedule, and the way to get it.
    pub fn remarks_on(&self, take: &TakeFile, schedule: &Schedule) -> Option<String> {
        const CAUSE: &str = "a hooked game cannot draw between its steps";
        let rate = take.header().rate.fps();
        let speed = schedule.speed.ratio();
        let steps =
            ((schedule.fps.fps() / speed).ceil() as u32).clamp(SLOW_MOTION_FPS, Rate::MAX_FPS);
        let record =
            format!("if the game steps by elapsed time, record it with `rec --fps {steps}`");
        if !schedule.repeats_pictures() {
            let remark = format!("{CAUSE}, so --blur needs a lower --fps");
            let is_slow = rate < f64::from(SLOW_MOTION_FPS);
            let remark = if is_slow { format!("{remark}; or, {record}") } else { remark };
            return (schedule.blur < self.blur).then_some(remark);
        }
        let pictures = rate * speed;
        let way =
            if self.fps.is_none() && rate >= 2.0 * Rate::default().fps() && pictures >= FLUID_FPS {
                format!("add --fps {}", pictures.floor())
            } else {
                record
            };
        Some(format!("{CAUSE}, so pictures are repeated: {way}"))
    }

    /// The size that the game is asked for, if any.
    fn size_to_draw(&self, take: &TakeFile, replay: &ReplayOptions) -> Result<Option<Size>> {
        let is_sdk = take.header().hook.is_none();
        let times = self.supersample.unwrap_or(1);
        let Some(size) = self.size else { return Ok(None) };
        let mut drawn = Size::new(size.width * times, size.height * times);
        ensure!(
            drawn.is_valid(),
            "--size times --supersample is over the limit of {} a side",
            Size::MAX_SIDE
        );
        if self.fit == Fit::Pixels && (self.crop || !is_sdk) {
            return Ok(None);
        } else if self.crop {
            let own = take.main_window().map_or_else(|| own_size(take, &self.game, replay), Ok)?;
            drawn = covering(drawn, own);
            ensure!(
                drawn.is_valid(),
                "for this --crop the game would draw at {drawn}, over the limit of {} a side",
                Size::MAX_SIDE
            );
        }
        Ok(Some(drawn))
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

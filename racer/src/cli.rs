//! `retake racer`.

use crate::app::library::Library;
use crate::app::window::GameWindow;
use crate::app::{App, headless};
use crate::audio;
use crate::draw::camera::Camera;
use crate::game::draw_options::{DrawOptions, PERCENTS, scenario};
use crate::game::{self, Racer, Screen};
pub use crate::race::track::TrackId;
use crate::race::{Choices, MAX_LAPS, MAX_RIVALS, Race};
use anyhow::{Context, Result, ensure};
use clap::value_parser;
use retake_export::Options;
use retake_files::data_folder;
use retake_scale::Table;
use retake_sdk::{Random, Session, Setup, Size};
use retake_shell::{Outcome, note};
use retake_window::{Sounds, Speaker};
use std::ffi::OsString;
use std::path::PathBuf;

/// Play the built-in racing game, which uses every part of the SDK
#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Args {
    /// The track
    #[arg(long, value_name = "NAME", value_enum, default_value_t, ignore_case = true)]
    track: TrackId,
    /// Let the AI drive the player's car, and skip the title screen
    #[arg(long)]
    ai: bool,
    /// How many laps a race has
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u8).range(1..=MAX_LAPS.into()))]
    laps: u8,
    /// How many other cars race
    #[arg(long, value_name = "N", default_value_t = MAX_RIVALS, value_parser = value_parser!(u8).range(0..=MAX_RIVALS.into()))]
    rivals: u8,
    /// The seed of the race. Under rec or play, the take's seed is used [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Run one race with no window, save it as a take, and print that file's name
    #[arg(long)]
    headless: bool,
    /// Where races are saved [default: retake/replays in the user's data folder]
    #[arg(long, value_name = "DIR")]
    replays: Option<PathBuf>,
    /// Make a video of a saved race, with no window
    #[arg(long, value_name = "TAKE", requires = "output")]
    export: Option<PathBuf>,
    /// The video that --export makes
    #[arg(short, long, value_name = "FILE", requires = "export")]
    output: Option<PathBuf>,
    /// One more output option for the ffmpeg of --export; may be repeated
    #[arg(long, value_name = "ARG", requires = "export", allow_hyphen_values = true)]
    ffmpeg_arg: Vec<OsString>,
    /// The size of the window and of videos
    #[arg(long, value_name = "WxH", default_value = "1280x720")]
    size: Size,
    /// Where the race is seen from
    #[arg(long, value_name = "NAME", value_enum, default_value_t, ignore_case = true)]
    camera: Camera,
    /// Draw the world at this percentage of the width and height, and scale it up. If you give
    /// several, each frame is drawn at all of them, so that one profile times them all
    #[arg(long, value_name = "N", value_delimiter = ',')]
    #[arg(value_parser = value_parser!(u8).range(PERCENTS))]
    percent: Vec<u8>,
    /// Choose the resolution for each piece of track from a table that `scale bake` made
    #[arg(long, value_name = "FILE", conflicts_with = "percent")]
    table: Option<PathBuf>,
}

const HELP: &str = "\
Keys: arrows or WASD drive, Space boosts, C changes the camera, Enter skips the opening scene.

Example:
  retake racer --track canyon
  retake racer --ai --laps 1 --headless --replays races
  retake racer --export races/0001-alpine.take -o race.mp4";

pub fn run(args: Args) -> Result<Outcome> {
    let files = audio::files();
    let mut session = Session::join(args.seed.into_iter().fold(game::setup(&files), Setup::seed))?;
    let choices = Choices { track: args.track, laps: args.laps, rivals: args.rivals, ai: args.ai };
    let race = Race::new(choices, Random::new(session.seed()).bits());
    let (percent, also_timed) = args.percent.split_last().unzip();
    let options = DrawOptions { camera: args.camera, hud: true, percent: percent.copied() };
    let mut racer = Racer::new(race, Screen::new(options, read_table(&args, &race)?, args.size));
    racer.screen.also_timed = also_timed.unwrap_or_default().to_vec();
    let library = || {
        let folder = args.replays.clone().or_else(|| Some(data_folder()?.join("replays")));
        folder.map(|folder| Library { folder }).context("there is no home folder: give --replays")
    };

    if let Some((take, video)) = args.export.as_ref().zip(args.output.as_ref()) {
        ensure!(
            !session.is_hosted(),
            "--export replays the take by itself: do not run it under rec or play"
        );
        let options = Options::new(args.size).ffmpeg_args(&args.ffmpeg_arg);
        headless::export(&session, &mut racer, take, video, &options)?;
    } else if args.headless || !session.is_live() {
        match session.is_hosted() {
            true => headless::race(&mut session, &mut racer)?,
            false => headless::race_and_save(&mut session, &mut racer, &library()?)?,
        }
    } else {
        let (window, sounds) = (GameWindow::open(&mut racer)?, Sounds::new());
        files.into_iter().for_each(|(_, file)| _ = sounds.insert(file));
        let silent = |error| note(format_args!("there will be no sound: {error:#}"));
        racer.speaker = Speaker::open(sounds).map_err(silent).ok();
        match session.is_hosted() {
            true => window.race(&mut session, &mut racer)?,
            false => App::new(window, session, racer, library()?).run(args.ai)?,
        }
    }
    Ok(Outcome::Done)
}

fn read_table(args: &Args, race: &Race) -> Result<Option<Table>> {
    let Some(path) = &args.table else { return Ok(None) };
    let (table, scenario) = (Table::load(path)?, scenario(race));
    let lacks = |name: &&str| table.track(name, scenario).is_none();
    let lacking: Vec<_> = TrackId::ALL.map(TrackId::name).into_iter().filter(lacks).collect();
    let (path, names) = (path.display(), lacking.join(", "));
    ensure!(
        lacking.len() < TrackId::ALL.len(),
        "{path} has none of the tracks {names} for the scenario {scenario}: bake it from the racer's profiles"
    );
    if lacking.contains(&args.track.name()) {
        note(format_args!(
            "{path} lacks {names} for the scenario {scenario}; those are drawn at full resolution"
        ));
    }
    Ok(Some(table))
}

//! `cutscene stage`

mod action;
mod game;
mod image;
mod painter;
mod runner;
mod text_box;
mod watch;

pub use game::SoundFile;
pub use image::probe_image;
pub use runner::SceneRunner;

use super::staged_scene::{Rules, SceneArgs, find_missing_sounds, folder_of};
use crate::Stage;
use crate::fault::{Faults, Severity, Source};
use anyhow::{Result, ensure};
use game::StageGame;
use retake_sdk::Session;
use retake_shell::Outcome;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

/// Draw a scene with no game of your own: in a window with --watch, or as the game that replays
/// a scene's take
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// The stage file, which declares the characters, text boxes, sounds and camera
    #[arg(value_name = "STAGE.xml")]
    stage: PathBuf,
    /// Play this scene in a window, and start over whenever one of its files is saved
    #[arg(long, value_name = "SCENE.xml")]
    watch: Option<PathBuf>,
    #[command(flatten, next_help_heading = "With --watch")]
    rules: Rules,
}

const EXAMPLE: &str = "\
Keys: Space finishes the steps that wait for the game, R starts over, Escape quits.

Example:
  cutscene stage stage.xml --watch scene.xml
  play scene.take -- cutscene stage stage.xml | mux -o scene.mp4";

pub fn run(args: Args) -> Result<Outcome> {
    let Args { stage: path, watch, rules } = args;
    if let Some(scene) = watch {
        return watch::run(&SceneArgs { scene, stage: Some(path), rules });
    }
    let (mut faults, folder) = (Faults::default(), folder_of(&path));
    let stage = Stage::read(Source::read(&path)?, &mut faults)?;
    find_missing_sounds(&stage, folder, |_| Severity::Warning, &mut faults);
    faults.report()?;
    let mut game = StageGame::new(Rc::new(stage), folder);
    let mut session = Session::join(game.setup()?)?;
    ensure!(
        !session.is_live(),
        "a stage needs a scene: give --watch SCENE.xml, or put this command after \
         `play scene.take --`"
    );
    while session.frame(&mut game, Duration::ZERO)? {}
    Ok(Outcome::Done)
}

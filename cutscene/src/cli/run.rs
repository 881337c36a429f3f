//! `cutscene run`

use super::stage::{SceneRunner, SoundFile};
use super::staged_scene::{SceneArgs, StagedScene, find_missing_sounds};
use crate::fault::Severity;
use anyhow::{Result, ensure};
use retake_files::cache_sound;
use retake_format::Frame;
use retake_replay::Recorder;
use retake_shell::{Outcome, Output, interrupt, is_standard_stream, note};
use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

/// Turn a scene into a take, which `retake render`, `play` and `mix` make into video and sound
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cutscene run scene.xml --stage stage.xml -o scene.take")]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// Where to write the take
    #[arg(short, long, value_name = "TAKE", default_value = "-")]
    output: PathBuf,
    /// Print how many steps and frames the scene has, as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Outcome> {
    ensure!(
        !args.json || !is_standard_stream(&args.output),
        "the take and --json cannot both go to stdout: name the take with -o"
    );
    let mut staged = StagedScene::read(&args.scene)?;
    staged.protect_inputs(&args.scene, &args.output)?;
    let StagedScene { scene, stage, folder, faults, .. } = &mut staged;
    let used: HashSet<_> = scene.steps().iter().filter_map(|step| step.target.as_ref()).collect();
    let world = &stage.world;
    let severity = |sound: &_| match used.contains(sound) || world.actor(sound, 1.0).active {
        true => Severity::Error,
        false => Severity::Warning,
    };
    find_missing_sounds(stage, folder, severity, faults);
    staged.settle()?;

    let mut runner = SceneRunner::new(&staged)?;
    let mut header = runner.header();
    if args.scene.stage.is_none() {
        // Any stage may act it out, so there is nothing to check a replay against.
        header.check_every = 0;
        note("with no --stage the take has no sound, and moves are timed from 0, 0 at 150 px/s");
    }
    interrupt::catch();
    let mut output = Output::take(&args.output)?;
    let frames = record(&mut runner, Recorder::new(&mut output, &header)?)?;
    for sound in runner.game.sounds() {
        if let Err(error) = keep_findable(sound, &args.output) {
            note(format_args!("{error:#}; give mix the stage's folder with --assets"));
        }
    }
    output.finish()?;
    if args.json {
        let (steps, fps) = (staged.steps.len(), staged.rate);
        let mut output = Output::stdout()?;
        writeln!(
            output,
            "{}",
            serde_json::json!({ "steps": steps, "frames": frames, "fps": fps })
        )?;
        output.finish()?;
    }
    Ok(Outcome::Done)
}

/// The take ends with the frame in which the last step does.
fn record(runner: &mut SceneRunner, mut recorder: Recorder<&mut Output>) -> Result<Frame> {
    let mut frames = Frame(0);
    while frames == Frame(0) || !runner.playing.is_over() {
        interrupt::check()?;
        runner.step(|event| recorder.add_event(event.clone()))?;
        recorder.end_frame()?;
        frames = frames.next();
    }
    recorder.finish()?;
    Ok(frames)
}

/// Copies a sound to the user's cache, unless `mix` will find it beside the take.
fn keep_findable(sound: &SoundFile, take: &Path) -> Result<()> {
    let beside = take.with_file_name(&sound.name).canonicalize().ok();
    if !is_standard_stream(take) && beside == Some(sound.path.canonicalize()?) {
        return Ok(());
    }
    Ok(cache_sound(&fs::read(&sound.path)?)?)
}

//! `cutscene check`

use super::stage::probe_image;
use super::staged_scene::{PATH_HELP, SceneArgs, StagedScene, find_missing_sounds};
use crate::Stage;
use crate::fault::{Fault, Faults, Severity};
use crate::step::Length;
use anyhow::Result;
use retake_shell::{Outcome, Output, note};
use serde_json::json;
use std::io::Write;
use std::path::Path;

/// Show each mistake in a scene and its stage, with its line. Exit with 1 if there is any
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cutscene check scene.xml --stage stage.xml")]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// Print the mistakes as a JSON array
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let mut staged = StagedScene::read(&args.scene)?;
    let StagedScene { stage, folder, faults, .. } = &mut staged;
    find_missing_sounds(stage, folder, |_| Severity::Error, faults);
    find_bad_images(stage, folder, faults);
    let faults = &staged.faults;
    let mut output = Output::stdout()?;
    if args.json {
        writeln!(output, "{:#}", as_json(faults))?;
        if faults.count > faults.shown.len() {
            note(faults.tally());
        }
    } else if faults.count > 0 {
        note(faults);
    } else {
        writeln!(output, "{}", all_clear(&staged, args.scene.stage.is_some()))?;
    }
    output.finish()?;
    Ok(if faults.count > 0 { Outcome::Negative } else { Outcome::Done })
}

fn find_bad_images(stage: &Stage, folder: &Path, faults: &mut Faults) {
    for (file, _) in stage.files().filter(|&(_, is_sound)| !is_sound) {
        let path = folder.join(&file.name);
        if let Err(error) = probe_image(&path) {
            let help = if path.is_file() { "save it as a PNG" } else { PATH_HELP };
            faults.warning(&stage.source, || {
                Fault::new(file.span.clone(), format!("{error:#}"), help)
            });
        }
    }
}

fn all_clear(staged: &StagedScene, has_stage: bool) -> String {
    let (name, steps) = (&staged.scene.source().name, staged.scene.steps());
    let mut summary = format!("{name}: ok, {}", staged.extent());
    if steps.iter().any(|step| step.length == Length::Open) {
        summary += " besides waiting for the game";
    }
    if !has_stage {
        summary += "; with no --stage, IDs and files were not checked";
    }
    summary
}

fn as_json(faults: &Faults) -> serde_json::Value {
    let faults = faults.shown.iter().map(|(severity, source, fault)| {
        let (line, column) = source.position(fault.span.start);
        json!({
            "file": &*source.name,
            "line": line,
            "column": column,
            "severity": if *severity == Severity::Error { "error" } else { "warning" },
            "message": fault.message,
            "help": fault.help,
        })
    });
    faults.collect()
}

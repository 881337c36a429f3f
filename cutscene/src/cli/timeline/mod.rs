//! `cutscene timeline`

mod lanes;
mod svg;

use super::staged_scene::{SceneArgs, StagedScene};
use crate::ActiveStep;
use crate::ease::{Curve, Ease};
use crate::step::{Kind, SceneStep};
use anyhow::{Result, bail};
use retake_shell::{Outcome, Output, interrupt};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

/// Show when each step starts and ends: as text, as JSON or as an SVG chart
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cutscene timeline scene.xml --stage stage.xml -o scene.svg")]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// Print JSON, with an object for each step in the order of the file
    #[arg(long, conflicts_with = "svg")]
    json: bool,
    /// Draw an SVG
    #[arg(long)]
    svg: bool,
    /// Where to write. A name that ends in .json or .svg chooses that format
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let mut staged = StagedScene::read(&args.scene)?;
    staged.protect_inputs(&args.scene, &args.output)?;
    staged.settle()?;
    let named = |form| args.output.extension().is_some_and(|it| it.eq_ignore_ascii_case(form));
    let write = match (args.json, args.svg) {
        (true, _) => write_json,
        (_, true) => svg::write,
        _ if named("json") => write_json,
        _ if named("svg") => svg::write,
        _ if named("take") => bail!("a timeline is not a take: `cutscene run` makes one"),
        _ => write_text,
    };
    interrupt::catch();
    let mut output = Output::text(&args.output)?;
    write(&staged, &mut output)?;
    interrupt::check()?;
    output.finish()?;
    Ok(Outcome::Done)
}

#[derive(serde::Serialize)]
struct Row<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    start_ms: f64,
    end_ms: f64,
    start_frame: u64,
    end_frame: u64,
    line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    element: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
}

fn write_json(staged: &StagedScene, output: &mut Output) -> io::Result<()> {
    let millis = |time: Duration| (time.as_nanos() as f64 / 1e3).round() / 1e3;
    let line_of = staged.scene.source().line_finder();
    let mut steps: Vec<_> = staged.steps.iter().collect();
    steps.sort_by_key(|step| step.index());
    write!(output, "[")?;
    for step in steps {
        let during = step.interval();
        let row = Row {
            kind: step.kind(),
            start_ms: millis(during.start),
            end_ms: millis(during.end),
            start_frame: staged.rate.frame_at(during.start).0,
            end_frame: staged.rate.frame_at(during.end).0,
            line: line_of(step.step().span.start),
            element: step.target().map(|target| target.role().name()),
            id: step.target().map(|target| target.id()).filter(|id| !id.is_empty()),
            name: step.marker(),
        };
        writeln!(output, "{}", if step.index() == 0 { "" } else { "," })?;
        serde_json::to_writer(&mut *output, &row)?;
    }
    writeln!(output, "\n]")
}

fn write_text(staged: &StagedScene, output: &mut Output) -> io::Result<()> {
    let line_of = staged.scene.source().line_finder();
    writeln!(output, "  start s     end s   frame   line  step")?;
    for step in &staged.steps {
        let during = step.interval();
        writeln!(
            output,
            "{:9.3} {:9.3} {:7} {:6}  {}",
            during.start.as_secs_f64(),
            during.end.as_secs_f64(),
            staged.rate.frame_at(during.start),
            line_of(step.step().span.start),
            describe(step),
        )?;
    }
    writeln!(output, "{}", summary(staged))
}

fn summary(staged: &StagedScene) -> String {
    let (extent, rate) = (staged.extent(), staged.rate);
    format!("{extent}, to frame {} at {rate} fps", rate.frame_at(staged.length()))
}

/// Such as `move entity 2 by 380, -40`.
fn describe(step: &ActiveStep) -> String {
    let target = step.target().map(|target| format!(" {target}")).unwrap_or_default();
    format!("{}{target}{}", step.kind(), details(step.step()))
}

/// What follows a step's type and target.
fn details(step: &SceneStep) -> String {
    let SceneStep { point: [x, y], to, .. } = step;
    let mut details = match (step.kind, step.from) {
        (Kind::Move, _) => format!(" by {x}, {y}"),
        (Kind::MoveTo | Kind::ActivateAt, _) => format!(" ({x}, {y})"),
        (Kind::Fade | Kind::Zoom | Kind::Turn, Some(from)) => format!(" from {from} to {to}"),
        (Kind::Fade | Kind::Zoom | Kind::Turn, None) => format!(" to {to}"),
        (Kind::Text | Kind::Marker, _) => format!(" \"{}\"", step.text.replace('\n', "\\n")),
        _ => String::new(),
    };
    let Curve { ease, rounds, swings } = step.curve;
    if ease != Ease::Linear {
        details += &format!(", {}", ease.name());
    }
    if rounds > 0 {
        details += &format!(", {} {rounds}", if swings { "swing" } else { "repeat" });
    }
    details
}

//! A scene with its stage: read, checked against each other, and timed.

use crate::fault::{Fault, Faults, Severity, Source, nearest};
use crate::step::{Kind, Length, MAX_LENGTH};
use crate::{ActiveScene, ActiveStep, Element, Rate, Role, Scene, SceneEvent, Stage};
use anyhow::Result;
use retake_format::Moment;
use retake_shell::check_outputs;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

pub const PATH_HELP: &str = "a path starts at the stage's folder, and its letter case matters";

/// What `check`, `timeline` and `run` all take.
#[derive(clap::Args)]
pub struct SceneArgs {
    /// The scene file, which lists the steps
    #[arg(value_name = "SCENE.xml")]
    pub scene: PathBuf,
    /// The stage file, which gives each character, text box and sound its position, speed and file
    #[arg(long, value_name = "STAGE.xml")]
    pub stage: Option<PathBuf>,
    #[command(flatten)]
    pub rules: Rules,
}

/// What a game would decide.
#[derive(clap::Args)]
pub struct Rules {
    /// Frames a second
    #[arg(long, value_name = "RATE", default_value_t)]
    pub fps: Rate,
    /// How long a step lasts if it would wait for the game, as a line of dialogue may. Give frames
    /// (90) or a time (1.5s)
    #[arg(long, value_name = "LENGTH")]
    pub wait: Option<Moment>,
    /// Accept these step types, which your game carries out itself, such as `dialogue`
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub kind: Vec<String>,
}

pub struct StagedScene {
    pub scene: Scene,
    /// An empty one, if none was given.
    pub stage: Rc<Stage>,
    /// Where the stage's files are named from.
    pub folder: PathBuf,
    pub rate: Rate,
    /// In the order in which they started.
    pub steps: Vec<ActiveStep>,
    pub faults: Faults,
}

impl SceneArgs {
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.scene].into_iter().chain(&self.stage)
    }
}

impl StagedScene {
    /// Reads the files, and gathers their faults.
    pub fn read(args: &SceneArgs) -> Result<Self> {
        let Rules { fps: rate, wait, kind } = &args.rules;
        let mut faults = Faults::default();
        let source = args.stage.as_deref().map(Source::read).transpose()?;
        let stage =
            Stage::read(source.unwrap_or_else(|| Source::new("", "<stage/>")), &mut faults)?;
        // The IDs of a stage that could not be read would all seem to be missing.
        let knows_cast = args.stage.is_some() && (!stage.members.is_empty() || faults.count == 0);
        let own_kinds: Vec<_> = kind.iter().map(|kind| kind.trim()).collect();
        let mut scene = Scene::read(Source::read(&args.scene)?, &own_kinds, &mut faults)?;
        if knows_cast {
            find_strangers(&scene, &stage, &mut faults);
        }
        if let Some(wait) = *wait {
            scene.close_open_steps(match wait {
                Moment::Time(time) => time,
                frames => rate.time_of(frames.frame(*rate)),
            });
        }

        let folder = args.stage.as_deref().map(folder_of).map(PathBuf::from).unwrap_or_default();
        let mut staged =
            Self { scene, stage: Rc::new(stage), folder, rate: *rate, steps: Vec::new(), faults };
        let events = staged.start().skip().into_iter();
        let started = events
            .filter_map(|event| if let SceneEvent::Started(it) = event { Some(it) } else { None });
        staged.steps = started.collect();
        staged.find_overlaps();
        staged.find_overrun();
        Ok(staged)
    }

    /// Makes sure that the scene can run with no game, and reports its faults.
    pub fn settle(&mut self) -> Result<()> {
        for step in self.scene.steps().iter().filter(|step| step.length == Length::Open) {
            self.faults.error(self.scene.source(), || {
                let message = "this step lasts until the game finishes it, and there is no game";
                let help = "give such steps a length with --wait, as in --wait 2s";
                Fault::new(step.span.clone(), message, help)
            });
        }
        Ok(self.faults.report()?)
    }

    /// Fails if writing `output` would replace the scene, the stage or one of its files.
    pub fn protect_inputs(&self, args: &SceneArgs, output: &Path) -> Result<()> {
        let files = self.stage.files().map(|(file, _)| self.folder.join(&file.name));
        check_outputs([output], args.inputs().cloned().chain(files))
    }

    pub fn start(&self) -> ActiveScene {
        ActiveScene::new(self.scene.clone(), self.stage.world(), self.rate)
    }

    /// When the last step ends.
    pub fn length(&self) -> Duration {
        self.steps.iter().map(|step| step.interval().end).max().unwrap_or_default()
    }

    /// Such as `62 steps, 20.570 s`.
    pub fn extent(&self) -> String {
        let steps = self.steps.len();
        format!("{steps} step{}, {}", if steps == 1 { "" } else { "s" }, clock(self.length()))
    }

    fn find_overrun(&mut self) {
        if let Some(late) = self.steps.iter().find(|step| step.interval().end > MAX_LENGTH) {
            self.faults.error(self.scene.source(), || {
                let message = "this step ends past the limit of 24 hours";
                let help = "durations are milliseconds, and speeds pixels a second";
                Fault::new(late.step().span.clone(), message, help)
            });
        }
    }

    fn find_overlaps(&mut self) {
        let mut last_to_end: HashMap<&Element, &ActiveStep> = HashMap::new();
        let is_move = |step: &&ActiveStep| matches!(step.step().kind, Kind::Move | Kind::MoveTo);
        for step in self.steps.iter().filter(is_move) {
            let Some(target) = step.target() else { continue };
            let other = *last_to_end.entry(target).or_insert(step);
            let (during, until) = (step.interval(), other.interval().end);
            if other.index() != step.index() && during.start < until {
                self.faults.warning(self.scene.source(), || {
                    let message =
                        format!("two moves of {target} at once, from {}", clock(during.start));
                    let help =
                        "the later one takes over; to run them in turn, put it inside the other";
                    Fault::new(step.step().span.clone(), message, help).related(
                        other.step().span.clone(),
                        format!("this one runs until {}", clock(until)),
                    )
                });
            }
            if during.end > until {
                last_to_end.insert(target, step);
            }
        }
    }
}

/// Reports the targets that the stage lacks.
fn find_strangers(scene: &Scene, stage: &Stage, faults: &mut Faults) {
    for step in scene.steps() {
        let Some(target) = &step.target else { continue };
        let role = target.role();
        let any_music = (step.kind, role, target.id()) == (Kind::Deactivate, Role::Music, "0");
        if role == Role::Camera || any_music || stage.members.contains_key(target) {
            continue;
        }
        faults.error(scene.source(), || {
            let mut help = format!("declare it there as <{} ID=\"{}\"/>", role.name(), target.id());
            let peers = stage.members.keys().filter(|member| member.role() == role);
            if let Some(nearest) = nearest(target.id(), peers.map(Element::id)) {
                help += &format!("; the nearest ID that it has is `{nearest}`");
            }
            let message = format!("the stage {} has no {target}", stage.source.name);
            Fault::new(step.target_span.clone(), message, help)
        });
    }
}

/// Reports the sounds that lack their files, each as gravely as `severity` says.
pub fn find_missing_sounds(
    stage: &Stage,
    folder: &Path,
    severity: impl Fn(&Element) -> Severity,
    faults: &mut Faults,
) {
    for (element, member) in stage.members.iter().filter(|(it, _)| it.role().is_sound()) {
        if let Some(file) = member.file.as_ref().filter(|file| !folder.join(&file.name).is_file()) {
            faults.add(severity(element), &stage.source, || {
                let message = format!(
                    "cannot play {}: the file is missing",
                    folder.join(&file.name).display()
                );
                Fault::new(file.span.clone(), message, PATH_HELP)
            });
        }
    }
}

/// The folder that a stage's files are named from.
pub fn folder_of(stage: &Path) -> &Path {
    stage.parent().unwrap_or(Path::new(""))
}

/// A time for people.
pub fn clock(time: Duration) -> String {
    format!("{:.3} s", time.as_secs_f64())
}

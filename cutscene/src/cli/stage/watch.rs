//! `cutscene stage --watch`: a scene in a window, which starts over when a file is saved.

use super::SceneRunner;
use super::painter::paint_notice;
use crate::cli::staged_scene::{SceneArgs, StagedScene, clock, find_missing_sounds};
use crate::director::Stamp;
use crate::fault::Severity;
use crate::{ActiveStep, Frame, Rate};
use anyhow::{Result, ensure};
use retake_format::Size;
use retake_shell::{Outcome, note};
use retake_window::{Key, Sounds, Speaker, Window};
use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{fs, thread};

const LARGEST_WINDOW: Size = Size::new(1600, 900);
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);
/// A longer stall, such as loading, is not caught up on.
const LONGEST_FRAME: Duration = Duration::from_millis(250);

/// One preview of the scene, from its start.
struct Preview {
    /// Or why there is none.
    runner: Result<SceneRunner, String>,
    /// The files that it was made from.
    files: Vec<(PathBuf, Stamp)>,
    size: Size,
    rate: Rate,
    next: Frame,
    time: Duration,
}

pub fn run(args: &SceneArgs) -> Result<Outcome> {
    // Faults can be mended while the window is open, but a wrong name cannot.
    for path in args.inputs() {
        ensure!(path.is_file(), "cannot watch {}: it is not a file", path.display());
    }
    let sounds = Sounds::new();
    let mut preview = Preview::load(args, &sounds);
    let mut window = Window::open("cutscene", fit(preview.size, LARGEST_WINDOW))?;
    let speaker =
        Speaker::open(sounds.clone()).map_err(|error| note(format_args!("no sound: {error:#}")));
    let speaker = speaker.ok();
    let (mut last_frame, mut last_look) = (Instant::now(), Instant::now());
    while window.is_open() && !window.pressed().contains(&Key::Escape) {
        window.poll();
        let looks = last_look.elapsed() >= BETWEEN_LOOKS;
        if looks {
            last_look = Instant::now();
            window.set_title(&preview.title(args));
        }
        if window.pressed().contains(&Key::R) || looks && preview.is_stale() {
            speaker.iter().for_each(Speaker::silence);
            preview = Preview::load(args, &sounds);
        }
        if window.pressed().contains(&Key::Space) {
            preview.finish_waiting_steps();
        }
        let elapsed = std::mem::replace(&mut last_frame, Instant::now()).elapsed();
        preview.advance(elapsed.min(LONGEST_FRAME), speaker.as_ref())?;
        preview.show(&mut window)?;
        let frame = preview.rate.time_of(Frame(1)).min(BETWEEN_LOOKS);
        let rest = if preview.is_moving() { frame } else { BETWEEN_LOOKS };
        thread::sleep(rest.saturating_sub(last_frame.elapsed()));
    }
    Ok(Outcome::Done)
}

impl Preview {
    fn load(args: &SceneArgs, sounds: &Sounds) -> Self {
        let stamped = |path: PathBuf| (path.clone(), Stamp::of(&path));
        let mut files: Vec<_> = args.inputs().cloned().map(stamped).collect();
        let mut size = LARGEST_WINDOW;
        let runner = StagedScene::read(args).and_then(|mut staged| {
            let StagedScene { stage, folder, faults, .. } = &mut staged;
            size = stage.size;
            files.extend(stage.files().map(|(file, _)| stamped(folder.join(&file.name))));
            find_missing_sounds(stage, folder, |_| Severity::Warning, faults);
            faults.report()?;
            let runner = SceneRunner::new(&staged)?;
            for sound in runner.game.sounds() {
                sounds.insert(fs::read(&sound.path)?);
            }
            note(format_args!("playing {}", args.scene.display()));
            Ok(runner)
        });
        let runner = runner.map_err(|error| format!("{error:#}")).inspect_err(|it| note(it));
        let (rate, next, time) = (args.rules.fps, Frame(0), Duration::ZERO);
        Self { runner, files, size, rate, next, time }
    }

    fn is_stale(&self) -> bool {
        self.files.iter().any(|(path, stamp)| Stamp::of(path) != *stamp)
    }

    fn is_moving(&self) -> bool {
        self.runner.as_ref().is_ok_and(|runner| !runner.playing.is_over())
    }

    fn waiting_steps(&self) -> impl Iterator<Item = &ActiveStep> {
        let active = self.runner.iter().flat_map(|runner| runner.playing.active_steps());
        active.filter(|step| step.end().is_none())
    }

    fn finish_waiting_steps(&mut self) {
        let waiting: Vec<_> = self.waiting_steps().cloned().collect();
        if let Ok(runner) = &mut self.runner {
            waiting.iter().for_each(|step| runner.playing.finish(step));
        }
    }

    fn title(&self, args: &SceneArgs) -> String {
        let state = match &self.runner {
            Err(_) => "has faults".to_owned(),
            Ok(_) if !self.is_moving() => "over (R starts it again)".to_owned(),
            Ok(_) if self.waiting_steps().next().is_some() => "waiting (Space goes on)".to_owned(),
            Ok(runner) => clock(runner.playing.time()),
        };
        format!("{}: {state}", args.scene.display())
    }

    /// Runs the frames that fall in the time that has passed.
    fn advance(&mut self, elapsed: Duration, speaker: Option<&Speaker>) -> Result<()> {
        if self.next > Frame(0) {
            self.time += elapsed;
        }
        while self.rate.time_of(self.next) <= self.time {
            self.next = self.next.next();
            let Ok(runner) = &mut self.runner else { continue };
            runner.step(|event| {
                speaker.iter().for_each(|speaker| speaker.play(event));
            })?;
        }
        Ok(())
    }

    fn show(&mut self, window: &mut Window) -> Result<()> {
        let size = fit(window.size(), LARGEST_WINDOW);
        match &mut self.runner {
            Ok(runner) => window.show(runner.game.paint(1.0, size), size),
            Err(faults) => window.show(&paint_notice(faults, size), size),
        }
    }
}

/// A size, made smaller if need be to fit in another.
fn fit(size: Size, room: Size) -> Size {
    let ratio = |room: u32, side: u32| f64::from(room) / f64::from(side);
    let scale = ratio(room.width, size.width).min(ratio(room.height, size.height)).min(1.0);
    let side = |side: u32| ((f64::from(side) * scale).round() as u32).max(1);
    Size::new(side(size.width), side(size.height))
}

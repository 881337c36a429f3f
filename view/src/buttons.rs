//! What the page's buttons do. Each is another of Retake's commands, with the game that `view` was
//! given. None replaces a file.

use crate::{Args, lock};
use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use retake_frames::POLL_INTERVAL;
use retake_shell::CancelToken;
use serde::Serialize;
use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, RwLock};
use std::time::Duration;
use std::{env, thread};

/// How much of a command's last words the page shows.
const LAST_BYTES: u64 = 2000;
const LAST_LINES: usize = 8;

pub struct Buttons {
    args: Args,
    render: Mutex<Option<(Render, CancelToken)>>,
    /// Each command that runs holds this for reading.
    running: RwLock<()>,
}

/// `Render` in `page/types.d.ts`.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Render {
    video: String,
    /// From 0 to 1.
    progress: f64,
    is_done: bool,
    error: Option<String>,
}

impl Buttons {
    pub fn new(args: &Args) -> Self {
        Self { args: args.clone(), render: Mutex::default(), running: RwLock::default() }
    }

    /// Saves a frame at full size, beside the shot list.
    pub fn save_still(&self, frame: u32) -> Result<String> {
        let mut name = self.args.take.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{frame}.png"));
        let still = unused(&self.args.shots.with_file_name(name));
        let words = ["play".into(), word(&self.args.take), format!("--at={frame}").into()];
        self.run(&words, &still, &CancelToken::default(), |_| {})?;
        Ok(still.display().to_string())
    }

    /// The command that plays on from a frame, for a shell.
    pub fn continuation(&self, frame: u32) -> Result<String> {
        let Args { take, .. } = &self.args;
        let mut words = vec![env::args_os().next().unwrap_or_default(), "rec".into()];
        words.extend(["-o".into(), word(&unused(take)), "--continue".into(), word(take)]);
        words.extend(["--at".into(), frame.to_string().into()]);
        words.extend(self.game_words());
        let words = words.iter().map(|word| word.to_str().context("the command is not UTF-8"));
        Ok(shlex::try_join(words.collect::<Result<Vec<_>>>()?)?)
    }

    pub fn render(&self) -> Option<Render> {
        lock(&self.render).as_ref().map(|(render, _)| render.clone())
    }

    pub fn start_render(self: &Arc<Self>) -> Result<()> {
        let mut current = lock(&self.render);
        ensure!(
            current.as_ref().is_none_or(|it| it.0.is_done),
            "the list is being rendered already"
        );
        let (video, cancel) =
            (unused(&self.args.shots.with_extension("mp4")), CancelToken::default());
        *current = Some((
            Render { video: video.display().to_string(), ..Render::default() },
            cancel.clone(),
        ));
        let this = self.clone();
        thread::spawn(move || {
            let update = |change: &dyn Fn(&mut Render)| {
                lock(&this.render).iter_mut().for_each(|it| change(&mut it.0))
            };
            let mut words = vec!["edit".into(), word(&this.args.shots), "--progress".into()];
            words.extend(
                this.args.assets.iter().flat_map(|folder| ["--assets".into(), word(folder)]),
            );
            let result = this.run(&words, &video, &cancel, |line| {
                if let Some((Ok(done), Ok(total))) =
                    line.split_once(' ').map(|it| (it.0.parse::<f64>(), it.1.parse::<f64>()))
                {
                    update(&|render| render.progress = done / total.max(1.0));
                }
            });
            let error = result.err().map(|error| format!("{error:#}"));
            update(&|render| (render.is_done, render.error) = (true, error.clone()));
        });
        Ok(())
    }

    pub fn cancel_render(&self) {
        lock(&self.render).iter().for_each(|(_, cancel)| cancel.cancel());
    }

    /// After Ctrl-C, waits until every command has cleared up.
    pub fn wait(&self) {
        drop(self.running.write());
    }

    /// The options that say how to run the game, and the game.
    fn game_words(&self) -> Vec<OsString> {
        let Args { checks, game, .. } = &self.args;
        let graphics =
            game.graphics.to_possible_value().filter(|_| game.graphics != Default::default());
        let timeout = game.timeout.map(|time| match time {
            Duration::MAX => "0".into(),
            time => format!("{}s", time.as_secs_f64()),
        });
        let valued = (checks.checks.iter().map(|aspect| ("--checks", aspect.to_string())))
            .chain(timeout.map(|time| ("--timeout", time)))
            .chain(graphics.map(|how| ("--graphics", how.get_name().into())));
        let options = valued.flat_map(|(name, value)| [name.into(), value.into()]);
        let flags = checks.trust.then_some("--trust").into_iter().chain(["--"]);
        options.chain(flags.map(OsString::from)).chain(game.command.iter().cloned()).collect()
    }

    /// Runs one of Retake's commands, and gives `printed` each line of its stdout.
    fn run(
        &self,
        words: &[OsString],
        output: &Path,
        cancel: &CancelToken,
        printed: impl Fn(&str) + Send,
    ) -> Result<()> {
        let _running = self.running.read();
        self.args.game.cancel.check()?;
        let (mut log, mut command) = (tempfile::tempfile()?, Command::new(env::current_exe()?));
        command.args(words).arg("-o").arg(word(output)).args(self.game_words());
        let child =
            command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(log.try_clone()?).spawn();
        let mut child = child.context("cannot run retake again")?;
        let lines = child.stdout.take().into_iter().flat_map(|it| BufReader::new(it).lines());
        thread::scope(|scope| {
            let reader =
                scope.spawn(move || lines.map_while(Result::ok).for_each(|it| printed(&it)));
            while !reader.is_finished() {
                if cancel.is_cancelled() || self.args.game.cancel.is_cancelled() {
                    return ask_to_end(&mut child);
                }
                thread::sleep(POLL_INTERVAL);
            }
        });
        child.wait()?;
        // A game that crashes as it was recorded fails the command, and still gives its picture.
        if output.exists() {
            return Ok(());
        }
        cancel.check()?;
        let mut said = Vec::new();
        log.seek(SeekFrom::Start(log.metadata()?.len().saturating_sub(LAST_BYTES)))?;
        log.read_to_end(&mut said)?;
        let said = String::from_utf8_lossy(&said);
        let lines = Vec::from_iter(said.lines());
        anyhow::bail!("{}", lines[lines.len().saturating_sub(LAST_LINES)..].join("\n"))
    }
}

#[cfg(unix)]
fn ask_to_end(child: &mut Child) {
    use rustix::process::{Pid, Signal, kill_process};
    kill_process(Pid::from_child(child), Signal::TERM).ok();
}

#[cfg(not(unix))]
fn ask_to_end(child: &mut Child) {
    child.kill().ok();
}

/// A path that no command takes for an option.
fn word(path: &Path) -> OsString {
    let is_dashed = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    Path::new(if is_dashed { "." } else { "" }).join(path).into()
}

/// The path or, if there is such a file, the first of `name-2`, `name-3` and so on that there is not.
fn unused(path: &Path) -> PathBuf {
    let numbered = (2..).map(|number: u64| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
    });
    let mut names = [path.to_owned()].into_iter().chain(numbered);
    names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default()
}

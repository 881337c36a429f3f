//! A running game, and the scratch folder that it lives in.

use super::tracing::{self, CtrlCIgnored};
use super::{GameArgs, debugger, os};
use crate::{Home, reported};
use anyhow::{Context, Result};
use retake_files::{ScratchFolder, cache_folder};
use retake_format::{Exit, Locale};
use retake_shell::hide_progress_bars;
use retake_wire::{FOLDER_VARIABLE, REPORT_VARIABLE, TWEAKS_VARIABLE};
use retake_wire::{Folder, Listener, Settings, Spool};
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};
use tempfile::TempPath;

/// Where a quiet game's output goes.
const OUTPUT: &str = "output";
const LAST_WORDS_BYTES: u64 = 4000;

/// What the processes of a game are doing.
#[derive(Clone, Copy, PartialEq)]
pub enum Activity {
    /// They have all ended, or the first has failed.
    Over,
    Asleep,
    Working,
}

/// A game's process. Dropping it ends the game and all that it started, and removes its home.
pub struct Process {
    child: Child,
    #[cfg(target_os = "linux")]
    helpers: super::helpers::Helpers,
    scratch: ScratchFolder,
    spool: Option<TempPath>,
    _hook_in_memory: Option<File>,
    /// Ctrl-C is the debugger's, if there is one.
    _ctrl_c: Option<CtrlCIgnored>,
}

impl Process {
    /// Starts a game, and gives the socket on which it is expected.
    pub fn start(
        game: &GameArgs,
        settings: &Settings,
        home: &Home,
        locale: &Locale,
    ) -> Result<(Self, Listener)> {
        let program = game.program()?;
        let name = &game.command[0];

        let parent = os::temporary_folder();
        let cannot = || format!("cannot make the game's scratch folder in {}", parent.display());
        let scratch = ScratchFolder::new_in(&parent);
        let scratch = scratch.with_context(cannot)?;
        let folder = Folder(scratch.path().to_owned());
        os::make_private(&folder.0).with_context(cannot)?;
        let (hook, hook_in_memory) =
            os::place_library(folder.0.join("hook.so"), retake_hook::LIBRARY)
                .with_context(cannot)?;
        folder.write_settings(settings).with_context(cannot)?;
        folder.write_locale(locale).with_context(cannot)?;
        File::create(folder.report_file()).with_context(cannot)?;
        fs::write(folder.tweaks_file(), reported::first_file(&game.first_tweaks))
            .with_context(cannot)?;
        let words = debugger::prepare(game, &folder).with_context(cannot)?;
        let temporary = folder.0.join("tmp");
        fs::create_dir(&temporary).with_context(cannot)?;
        let listener = Listener::bind(folder.socket()).with_context(cannot)?;
        // A headless game needs none: its caches are warm, and its silence is timed.
        let spool = settings.live.then(|| os::link_to_memory(&folder.spool(), Spool::BYTES));

        #[cfg(target_os = "linux")]
        let helpers =
            super::helpers::Helpers::offer(&folder, &hook, settings, game).with_context(cannot)?;

        let mut command = Command::new(program);
        command
            .args(&words[1..])
            .envs(game.environment.iter().cloned())
            .env(FOLDER_VARIABLE, &folder.0)
            .env(REPORT_VARIABLE, folder.report_file())
            .env(TWEAKS_VARIABLE, folder.tweaks_file())
            .envs(retake_hook::environment(&hook, settings))
            .envs(home.unpack(&folder.0.join("home"))?)
            // A game that is stopped clears nothing up, and copies of it must not meet there.
            .env("TMPDIR", temporary)
            .stdin(if game.has_terminal() { Stdio::inherit() } else { Stdio::null() });
        command.envs(shader_caches());
        if game.quiet {
            let output = File::create(folder.0.join(OUTPUT)).with_context(cannot)?;
            command.stdout(output.try_clone()?).stderr(output);
        } else {
            // Our stdout carries data.
            command.stdout(io::stderr());
        }
        os::isolate(&mut command, name, game.has_terminal());
        if game.break_at.is_some() {
            tracing::allow(&mut command);
        }
        if game.is_debugged() {
            hide_progress_bars();
        }
        let child = command.spawn().with_context(|| format!("cannot run {}", name.display()))?;
        Ok((
            Self {
                child,
                #[cfg(target_os = "linux")]
                helpers,
                scratch,
                spool: spool.flatten(),
                _hook_in_memory: hook_in_memory,
                _ctrl_c: game.has_terminal().then(CtrlCIgnored::new),
            },
            listener,
        ))
    }

    /// Why the game could not have a helper that it asked for, such as an X server.
    pub fn fault(&self) -> Option<&str> {
        #[cfg(target_os = "linux")]
        return self.helpers.fault();
        #[cfg(not(target_os = "linux"))]
        None
    }

    pub fn folder(&self) -> Folder {
        Folder(self.scratch.path().to_owned())
    }

    /// The spool, once the game has joined. That frees its name, so that no kill can leave it.
    pub fn take_spool(&mut self) -> Option<Spool> {
        let _file = self.spool.take()?;
        Spool::open(&self.folder())
    }

    /// How the game ended, if it has. A launcher that leaves the game behind it has not ended.
    pub fn exit(&mut self) -> Option<Exit> {
        let exit = os::exit(self.child.try_wait().ok()??);
        (exit.is_failure() || !os::has_survivors(&self.child)).then_some(exit)
    }

    pub fn activity(&mut self) -> Activity {
        let states = if self.exit().is_some() { Vec::new() } else { os::states(&self.child) };
        match states.iter().find(|state| "RD".contains(**state)) {
            Some(_) => Activity::Working,
            None if states.iter().all(|&state| state == 'Z') => Activity::Over,
            None => Activity::Asleep,
        }
    }

    /// Waits at most so long for the process that was started.
    pub fn wait(&mut self, limit: Duration) -> Option<Exit> {
        let start = Instant::now();
        loop {
            match self.child.try_wait().ok()? {
                Some(status) => return Some(os::exit(status)),
                None if start.elapsed() > limit => return None,
                None => thread::sleep(Duration::from_micros(200) + start.elapsed() / 8),
            }
        }
    }

    /// The end of what a quiet game printed.
    pub fn last_words(&self) -> String {
        let mut bytes = Vec::new();
        let read = File::open(self.scratch.path().join(OUTPUT)).and_then(|mut file| {
            file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(LAST_WORDS_BYTES)))?;
            file.take(LAST_WORDS_BYTES).read_to_end(&mut bytes)
        });
        read.map_or_else(|_| String::new(), |_| String::from_utf8_lossy(&bytes).trim().to_owned())
    }
}

/// In a new home, Mesa's and NVIDIA's drivers would compile every shader again, which takes
/// seconds. These variables lead them to a folder that lasts.
fn shader_caches() -> Vec<(&'static str, PathBuf)> {
    let folder = cache_folder().map(|cache| cache.join("shaders"));
    let folder = folder.filter(|folder| fs::create_dir_all(folder).is_ok());
    let unset = ["MESA_SHADER_CACHE_DIR", "__GL_SHADER_DISK_CACHE_PATH"]
        .into_iter()
        .filter(|name| env::var_os(name).is_none());
    unset.filter_map(|name| Some((name, folder.clone()?))).collect()
}

impl Drop for Process {
    fn drop(&mut self) {
        os::kill_all(&mut self.child);
        self.child.wait().ok();
    }
}

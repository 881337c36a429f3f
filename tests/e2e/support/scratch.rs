//! A folder to run commands in, as a user would.

use super::{Background, Run};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};
use tempfile::TempDir;

/// A path in the checkout.
pub fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// An empty working folder, with a home and a temporary folder of its own beside it.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        for folder in ["work", "home", "tmp"] {
            fs::create_dir(root.path().join(folder)).unwrap();
        }
        Self(root)
    }

    /// A path in the working folder. `../home` is `$HOME`, and `../tmp` is `$TMPDIR`.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("work").join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    #[track_caller]
    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// The names in a folder, sorted, hidden ones included.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Runs a bash script to its end. It stops at the first failure, in a pipe too.
    pub fn sh(&self, script: &str) -> Run {
        self.spawn(script).wait()
    }

    /// Starts a bash script. Begin it with `exec` to signal the program itself.
    pub fn spawn(&self, script: &str) -> Background {
        // The tools keep ignoring a signal that the tests were started with ignored.
        Background::start(
            self.command("env").args([
                "--default-signal",
                "bash",
                "-euo",
                "pipefail",
                "-c",
                script,
            ]),
            script,
        )
    }

    /// A command with our binaries first on its PATH, and no display.
    pub fn command(&self, program: &str) -> Command {
        let binaries = Path::new(env!("CARGO_BIN_EXE_retake")).parent().unwrap().to_owned();
        let inherited = env::var_os("PATH").unwrap_or_default();
        let path = [binaries].into_iter().chain(env::split_paths(&inherited));
        let mut command = Command::new(program);
        command
            .current_dir(self.path(""))
            .stdin(Stdio::null())
            .env("PATH", env::join_paths(path).unwrap())
            .env("HOME", self.0.path().join("home"))
            .env("TMPDIR", self.0.path().join("tmp"))
            .env("RETAKE_SOURCE", source(""));
        let outside = ["DISPLAY", "WAYLAND_DISPLAY", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"];
        for name in outside.into_iter().chain(["XDG_DATA_HOME", "MAKEFLAGS", "RUST_BACKTRACE"]) {
            command.env_remove(name);
        }
        command
    }
}

//! Commands that are running, and commands that have run.

use std::fs::{self, File};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// Long enough for any test on a loaded machine, and short enough to end one that hangs.
const PATIENCE: Duration = Duration::from_secs(240);

/// Waits for a condition, and fails the test if it never holds.
#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting until {what}");
        thread::sleep((start.elapsed() / 10).clamp(Duration::from_millis(2), PATIENCE / 2000));
    }
}

/// A running command in a process group of its own, which is killed when this is dropped.
pub struct Background {
    child: Child,
    outputs: TempDir,
    script: String,
}

impl Background {
    pub fn start(command: &mut Command, script: &str) -> Self {
        let outputs = tempfile::tempdir().unwrap();
        let file = |name| File::create(outputs.path().join(name)).unwrap();
        let child = command.stdout(file("out")).stderr(file("err")).process_group(0).spawn();
        Self { child: child.unwrap(), outputs, script: script.to_owned() }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Sends a signal, such as `KILL`, to the process alone.
    pub fn signal(&self, name: &str) {
        assert!(send(name, &self.id().to_string()));
    }

    /// Sends SIGINT to the whole group, as Ctrl-C in a terminal does.
    pub fn press_ctrl_c(&self) {
        assert!(send("INT", &format!("-{}", self.id())));
    }

    /// Asks it to end, and waits until it has.
    pub fn stop(&mut self) {
        send("TERM", &self.id().to_string());
        self.child.wait().ok();
    }

    /// What it has written to stdout so far.
    pub fn stdout(&self) -> Vec<u8> {
        fs::read(self.outputs.path().join("out")).unwrap()
    }

    /// What it has written to stderr so far.
    pub fn stderr(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.outputs.path().join("err")).unwrap()).into_owned()
    }

    #[track_caller]
    pub fn wait(mut self) -> Run {
        wait_until(&format!("`{}` ends", self.script), || self.child.try_wait().unwrap().is_some());
        let status = self.child.wait().unwrap();
        Run {
            code: status.code().or(status.signal().map(|signal| 128 + signal)).unwrap(),
            stdout: self.stdout(),
            stderr: self.stderr(),
            script: self.script.clone(),
        }
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            send("KILL", &format!("-{}", self.id()));
            self.child.wait().ok();
        }
    }
}

fn send(signal: &str, target: &str) -> bool {
    let mut kill = Command::new("bash");
    kill.args(["-c", r#"kill -s "$0" -- "$1""#, signal, target]).stderr(Stdio::null());
    kill.status().unwrap().success()
}

/// What a command did.
pub struct Run {
    /// As a shell gives it: 128 and up for a signal.
    pub code: i32,
    pub stdout: Vec<u8>,
    pub stderr: String,
    script: String,
}

impl Run {
    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "`{}` said:\n{}", self.script, self.stderr);
        self
    }

    /// Requires these words on stderr.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        let Self { script, stderr, .. } = &self;
        assert!(stderr.contains(words), "`{script}` did not say {words:?}, but:\n{stderr}");
        self
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.stdout).into_owned()
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_slice(&self.stdout).unwrap()
    }
}

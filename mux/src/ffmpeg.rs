//! Finding ffmpeg, running it, and hearing how it went.

use crate::Options;
use anyhow::{Context, Result, anyhow, bail};
use retake_frames::{POLL_INTERVAL, ZeroCopyPipe, widen_pipe};
use retake_io::CancelToken;
use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

/// How many of ffmpeg's complaints are kept. The first ones give the cause.
const MAX_COMPLAINTS: usize = 6;

/// The ffmpeg program.
#[derive(Clone, Debug)]
pub struct Ffmpeg {
    pub program: PathBuf,
    pub cancel: CancelToken,
}

/// A running ffmpeg, which is killed when this is dropped.
#[derive(Debug)]
pub struct Process {
    child: Child,
    log: Receiver<Log>,
    /// What it is doing, to follow "cannot".
    task: String,
    cancel: CancelToken,
}

/// What ffmpeg said.
#[derive(Debug, Default)]
pub struct Log {
    /// How many frames it wrote, if it told.
    pub frames: Option<u64>,
    pub complaints: Vec<String>,
}

/// Splits options that have no spaces inside them.
pub fn words(options: &str) -> impl Iterator<Item = &str> {
    options.split_whitespace()
}

impl Ffmpeg {
    pub fn find(options: &Options) -> Result<Self> {
        let found = match &options.ffmpeg {
            Some(path) => which::which(path).ok().with_context(|| {
                format!("cannot make a video: there is no ffmpeg program at {}", path.display())
            }),
            None => which::which("ffmpeg")
                .ok()
                .context("cannot make a video: ffmpeg was not found; install it on the PATH"),
        };
        found.map(|program| Self { program, cancel: options.cancel.clone() })
    }

    /// A command that says nothing but its errors, each with its level.
    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(words("-hide_banner -loglevel level+error"));
        command.env("AV_LOG_FORCE_NOCOLOR", "1").env_remove("FFREPORT");
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
        #[cfg(windows)]
        {
            const NO_CONSOLE_WINDOW: u32 = 0x0800_0000;
            std::os::windows::process::CommandExt::creation_flags(&mut command, NO_CONSOLE_WINDOW);
        }
        command
    }

    /// A command that decodes to its stdout.
    pub fn reader(&self) -> Command {
        let mut command = self.command();
        command.args(words("-nostdin -nostats")).stdout(Stdio::piped());
        command
    }

    /// A command of the ffprobe that comes with this ffmpeg.
    #[cfg(feature = "cli")]
    pub fn prober(&self) -> Result<Command> {
        let found = which::which(self.program.with_file_name("ffprobe"))
            .or_else(|_| which::which("ffprobe"));
        let program = found.ok().context("reading a video needs ffprobe")?;
        let mut command = Self { program, ..self.clone() }.command();
        command.stdout(Stdio::piped());
        Ok(command)
    }

    /// A command that writes a file, stops at any error and counts its frames.
    pub fn writer(&self) -> Command {
        let mut command = self.command();
        command.args(words("-nostdin -nostats -xerror -y -progress pipe:2"));
        command
    }

    /// Starts one of its commands. `task` follows "cannot" in an error.
    pub fn start(&self, command: &mut Command, task: String) -> Result<Process> {
        Process::start(command, task, self.cancel.clone())
    }

    /// Starts a command that is fed on its stdin.
    pub fn start_fed(&self, mut command: Command, task: String) -> Result<(Process, ZeroCopyPipe)> {
        let (pipe, stdin) = ZeroCopyPipe::new().with_context(|| format!("cannot {task}"))?;
        // Dropping the command leaves ffmpeg the only reader, so that its death fails a write.
        Ok((self.start(command.stdin(stdin), task)?, pipe))
    }

    /// Its answer to an option such as `-version`.
    pub fn printed_for(&self, option: &str) -> Result<String> {
        let output = self.reader().arg(option).output();
        let output = output.with_context(|| format!("cannot run {}", self.program.display()))?;
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// Asks its libraries, since a build from source has no number of its own.
    pub fn is_before_version_6(&self) -> bool {
        let printed = self.printed_for("-version").unwrap_or_default();
        let version = printed.lines().find_map(|line| line.strip_prefix("libavformat"));
        let major = version.and_then(|version| version.split('.').next()?.trim().parse().ok());
        major.is_some_and(|major: u32| major < 60)
    }

    /// A path as ffmpeg must be given it, or it takes a colon for a protocol and a dash for an
    /// option.
    pub fn file(path: &Path) -> OsString {
        let mut file = OsString::from("file:");
        file.push(path);
        file
    }
}

impl Process {
    fn start(command: &mut Command, task: String, cancel: CancelToken) -> Result<Self> {
        let mut child = command
            .spawn()
            .with_context(|| format!("cannot run {}", command.get_program().display()))?;
        let stderr = child.stderr.take().expect("every command pipes its stderr");
        let (sender, log) = mpsc::channel();
        thread::spawn(move || sender.send(Log::read(stderr)));
        Ok(Self { child, log, task, cancel })
    }

    /// Starts the next command of the same task.
    pub fn start_next(&self, command: &mut Command) -> Result<Self> {
        Self::start(command, self.task.clone(), self.cancel.clone())
    }

    /// The stdout of a [`Ffmpeg::reader`].
    pub fn output(&mut self) -> BufReader<ChildStdout> {
        let stdout = self.child.stdout.take().expect("a reader pipes its stdout");
        widen_pipe(&stdout);
        BufReader::new(stdout)
    }

    /// What it said, if it ends well within `patience`.
    pub fn poll(&mut self, patience: Duration) -> Result<Option<Log>> {
        let log = self.log.recv_timeout(patience);
        // Ctrl-C reaches ffmpeg too, and is then the cause of whatever it says.
        self.cancel.check()?;
        if matches!(log, Err(RecvTimeoutError::Timeout)) {
            return Ok(None);
        }
        let (log, status) = (log.unwrap_or_default(), self.child.wait()?);
        if !status.success() {
            return Err(self.failure(&log, status));
        }
        Ok(Some(log))
    }

    /// What it said, once it has ended well.
    pub fn wait(&mut self) -> Result<Log> {
        loop {
            if let Some(log) = self.poll(POLL_INTERVAL)? {
                return Ok(log);
            }
        }
    }

    /// Fails if it complained. ffmpeg exits 0 after some errors, such as a disk that fills up
    /// under the file's last bytes.
    pub fn require_silence(&self, log: &Log) -> Result<()> {
        if !log.complaints.is_empty() {
            bail!("cannot {}: ffmpeg says: {}", self.task, log.complaints.join("; "));
        }
        Ok(())
    }

    /// Why it closed its end of a pipe too soon.
    pub fn why_it_stopped(&mut self) -> anyhow::Error {
        let stopped = self.wait().and_then(|log| self.require_silence(&log));
        stopped.err().unwrap_or_else(|| anyhow!("cannot {}: ffmpeg stopped early", self.task))
    }

    fn failure(&self, log: &Log, status: ExitStatus) -> anyhow::Error {
        let complaint = self.require_silence(log).err();
        complaint.unwrap_or_else(|| anyhow!("cannot {}: ffmpeg ended with {status}", self.task))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

impl Log {
    fn read(stderr: impl Read) -> Self {
        let mut log = Self::default();
        for line in BufReader::new(stderr).split(b'\n').map_while(Result::ok) {
            let line = String::from_utf8_lossy(&line);
            let complaint = ["[error]", "[fatal]"].iter().find_map(|level| line.split_once(level));
            if let Some(frames) = line.strip_prefix("frame=") {
                log.frames = frames.trim().parse().ok();
            } else if let Some(complaint) = complaint.map(|(_, text)| text.trim().to_owned())
                && !complaint.is_empty()
                && log.complaints.len() < MAX_COMPLAINTS
                && !log.complaints.contains(&complaint)
            {
                log.complaints.push(complaint);
            }
        }
        log
    }
}

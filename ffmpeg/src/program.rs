//! Finding ffmpeg, and the commands that run it.

use crate::Process;
use anyhow::{Context, Result};
use retake_frames::ZeroCopyPipe;
use retake_io::CancelToken;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The ffmpeg program.
#[derive(Clone, Debug)]
pub struct Ffmpeg {
    /// Where it is.
    pub program: PathBuf,
    /// Ends any wait for it.
    pub cancel: CancelToken,
}

/// Splits options that have no spaces inside them.
pub fn words(options: &str) -> impl Iterator<Item = &str> {
    options.split_whitespace()
}

impl Ffmpeg {
    /// The one that is named, or else the one on the `PATH`.
    pub fn find(named: Option<&Path>, cancel: CancelToken) -> Result<Self> {
        let found = which::which(named.unwrap_or("ffmpeg".as_ref())).ok();
        let program = found.with_context(|| match named {
            Some(path) => format!("there is no ffmpeg program at {}", path.display()),
            None => "ffmpeg was not found; install it on the PATH".to_owned(),
        })?;
        Ok(Self { program, cancel })
    }

    /// A command that says nothing but its errors, each with its level.
    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(words("-hide_banner -loglevel level+error"));
        command.env("AV_LOG_FORCE_NOCOLOR", "1").env_remove("FFREPORT");
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
        // ffmpeg obeys even a signal that its caller ignores, so only we may end it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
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
    pub fn prober(&self) -> Result<Command> {
        let found = which::which(self.program.with_file_name("ffprobe"))
            .or_else(|_| which::which("ffprobe"));
        let program = found.ok().context(
            "reading a video needs ffprobe, which comes with ffmpeg: install it on the PATH",
        )?;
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

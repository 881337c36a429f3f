//! A running ffmpeg, and what it says.

use anyhow::{Context, Result, anyhow, bail};
use retake_frames::{POLL_INTERVAL, widen_pipe};
use retake_io::CancelToken;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, ChildStdout, Command, ExitStatus};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

/// How many of ffmpeg's complaints are kept. The first ones give the cause.
const MAX_COMPLAINTS: usize = 6;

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
    /// Its first few errors.
    pub complaints: Vec<String>,
}

impl Process {
    pub(crate) fn start(command: &mut Command, task: String, cancel: CancelToken) -> Result<Self> {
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

    /// The stdout of a [`Ffmpeg::reader`](crate::Ffmpeg::reader).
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

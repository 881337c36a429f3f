//! The end of a video: waiting for ffmpeg, checking its work and putting the file in place.

use crate::Error;
use anyhow::{Context, Result, ensure};
use retake_ffmpeg::Process;
use retake_frames::{POLL_INTERVAL, WriterThread};
use retake_io::PendingFile;
use std::collections::VecDeque;
use std::mem;
use std::process::Command;
use std::time::Duration;

/// A video that has all of its frames, and that ffmpeg is finishing. Dropping it cancels it.
#[derive(Debug)]
#[must_use = "the video appears only if this is polled to its end"]
pub struct Closing {
    // In the order of clearing up: ffmpeg, then what feeds it, then its files.
    pub(crate) process: Process,
    pub(crate) writer: Option<WriterThread>,
    pending: Option<PendingFile>,
    scratch: Vec<PendingFile>,
    later: VecDeque<Command>,
    task: String,
    report: Report,
    /// Whether the user's own options for ffmpeg may have added or dropped frames.
    pub(crate) may_change_length: bool,
}

/// What became of a video.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// How many frames it has.
    pub frames: u64,
    /// How it differs from what was given, in words for the user.
    pub notes: Vec<String>,
}

impl Closing {
    pub(crate) fn new(process: Process, task: String, pending: PendingFile) -> Self {
        Self {
            process,
            writer: None,
            pending: Some(pending),
            scratch: Vec::new(),
            later: VecDeque::new(),
            task,
            report: Report::default(),
            may_change_length: false,
        }
    }

    /// Adds commands to run after the first, and the files that they need until then.
    pub(crate) fn then(&mut self, commands: Vec<Command>, scratch: Vec<PendingFile>) {
        self.later = commands.into();
        self.scratch = scratch;
    }

    /// Says what the video should turn out to be.
    pub(crate) fn expect(&mut self, report: Report) {
        self.report = report;
    }

    /// Looks, without waiting, whether the video has appeared.
    pub fn poll(&mut self) -> Result<Option<Report>, Error> {
        self.advance(Duration::ZERO).map_err(Error)
    }

    /// Waits until the video has appeared.
    pub fn wait(mut self) -> Result<Report, Error> {
        loop {
            if let Some(report) = self.advance(POLL_INTERVAL).map_err(Error)? {
                return Ok(report);
            }
        }
    }

    fn advance(&mut self, patience: Duration) -> Result<Option<Report>> {
        // Any failure from here on drops the file, so asking again cannot publish it.
        let pending = self.pending.take().context("the video has already been finished")?;
        if let Some(log) = self.process.poll(patience)? {
            self.process.require_silence(&log)?;
            let Some(mut next) = self.later.pop_front() else {
                self.check_length(log.frames)?;
                pending.publish()?;
                self.scratch.clear();
                return Ok(Some(mem::take(&mut self.report)));
            };
            self.process = self.process.start_next(&mut next)?;
        }
        self.pending = Some(pending);
        Ok(None)
    }

    /// Some versions of ffmpeg do not count the frames that they only copy.
    fn check_length(&mut self, written: Option<u64>) -> Result<()> {
        let given = self.report.frames;
        if let Some(written) = written.filter(|&written| written != given) {
            let difference =
                format!("ffmpeg made {written} frames of the {given} that it was given");
            ensure!(self.may_change_length, "cannot {}: {difference}", self.task);
            self.report.frames = written;
            self.report.notes.push(difference);
        }
        Ok(())
    }
}

//! The runs of `--repeat` before the last. Their times wait in files, however long the take.

use crate::job::Job;
use crate::schedule::Instants;
use anyhow::{Context, Result};
use retake_format::Frame;
use retake_host::{GameArgs, ProfileRow, ReplayOptions, Verdict, Viewer, replay};
use retake_wire::{Codec, Yardstick, read_message, write_message};
use std::fs::File;
use std::io::{BufReader, BufWriter, Seek, Write};
use std::ops::Range;

/// One row in one run.
#[derive(Clone, Copy)]
pub struct Timing {
    frame: Frame,
    percent: f32,
    pub cpu_ms: f32,
    pub gpu_ms: f32,
    pub yardstick: Yardstick,
}

#[derive(Default)]
pub struct EarlierRuns(Vec<BufReader<File>>);

struct Timer<'a> {
    file: BufWriter<File>,
    instants: Instants,
    span: Range<Frame>,
    advance: &'a dyn Fn() -> Result<()>,
}

impl EarlierRuns {
    pub fn add(&mut self, job: &Job, advance: &dyn Fn() -> Result<()>) -> Result<Verdict> {
        let (span, instants) = (job.schedule.span(), job.schedule.instants());
        let game = GameArgs { quiet: true, ..job.game.clone() };
        let options = ReplayOptions {
            from: span.start,
            to: Some(span.end.max(job.schedule.end_of_drawing())),
            draws: true,
            profile: true,
            extract_sounds: None,
            ..job.replay.clone()
        };
        let file = tempfile::tempfile().context("cannot make a temporary file for --repeat")?;
        let mut timer = Timer { file: BufWriter::new(file), instants, span, advance };
        let verdict = replay(job.take, &game, &options, &mut timer)?;
        let mut file = timer.file.into_inner()?;
        file.rewind()?;
        self.0.push(BufReader::new(file));
        Ok(verdict)
    }

    /// The next row in each of the runs, and then in the last.
    pub fn beside(&mut self, last: Timing) -> Result<Vec<Timing>> {
        let drawn = |it: &Timing| (it.frame, it.percent.to_bits());
        let next = |run: &mut BufReader<File>| {
            let earlier = read_message::<Timing>(run, &mut Vec::new())?;
            earlier.filter(|it| drawn(it) == drawn(&last)).with_context(|| {
                format!(
                    "at frame {} the runs drew different pictures, so their times cannot be compared: \
                     leave out --repeat",
                    last.frame
                )
            })
        };
        self.0.iter_mut().map(next).chain([Ok(last)]).collect()
    }
}

impl Timing {
    pub fn of(frame: Frame, row: &ProfileRow) -> Self {
        let &ProfileRow { percent, cpu_ms, gpu_ms, yardstick, .. } = row;
        Self { frame, percent, cpu_ms, gpu_ms, yardstick }
    }
}

impl Codec for Timing {
    fn put(&self, out: &mut Vec<u8>) {
        self.frame.put(out);
        f32::put_many(&[self.percent, self.cpu_ms, self.gpu_ms], out);
        self.yardstick.put(out);
    }

    fn get(bytes: &mut &[u8]) -> Option<Self> {
        let frame = Frame::get(bytes)?;
        let [percent, cpu_ms, gpu_ms] = f32::get_many(3, bytes)?.try_into().ok()?;
        Some(Self { frame, percent, cpu_ms, gpu_ms, yardstick: Yardstick::get(bytes)? })
    }
}

impl Viewer for Timer<'_> {
    fn plan(&mut self, frame: Frame, blends: &mut Vec<f32>) {
        self.instants.plan(frame, blends);
    }

    fn profile(&mut self, frame: Frame, row: &ProfileRow) -> Result<()> {
        let mut bytes = Vec::new();
        if self.span.contains(&frame) {
            write_message(&Timing::of(frame, row), &mut bytes);
        }
        self.file.write_all(&bytes).context("cannot write a temporary file for --repeat")
    }

    fn end_frame(&mut self, frame: Frame) -> Result<()> {
        if self.span.contains(&frame) { (self.advance)() } else { Ok(()) }
    }
}

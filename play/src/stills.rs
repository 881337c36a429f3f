//! `--at` and `-o shot.png`: a PNG of each of some moments, from one replay.

use crate::excerpts::Excerpt;
use crate::job::Job;
use crate::job_args::JobArgs;
use crate::outputs::{Destination, Format, PngFile, Pngs};
use crate::range_args::RangeArgs;
use crate::schedule::Schedule;
use anyhow::{Result, ensure};
use retake_host::Verdict;
use retake_shell::{
    Outcome, Output, Progress, ProgressBar, ScratchFolder, TakeFile, interrupt, is_standard_stream,
};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

/// Whether a command line asks for stills rather than a run of frames.
pub fn are_asked_for(range: &RangeArgs, output: Option<&Path>) -> bool {
    range.names_stills() || output.is_some_and(is_png_file)
}

pub fn run(take: &Path, range: &RangeArgs, args: &JobArgs, output: &Path) -> Result<Outcome> {
    let is_one_file = is_png_file(output) || is_standard_stream(output);
    ensure!(
        is_one_file || output.extension().is_none() || Format::of(output).ok() == Some(Format::Png),
        "--at writes PNGs: use -o stills/, or -o shot.png for one"
    );
    let take = TakeFile::open(take)?;
    let stills = range.stills(&take, args.schedule(&take)?)?;
    ensure!(
        !is_one_file || stills.len() == 1,
        "{} stills need a folder: use -o stills/",
        stills.len()
    );
    let job = args.resolve_parts(&take, stills[0].clone(), &stills)?;
    let verdict = if is_one_file {
        let (mut output, scratch) = (Output::binary(output)?, ScratchFolder::new()?);
        let file = scratch.path().join("still.png");
        let verdict = shoot(&job, stills, |_| file.clone())?;
        if verdict.is_usable() {
            io::copy(&mut File::open(file)?, &mut output)?;
            output.finish()?;
        }
        verdict
    } else {
        let folder = Pngs::create(output)?;
        let verdict = shoot(&job, stills, |number| folder.pending_file(number))?;
        if verdict.is_usable() {
            folder.publish()?;
        }
        verdict
    };
    Ok(verdict.report())
}

/// `file` says where the output frame of a number goes.
fn shoot(job: &Job, stills: Vec<Schedule>, file: impl Fn(u64) -> PathBuf) -> Result<Verdict> {
    interrupt::catch();
    let progress = ProgressBar::new("replaying");
    progress.start(stills.last().map(|last| last.span().end.0 - job.schedule.span().start.0));
    let excerpt = |schedule: Schedule| {
        let path = file(schedule.frames.start);
        let destination = Destination::custom(|header| Ok(PngFile { path, size: header.size }));
        Excerpt { schedule, pictures: job.pictures, sound: None, destination }
    };
    job.run_excerpts(stills.into_iter().map(excerpt).collect(), &|| {
        progress.advance(1);
        Ok(())
    })
}

fn is_png_file(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("png"))
        && Format::of(path).ok() != Some(Format::Png)
}

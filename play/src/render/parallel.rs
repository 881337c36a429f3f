//! Rendering ranges side by side, each with its own game and encoder, and joining them.

use crate::job::{Job, Outputs};
use crate::output_viewer::SharedSize;
use crate::outputs::Destination;
use crate::schedule::Schedule;
use anyhow::{Context, Result, ensure};
use retake_host::Verdict;
use retake_movie::video_error;
use retake_mux::cli::{check_sound_files, mux};
use retake_mux::{Options, Preset};
use retake_shell::{Progress, ProgressBar, ScratchFolder, follow_links, note};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

/// The error of a part that stopped because another had failed.
#[derive(Debug, thiserror::Error)]
#[error("another job has failed")]
struct Abandoned;

/// What the parts of one render share.
struct Workers<'a> {
    options: Options,
    size: SharedSize,
    progress: &'a dyn Progress,
    /// Parts from this one on are no longer needed.
    abandoned_from: AtomicUsize,
}

pub fn render(
    job: &Job,
    jobs: u64,
    output: &Path,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Verdict> {
    let preset = options.check(output).map_err(video_error)?;
    check_sound_files(options)?;
    // A palette and a user's filters have to see the whole, so those parts are encoded twice.
    let copies = preset != Preset::Gif && options.ffmpeg_args.is_empty();
    let (mut for_parts, mut for_join) = (Options::default(), options.clone());
    for_parts.ffmpeg.clone_from(&options.ffmpeg);
    for_parts.cancel = options.cancel.clone();
    for_parts.preset = Some(if copies { preset } else { Preset::Lossless });
    for_join.preset = (!copies).then_some(preset);
    // Both hold sound exactly. MOV has exact times too, but not every codec.
    let is_mov = copies && !matches!(preset, Preset::Lossless | Preset::Webm);
    let extension = if is_mov { "mov" } else { "mkv" };

    let beside = follow_links(output)?.with_file_name("");
    let folder = ScratchFolder::new_in(&beside)
        .with_context(|| format!("cannot write {}", output.display()))?;
    let parts = split(job, jobs);
    let files: Vec<_> = (1..=parts.len())
        .map(|part| folder.path().join(format!("part-{part}.{extension}")))
        .collect();
    let abandoned_from = AtomicUsize::new(usize::MAX);
    let workers =
        Workers { options: for_parts, size: SharedSize::default(), progress, abandoned_from };
    let verdict = workers.render(&parts, &files)?;
    if verdict.is_usable() {
        mux(&files, None, output, &for_join, Arc::new(ProgressBar::new("mux")))?
            .notes
            .iter()
            .for_each(note);
    }
    Ok(verdict)
}

fn split<'a>(job: &Job<'a>, jobs: u64) -> Vec<Job<'a>> {
    let part = |schedule: Schedule| {
        let [whole, own] = [&job.schedule.frames, &schedule.frames].map(Clone::clone);
        let mut part = Job { schedule, ..job.clone() };
        // One game's chatter is enough.
        part.game.quiet |= own.start != whole.start;
        if let Some(sound) = &mut part.sound {
            sound.options.tail &= own.end == whole.end;
        }
        part
    };
    job.schedule.split(jobs).into_iter().map(part).collect()
}

impl Workers<'_> {
    /// The verdict of the first part that has something against it, or else of the last.
    fn render(mut self, parts: &[Job], files: &[PathBuf]) -> Result<Verdict> {
        let mut verdicts = self.side_by_side(parts, files)?;
        let has_failed = |verdict: &Verdict| !verdict.is_usable();
        if verdicts.last().is_some_and(|last| has_failed(last) && last.desync.is_some()) {
            // Copies of a game may meet in a file outside their homes, as Chocolate Doom's do.
            note("a job has desynced, so it runs again with no other copy of the game beside it");
            verdicts.pop();
            if verdicts.is_empty() {
                self.size = SharedSize::default();
            }
            *self.abandoned_from.get_mut() = usize::MAX;
            while verdicts.len() < parts.len() && !verdicts.last().is_some_and(has_failed) {
                let index = verdicts.len();
                verdicts.push(self.work(index, &parts[index], &files[index])?);
            }
        }
        let unusable = verdicts.iter().find(|verdict| has_failed(verdict));
        let unfaithful = verdicts.iter().find(|verdict| !verdict.is_faithful());
        unusable.or(unfaithful).or(verdicts.last()).cloned().context("there were no parts")
    }

    /// The parts' verdicts, up to the first that is not usable.
    fn side_by_side(&self, parts: &[Job], files: &[PathBuf]) -> Result<Vec<Verdict>> {
        let results: Vec<_> = thread::scope(|scope| {
            let start = |index| scope.spawn(move || self.work(index, &parts[index], &files[index]));
            let threads: Vec<_> = (0..parts.len()).map(start).collect();
            let join = |it: thread::ScopedJoinHandle<_>| {
                it.join().unwrap_or_else(|it| panic::resume_unwind(it))
            };
            threads.into_iter().map(join).collect()
        });
        let is_own =
            |result: &Result<Verdict>| !result.as_ref().is_err_and(|it| it.is::<Abandoned>());
        let mut verdicts: Vec<_> = results.into_iter().filter(is_own).collect::<Result<_>>()?;
        let usable = verdicts.iter().take_while(|verdict| verdict.is_usable()).count();
        verdicts.truncate(usable + 1);
        Ok(verdicts)
    }

    fn work(&self, index: usize, part: &Job, file: &Path) -> Result<Verdict> {
        let (path, options) = (file.to_owned(), self.options.clone());
        let frames = Some(Destination::Video { path, options, is_quiet: index > 0 });
        let size = SharedSize { decides: index == 0, ..self.size.clone() };
        let result = part.run(Outputs { frames, size, profile: None }, &|| {
            self.progress.advance(1);
            ensure!(index < self.abandoned_from.load(Ordering::Relaxed), Abandoned);
            Ok(())
        });
        let abandoned_from = match &result {
            Ok(verdict) if verdict.is_usable() => usize::MAX,
            // An earlier part may yet find an earlier desync, which is the one to report.
            Ok(_) => index,
            Err(error) if error.is::<Abandoned>() => usize::MAX,
            Err(_) => 0,
        };
        self.abandoned_from.fetch_min(abandoned_from, Ordering::Relaxed);
        if index == 0 {
            // Nobody must be left waiting for a size.
            self.size.settle(None);
        }
        result
    }
}

//! `retake render`: play, mix and mux as one program, with no pipe between them.

mod parallel;

use crate::extras::ExtraArgs;
use crate::job::{Job, Outputs};
use crate::job_args::JobArgs;
use crate::movie_args::MovieArgs;
use crate::outputs::{Destination, Format, is_frame_stream};
use crate::range_args::RangeArgs;
use crate::sound::Sources;
use crate::stills;
use anyhow::{Result, ensure};
use retake_movie::video_error;
use retake_mux::Preset;
use retake_shell::{Outcome, Progress, ProgressBar, TakeFile, check_outputs, interrupt};
use std::path::PathBuf;

const REMIX_OPTIONS: &str = "--mute, --gain, --lufs, --assets and --tail";

const EXAMPLE: &str = "\
T is a frame (120), a time (2.5s, 1:30) or the name of a marker.

Examples:
  retake render run.take -o run.mp4 -- ./game
  retake render run.take --size 3840x2160 --blur 8 --mute music --jobs 4 -o shot.mov -- ./game
  retake render run.take --size 1080x1920 --crop --focus 0.3,0.5 -o vertical.mp4 -- ./game
  retake render run.take -o - -- ./game | ffplay -";

/// Replay a take into a video, with its sound
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE, mut_arg("stems", |stems| stems.conflicts_with("tweaks")))]
pub struct Args {
    /// The take, or - for stdin
    take: PathBuf,
    /// A .mp4, .mov, .mkv, .webm or .gif file; a .nut file or - for raw frames; or a .png
    /// file or a folder for stills
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Run N copies of the game at once, each for one part of the video
    #[arg(short, long, value_name = "N", default_value = "1")]
    #[arg(conflicts_with_all = ["profile", "extract_sounds"])]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=256))]
    jobs: u64,
    #[command(flatten)]
    extras: ExtraArgs,
    #[command(flatten)]
    movie: MovieArgs,
    #[command(flatten)]
    range: RangeArgs,
    #[command(flatten)]
    job: JobArgs,
}

pub fn run(args: Args) -> Result<Outcome> {
    let Args { output, .. } = &args;
    args.check_outputs(&[])?;
    if stills::are_asked_for(&args.range, Some(output)) {
        ensure!(
            !args.extras.are_asked_for() && args.movie.sound.stems.is_none(),
            "--profile, --extract-sounds and --stems cannot go with a still: use --from and --to"
        );
        return stills::run(&args.take, &args.range, &args.job, output);
    }
    let options = args.movie.options();
    ensure!(
        options.audio.is_none() || !args.movie.sound.remixes(),
        "--audio replaces the sound: give {REMIX_OPTIONS} to `mix` when you make that file"
    );
    let mut preset = None;
    let destination = if is_frame_stream(output) {
        let encodes = options.preset.is_some() || !options.ffmpeg_args.is_empty() || args.jobs > 1;
        ensure!(
            !encodes && args.movie.video.files().next().is_none(),
            "--preset, --audio, --music, --jobs and --ffmpeg-arg need a video as the output"
        );
        Destination::open(output, Format::Nut)?
    } else {
        preset = Some(options.check(output).map_err(video_error)?);
        Destination::video(output, options.clone())?
    };
    let take = TakeFile::open(&args.take)?;
    ensure!(
        args.movie.sound.stems.is_none() || take.has_sound_events(),
        "{} has no sound events to make stems of",
        take.name()
    );
    args.check_outputs(&retake_mix::cli::stem_paths(take.path(), &args.movie.sound)?)?;
    let mut job = args.job.resolve_range(&take, &args.range)?;
    ensure!(
        args.jobs == 1 || !job.game.is_debugged(),
        "only one copy of the game can run in a debugger: leave out --jobs"
    );
    let profile = args.extras.open(&mut job)?;
    interrupt::catch();
    if options.audio.is_none() && preset != Some(Preset::Gif) {
        job.sound = args.sound(&job)?;
    }

    let progress = ProgressBar::new("rendering");
    progress.start(Some(job.length() * args.extras.runs()));
    let verdict = if args.jobs > 1 && job.schedule.frames.clone().nth(1).is_some() {
        parallel::render(&job, args.jobs, output, &options, &progress)?
    } else {
        let outputs = Outputs { frames: Some(destination), profile, ..Outputs::default() };
        job.run(outputs, &|| {
            progress.advance(1);
            Ok(())
        })?
    };
    drop(progress);
    if verdict.is_usable() {
        job.monotony.report();
    }
    if args.movie.sound.stems.is_some() && verdict.is_usable() {
        let (range, speed) = (job.schedule.span(), job.schedule.speed);
        retake_mix::cli::write_stems(take.path(), range, speed, &args.movie.sound)?;
    }
    Ok(verdict.report())
}

impl Args {
    /// Fails if an output is also an input, or another output. Only the take can name the stems.
    fn check_outputs(&self, stems: &[PathBuf]) -> Result<()> {
        let outputs = self.extras.profile.iter().chain([&self.output]).chain(stems);
        let inputs = self.job.files().chain(self.movie.video.files().chain([&self.take]).cloned());
        check_outputs(outputs, inputs)
    }

    /// What is to be heard, if anything.
    fn sound(&self, job: &Job) -> Result<Option<Sources>> {
        let sources =
            Sources::of(job, &self.take, &self.movie.sound, self.movie.video.ffmpeg.as_deref())?;
        ensure!(
            !self.movie.sound.remixes() || sources.as_ref().is_none_or(|it| it.events.is_some()),
            "{} has only the game's finished sound, which cannot be remixed: leave out \
             {REMIX_OPTIONS}. `retake edit --lufs` can set the loudness of any sound",
            job.take.name()
        );
        Ok(sources)
    }
}

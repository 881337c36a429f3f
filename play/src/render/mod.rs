//! `retake render`: play, mix and mux as one program, with no pipe between them.

mod parallel;

use crate::extras::ExtraArgs;
use crate::job::{Job, Outputs};
use crate::job_args::JobArgs;
use crate::outputs::{Destination, Format};
use crate::sound::{Sources, stream_rate};
use anyhow::{Result, ensure};
use retake_mix::cli::SoundArgs;
use retake_movie::video_error;
use retake_mux::Preset;
use retake_mux::cli::VideoArgs;
use retake_shell::{
    Outcome, PendingFile, Progress, ProgressBar, TakeFile, check_outputs, interrupt,
    is_standard_stream, note,
};
use std::ffi::OsString;
use std::path::PathBuf;

const REMIX_OPTIONS: &str = "--mute, --gain, --lufs, --assets and --tail";

const EXAMPLE: &str = "\
Example:
  retake render run.take -o run.mp4 -- ./game
  retake render run.take --size 3840x2160 --blur 8 --mute music --jobs 4 -o shot.mov -- ./game
  retake render run.take -o - -- ./game | ffplay -";

/// Replay a take into a video, with its sound
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE, mut_arg("stems", |stems| stems.conflicts_with("tweaks")))]
pub struct Args {
    /// The take, or - for stdin
    take: PathBuf,
    /// A .mp4, .mov, .mkv, .webm or .gif file; or a .nut file or - for the frame stream
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Render so many ranges side by side, and join them
    #[arg(short, long, value_name = "N", default_value = "1")]
    #[arg(conflicts_with_all = ["profile", "extract_sounds"])]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=256))]
    jobs: u64,
    #[command(flatten)]
    extras: ExtraArgs,
    #[command(flatten, next_help_heading = "Sound")]
    sound: SoundArgs,
    #[command(flatten)]
    video: VideoArgs,
    /// One more argument among ffmpeg's output options; may be repeated
    #[arg(long = "ffmpeg-arg", value_name = "ARG", allow_hyphen_values = true)]
    ffmpeg_args: Vec<OsString>,
    #[command(flatten)]
    job: JobArgs,
}

pub fn run(args: Args) -> Result<Outcome> {
    let Args { output, .. } = &args;
    args.check_outputs(&[])?;
    let options = args.video.options(args.ffmpeg_args.clone());
    ensure!(
        options.audio.is_none() || !args.sound.remixes(),
        "--audio replaces the sound: give {REMIX_OPTIONS} to `mix` when you make that file"
    );
    let is_nut = output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("nut"));
    let mut preset = None;
    let destination = if is_standard_stream(output) || is_nut {
        let encodes = options.preset.is_some() || !options.ffmpeg_args.is_empty() || args.jobs > 1;
        ensure!(
            !encodes && args.video.files().next().is_none(),
            "--preset, --audio, --music, --jobs and --ffmpeg-arg need a video as the output"
        );
        Destination::open(output, Format::Nut)?
    } else {
        preset = Some(options.check(output).map_err(video_error)?);
        drop(PendingFile::beside(output)?);
        Destination::Video { path: output.clone(), options: options.clone(), is_quiet: false }
    };
    let take = TakeFile::open(&args.take)?;
    ensure!(
        args.sound.stems.is_none() || take.has_sound_events(),
        "{} has no sound events to make stems of",
        take.name()
    );
    args.check_outputs(&retake_mix::cli::stem_paths(take.path(), &args.sound)?)?;
    let mut job = args.job.resolve(&take)?;
    let profile = args.extras.open(&mut job)?;
    interrupt::catch();
    if options.audio.is_none() && preset != Some(Preset::Gif) {
        job.sound = args.sound(&job)?;
    }

    let progress = ProgressBar::new("rendering");
    progress.start(Some(job.length()));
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
    if args.sound.stems.is_some() && verdict.is_usable() {
        let (range, speed) = (job.schedule.span(), args.job.speed());
        retake_mix::cli::write_stems(take.path(), range, speed, &args.sound)?;
    }
    Ok(verdict.report())
}

impl Args {
    /// Fails if an output is also an input, or another output. Only the take can name the stems.
    fn check_outputs(&self, stems: &[PathBuf]) -> Result<()> {
        let outputs = self.extras.profile.iter().chain([&self.output]).chain(stems);
        let inputs = self.job.files().chain(self.video.files().chain([&self.take]).cloned());
        check_outputs(outputs, inputs)
    }

    /// What is to be heard, if anything.
    fn sound(&self, job: &Job) -> Result<Option<Sources>> {
        let take = job.take;
        let mixer = take.mixer_rates().iter().copied().max();
        // A hooked game's mixer plays its events, so only one of the two may be heard.
        let is_hooked = take.header().hook.is_some();
        let wants_events = !is_hooked || self.sound.remixes() || mixer.is_none();
        // With other numbers, a game may make sounds that the take does not have.
        let events = wants_events && (take.has_sound_events() || job.replay.tweaks.is_given());
        let own_mixer = mixer.is_some() && !(is_hooked && events);
        ensure!(
            events || !own_mixer || !self.sound.remixes(),
            "{} has only the game's finished sound, and no events to mix anew: leave out \
             {REMIX_OPTIONS}",
            take.name()
        );
        if !events && !own_mixer {
            return Ok(None);
        } else if mixer.is_some() && !own_mixer {
            note("the sound is mixed anew from its events, so it lacks what the game synthesises");
            for what in &take.remarks().unmixed {
                note(format_args!("it leaves out {what}"));
            }
        } else if own_mixer && events && (self.sound.lufs.is_some() || self.sound.stems.is_some()) {
            note("--lufs and --stems cover only the sound events, not what the game mixes itself");
        }

        let mut options = self.sound.options(take.header().rate);
        options.speed = self.job.speed();
        if self.sound.rate.is_none() && own_mixer {
            options.sample_rate = stream_rate(mixer);
        }
        let mut events = events.then(|| self.sound.sounds(&self.take)).transpose()?;
        if let Some(ffmpeg) = &self.video.ffmpeg {
            events = events.map(|sounds| sounds.with_ffmpeg(ffmpeg));
        }
        let mut sources = Sources { options, own_mixer, events };
        if let Some(sounds) = &sources.events {
            let mut measured = sources.options_for(&job.schedule);
            let mut measure = || self.sound.normalise(take.path(), &mut measured, sounds);
            // Where the take was not recorded, only the game has its sounds.
            measure().or_else(|_| job.fetch_sounds().and_then(|()| measure()))?;
            sources.options.gain = measured.gain;
        }
        Ok(Some(sources))
    }
}

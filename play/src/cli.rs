//! The command line of `play`.

use crate::debug_args::DebugArgs;
use crate::extras::ExtraArgs;
use crate::job::Outputs;
use crate::job_args::JobArgs;
use crate::outputs::{Destination, Format};
use crate::range_args::RangeArgs;
use crate::sound::{Sources, note_unheard_events, stream_rate};
use crate::stills;
use anyhow::{Result, ensure};
use retake_format::SampleRate;
use retake_shell::{Outcome, Progress, ProgressBar, TakeFile, check_outputs, interrupt, note};
use std::path::{Path, PathBuf};

const EXAMPLE: &str = "\
For a video, use `retake render`.
T is a frame (120), a time (2.5s, 1:30) or the name of a marker.

Examples:
  play run.take -- ./game | mux -o run.mp4
  play run.take --from boss --to 1:30 --size 3840x2160 --speed 0.25 -o frames/ -- ./game
  play run.take --at 12s,boss,1:05 --size 3840x2160 -o stills/ -- ./game
  play run.take --verify -- ./game
  play run.take --break-at 12s -- gdb --args ./game";

/// Replay a take into raw frames or PNGs, or only check it
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// The take, or - for stdin
    take: PathBuf,
    /// The file or folder to write [default: stdout; nowhere with --profile or --extract-sounds]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// What to write [default: what the output's name suggests, or nut]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// The sound's sample rate [default: the game's if it is 44100, 88200 or 96000, or else 48000]
    #[arg(long, value_name = "HZ")]
    rate: Option<u32>,
    /// Only check the replay: exit 1 if the game crashes or plays differently
    #[arg(long, conflicts_with_all = ["output", "format", "at"])]
    verify: bool,
    #[command(flatten)]
    debug: DebugArgs,
    #[command(flatten)]
    extras: ExtraArgs,
    #[command(flatten)]
    range: RangeArgs,
    #[command(flatten)]
    job: JobArgs,
}

pub fn run(args: Args) -> Result<Outcome> {
    if stills::are_asked_for(&args.range, args.output.as_deref()) {
        return args.stills();
    }
    let frames = args.frames()?;
    let outputs = frames.iter().map(|(path, _)| *path).chain(args.extras.profile.as_deref());
    check_outputs(outputs, args.job.files().chain([args.take.clone()]))?;
    let take = TakeFile::open(&args.take)?;
    let mut job = args.job.resolve_range(&take, &args.range)?;
    args.debug.apply(&mut job)?;
    job.replay.draws = frames.is_none() && args.job.direct_the_game();
    job.replay.is_for_output = !args.verify;
    let format = frames.map(|(_, format)| format);

    // A named pipe is opened before Ctrl-C is caught, since that waits for its reader.
    let open = |(path, format)| Destination::open(path, format);
    let frames = frames.map(open).transpose()?;
    let profile = args.extras.open(&mut job)?;
    job.sound = format.and_then(|format| args.sound(&take, format));
    interrupt::catch();
    let progress = ProgressBar::new("replaying");
    progress.start(Some(job.length() * args.extras.runs()));
    let verdict = job.run(Outputs { frames, profile, ..Outputs::default() }, &|| {
        progress.advance(1);
        Ok(())
    })?;
    drop(progress);
    if verdict.is_usable() {
        job.monotony.report();
    }
    let outcome = verdict.report();
    if args.verify && outcome == Outcome::Done && verdict.checked && verdict.is_faithful() {
        note(format_args!("{} replays as it was recorded", take.name()));
    }
    Ok(outcome)
}

impl Args {
    fn stills(&self) -> Result<Outcome> {
        ensure!(self.format.is_none_or(|it| it == Format::Png), "a still can only be a PNG");
        ensure!(
            !self.extras.are_asked_for() && !self.debug.are_given(),
            "--profile, --extract-sounds, --break-at and --debug cannot go with a still: use --from and --to"
        );
        let output = self.output.as_deref().unwrap_or(Path::new("-"));
        check_outputs([output], self.job.files().chain([self.take.clone()]))?;
        stills::run(&self.take, &self.range, &self.job, output)
    }

    /// Where frames go and in which format, if any are wanted.
    fn frames(&self) -> Result<Option<(&Path, Format)>> {
        let has_other_use =
            self.verify || self.extras.are_asked_for() || self.debug.has_stdout(&self.job.game);
        if has_other_use && self.output.is_none() && self.format.is_none() {
            return Ok(None);
        }
        let path = self.output.as_deref().unwrap_or(Path::new("-"));
        Ok(Some((path, self.format.map_or_else(|| Format::of(path), Ok)?)))
    }

    /// The sound of the game's own mixer, if the format has a place for it.
    fn sound(&self, take: &TakeFile, format: Format) -> Option<Sources> {
        let mixer = take.mixer_rates().iter().copied().max();
        // A hooked game's mixer has already played its events.
        let is_heard = mixer.is_some() && take.header().hook.is_some();
        if take.has_sound_events() && !is_heard {
            note_unheard_events(take.name());
        } else if format == Format::Wav && mixer.is_none() {
            note(format_args!("the game of {} made no sound", take.name()));
        }
        let mut options = retake_mix::Options::new(take.header().rate);
        options.sample_rate = self.rate.map_or(stream_rate(mixer), SampleRate);
        let has_sound = format == Format::Wav || (format == Format::Nut && mixer.is_some());
        has_sound.then_some(Sources { options, own_mixer: true, events: None })
    }
}

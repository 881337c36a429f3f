//! The command line of `retake edit`.

use crate::caption::Typeface;
use crate::games::{Games, NamedGame};
use crate::pictures::Pictures;
use crate::progress::ProgressLines;
use crate::replays::Replays;
use crate::shots::{Planner, Shot};
use crate::sound::Sound;
use crate::{shot_list, timeline};
use anyhow::{Result, ensure};
use retake_cache::Cache;
use retake_ffmpeg::Ffmpeg;
use retake_format::stream::StreamHeader;
use retake_format::{Frame, SampleRate};
use retake_host::GameArgs;
use retake_mix::cli::SoundArgs;
use retake_movie::{Sink, video_error};
use retake_mux::cli::check_sound_files;
use retake_mux::{Options, Preset};
use retake_play::job_args::JobArgs;
use retake_play::movie_args::MovieArgs;
use retake_play::outputs::{Destination, Format, is_frame_stream};
use retake_shell::{
    Outcome, Progress, ProgressBar, check_outputs, interrupt, is_standard_stream, note,
};
use std::path::PathBuf;

const EXAMPLE: &str = "\
A shot list is a CSV file with a row for each shot. Only the column source is required:
  source,from,to,length,speed,fade,text,focus,game
  title.png,,,2s
  run.take,12s,15s,,,0.5s,Six worlds
  run.take,boss,1:05,,0.5,,,\"0.3,0.5\"

Examples:
  retake edit shots.csv --size 1920x1080 --music theme.ogg --lufs -14 -o trailer.mp4 -- ./game
  retake edit shots.csv --size 1080x1920 --crop -o vertical.mp4 -- ./game
  retake edit shots.csv --game 'ice=./game --level 3' -o trailer.mp4 -- ./game";

/// Render a shot list of takes, videos and stills into one video
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE)]
#[command(mut_arg("command", |it| it.required(false).help("The game that replays the takes, unless their row names a --game")))]
#[command(mut_arg("speed", |it| it.help("The speed of shots whose speed cell is empty")))]
#[command(mut_arg("tail", |it| it.hide(true)), mut_arg("stems", |it| it.hide(true)))]
#[command(mut_arg("bits", |it| it.hide(true)))]
pub struct Args {
    /// The shot list, or - for stdin
    #[arg(value_name = "SHOTS")]
    list: PathBuf,
    /// A .mp4, .mov, .mkv, .webm or .gif file, or a .nut file or - for raw frames
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Name another game, for use in the list's column `game`; may be repeated
    #[arg(long = "game", value_name = "NAME=COMMAND")]
    games: Vec<NamedGame>,
    /// A TrueType or OpenType file for the captions [default: DejaVu Sans]
    #[arg(long, value_name = "FILE")]
    font: Option<PathBuf>,
    /// Replay N takes at once
    #[arg(short, long, value_name = "N", default_value = "1")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: u16,
    /// Print progress on stdout as lines of `DONE TOTAL` frames, in place of a bar
    #[arg(long)]
    progress: bool,
    #[command(flatten)]
    movie: MovieArgs,
    #[command(flatten)]
    job: JobArgs,
}

pub fn run(args: Args) -> Result<Outcome> {
    ensure!(
        !args.movie.sound.tail && args.movie.sound.stems.is_none(),
        "--tail and --stems are for one take: use `retake render`"
    );
    ensure!(
        !args.progress || !is_standard_stream(&args.output),
        "--progress and -o - both need stdout: write the video to a file"
    );
    let options = args.movie.options();
    let ffmpeg = Ffmpeg::find(options.ffmpeg.as_deref(), options.cancel.clone())?;
    let typeface = Typeface::new(args.font.as_deref())?;
    let games = Games::new(&args.job.game, &args.games)?;
    let planner = Planner { args: &args.job, games: &games, typeface: &typeface, ffmpeg: &ffmpeg };
    let shots = planner.plan(shot_list::read(&args.list, note)?)?;
    ensure!(
        args.jobs == 1 || !shots.iter().flat_map(|shot| &shot.game).any(GameArgs::is_debugged),
        "only one game can run in a debugger: leave out --jobs"
    );
    check_outputs([&args.output], args.inputs(&shots))?;
    check_sound_files(&options)?;
    let (destination, has_sound) = args.destination(&options)?;

    interrupt::catch();
    let (cache, rate) = (Cache::open()?, args.movie.sound.options(Default::default()).sample_rate);
    let replays = Replays::new(&shots, &cache, &args.job, &args.sound_of_shots(rate), &ffmpeg)?;
    let frames = timeline::length(&shots);
    let progress: Box<dyn Progress> = match args.progress {
        true => Box::new(ProgressLines::default()),
        false => Box::new(ProgressBar::new("editing")),
    };
    progress.start(Some(replays.length() + frames.0));
    let (Some(clips), outcome) = replays.run(args.jobs.into(), &*progress)? else {
        return Ok(Outcome::Negative);
    };

    let scratch = cache.draft()?;
    let sound =
        Sound { shots: &shots, clips: &clips, rate, ffmpeg: &ffmpeg, scratch: scratch.folder() };
    let mut sound = if has_sound { sound.join(&options, args.movie.sound.lufs)? } else { None };
    let pictures = Pictures { shots: &shots, clips: &clips, typeface: &typeface, ffmpeg: &ffmpeg };
    let size = args.job.size.map_or_else(|| pictures.own_size(), Ok)?;
    let mut header = StreamHeader::new(size, shots[0].schedule.fps);
    (header.frames, header.sound) = (Some(frames.0), sound.as_ref().map(|sound| sound.rate));
    let mut output = destination.start(&header, 0, &options.cancel)?;
    pictures.join(size, |frame: Frame, picture| {
        interrupt::check()?;
        match picture {
            Some(picture) => output.picture(picture)?,
            None => output.repeat_picture()?,
        }
        progress.advance(1);
        let Some(sound) = &mut sound else { return Ok(()) };
        output.samples(sound.read_frame(frame, header.rate)?)
    })?;
    // The sound of --audio may outlast the pictures.
    if let Some(sound) = &mut sound {
        sound.read_rest(|samples| output.samples(samples))?;
    }
    output.finish()?;
    Ok(outcome)
}

impl Args {
    fn inputs(&self, shots: &[Shot]) -> Vec<PathBuf> {
        let programs = shots.iter().filter_map(|shot| shot.game.as_ref()?.program().ok());
        let named = self.movie.video.files().chain(&self.font).chain([&self.list]);
        let named = named.chain(shots.iter().map(|shot| &shot.row.source));
        named.cloned().chain(self.job.files()).chain(programs).collect()
    }

    /// The output, and whether it has a place for sound.
    fn destination(&self, options: &Options) -> Result<(Destination, bool)> {
        if is_frame_stream(&self.output) {
            ensure!(
                options.preset.is_none() && options.ffmpeg_args.is_empty(),
                "--preset and --ffmpeg-arg need a video as the output"
            );
            return Ok((Destination::open(&self.output, Format::Nut)?, true));
        }
        let has_sound = options.check(&self.output).map_err(video_error)? != Preset::Gif;
        let mut options = options.clone();
        if has_sound {
            // They are part of the sound that the encoder is given.
            (options.audio, options.music) = (None, None);
        }
        Ok((Destination::video(&self.output, options)?, has_sound))
    }

    /// Shots share one rate, and their loudness is set only for the whole.
    fn sound_of_shots(&self, rate: SampleRate) -> SoundArgs {
        let mut args = self.movie.sound.clone();
        (args.rate, args.lufs) = (Some(rate.0), None);
        args
    }
}

//! The `mix` command.

mod cue_sheet;
mod input;
mod loudness;
mod mastering;
mod outputs;
mod sound_args;

pub use mastering::master;
pub use sound_args::SoundArgs;

use crate::{Options, Slice, Speed};
use anyhow::{Result, ensure};
use input::Input;
use outputs::Outputs;
use retake_format::{Frame, Moment, Rate, Sample};
use retake_shell::{Outcome, Progress, ProgressBar, interrupt, note};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// Mix the sounds of a take, or of a CSV list of sounds (a cue sheet), into a WAV
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// A take, or a cue sheet with the columns `frame` (or `time`) and `file`
    #[arg(value_name = "TAKE|CUES")]
    input: PathBuf,

    /// The WAV to write, or - for stdout
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,

    /// The frames a second that a cue sheet's `frame` counts in [default: 60]
    #[arg(long, value_name = "R")]
    fps: Option<Rate>,

    /// The length, in frames (600) or as a time (10s) [default: the take's, or until a cue sheet's last sound ends]
    #[arg(long, value_name = "N")]
    frames: Option<Moment>,

    /// Start at this frame, time or marker
    #[arg(long, value_name = "T")]
    from: Option<String>,

    /// End before this frame, time or marker
    #[arg(long, value_name = "T")]
    to: Option<String>,

    /// Play faster or slower, such as 2, 0.25 or 1/3. The pitch changes too
    #[arg(long, value_name = "X", default_value = "1")]
    speed: Speed,

    #[command(flatten)]
    sound: SoundArgs,
}

const OTHER_FORMATS: [&str; 9] = ["aac", "aif", "aiff", "flac", "m4a", "mp3", "mp4", "ogg", "opus"];

const EXAMPLE: &str = "\
T is a frame (120), a time (2.5s, 1:30) or the name of a marker.

Examples:
  mix lap.take --mute music --gain engines=-6 -o lap.wav
  mix cues.csv --fps 29.97 --frames 900 --stems stems -o scene.wav";

/// Runs `mix`.
pub fn run(args: Args) -> Result<Outcome> {
    let extension = args.output.extension().unwrap_or_default();
    ensure!(
        !OTHER_FORMATS.iter().any(|other| extension.eq_ignore_ascii_case(other)),
        "mix writes only WAV: for {}, pipe it into `ffmpeg -i -`",
        args.output.display()
    );
    let mut input = Input::open(&args.input, args.fps)?;
    input.notes().into_iter().for_each(note);
    let mut options = args.sound.options(input.rate);
    options.speed = args.speed;
    (options.from, options.to) = input.range([args.from.as_deref(), args.to.as_deref()])?;
    if let Some(length) = args.frames {
        input.end_at(Frame(options.from.0.saturating_add(length.frame(input.rate).0)));
    }
    args.sound.check_buses(&input);
    write(&args.input, &input, options, &args.sound, Some(&args.output)).map(|()| Outcome::Done)
}

/// The files that [`write_stems`] would write.
pub fn stem_paths(take: &Path, args: &SoundArgs) -> Result<Vec<PathBuf>> {
    let Some(folder) = &args.stems else { return Ok(Vec::new()) };
    let input = Input::open(take, None)?;
    let buses = input.heard_buses(&args.options(input.rate));
    Ok(buses.iter().map(|bus| outputs::stem_path(folder, bus)).collect())
}

/// Writes the stems of a range of a take, and no mix.
pub fn write_stems(take: &Path, range: Range<Frame>, speed: Speed, args: &SoundArgs) -> Result<()> {
    let input = Input::open(take, None)?;
    let (from, to) = (range.start, Some(range.end));
    write(take, &input, Options { from, to, speed, ..args.options(input.rate) }, args, None)
}

/// Writes the mix if it has a path, and the stems if they have a folder.
fn write(
    path: &Path,
    input: &Input,
    mut options: Options,
    args: &SoundArgs,
    mix: Option<&Path>,
) -> Result<()> {
    options.check()?;

    let sounds = args.sounds(path)?;
    let sounds = if input.is_take() { sounds } else { sounds.only_beside(path) };
    if args.lufs.is_some() {
        sounds.expect_passes();
    }
    input.load_sounds(&options, &sounds);
    // A dry run finds every fault before a pipe gets its first byte.
    let length =
        input.fade_loops(&mut options, &sounds).and_then(|()| input.length(&options, &sounds));
    let offset = input.note_on_offsets(&options, &sounds);
    sounds.take_notes().into_iter().chain(offset).for_each(note);
    let length = length?;
    ensure!(
        length.0 > 0 || options.from == Frame(0),
        "--from is frame {}, and {} is over by then",
        options.from,
        input.name
    );
    if let Some(target) = args.lufs {
        options.gain = loudness::gain_for(target, input, &options, &sounds)?;
    }
    if args.stems.is_some() {
        options.stems = input.heard_buses(&options);
    }

    let mut inputs = vec![path.to_owned()];
    inputs.extend(input.sounds.iter().flat_map(|used| sounds.files_for(&used.sound)));
    let stems = args.stems.as_deref();
    let outputs = Outputs::create(mix, stems, &inputs, &options, args.bits, length)?;
    let mut count = progress(&options, length);
    outputs.fill(|write| {
        let sink = |slice: &Slice| {
            interrupt::check()?;
            count(slice);
            write(slice)
        };
        input.play(&options, &sounds, sink).map(drop)
    })
}

/// A bar that counts the frames of the take in each slice.
fn progress(options: &Options, length: Sample) -> impl FnMut(&Slice) + use<> {
    let frames_per_sample =
        options.speed.ratio() * options.rate.fps() / f64::from(options.sample_rate.0);
    let frames_in = move |samples: u64| (samples as f64 * frames_per_sample).round() as u64;
    let (bar, mut done) = (ProgressBar::new("mixing"), 0);
    bar.start(Some(frames_in(length.0)));
    move |slice| {
        let before = frames_in(done);
        done += slice.samples().len() as u64 / 2;
        bar.advance(frames_in(done) - before);
    }
}

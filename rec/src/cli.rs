//! The command line.

use crate::continuing::{self, Approach};
use crate::summary;
use anyhow::{Context, Result, ensure};
use retake_format::script::Script;
use retake_format::{Frame, Moment, Rate, Size};
use retake_host::tweaks::TweakArgs;
use retake_host::{Astray, CheckArgs, Continuation, Viewer, has_display, record_after, replay};
use retake_host::{GameArgs, Home, Input, Nobody, RecordOptions, Recorded, ReplayOptions};
use retake_play::Capture;
use retake_shell::{
    Outcome, TakeFile, check_outputs, input_name, interrupt, is_standard_stream, note,
};
use std::cell::RefCell;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

const MAX_SCRIPT_BYTES: u64 = 64 << 20;
const CLOCK_SPREAD_SECONDS: u64 = 1 << 20;

const EXAMPLE: &str = "\
Quit the game or press Ctrl-C to end the take. In an unmodified game, press F12 to mark a
moment. The markers are called mark1, mark2 and so on.

Examples:
  rec -o run.take -- chocolate-doom -iwad freedoom1.wad
  rec -o run.take --script keys.txt --seed 1 -- ./game
  rec -o better.take --continue run.take --at 1:20 -- ./game";

/// Play a game, and record your input as a take
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE)]
#[command(mut_arg("checks", |it| it.requires("old")), mut_arg("trust", |it| it.requires("old")))]
pub struct Args {
    /// The take to write
    #[arg(short, long, value_name = "TAKE")]
    output: PathBuf,

    /// The game's frames a second, such as 60, 29.97 or 30000/1001 [default: 60]
    #[arg(long, value_name = "R")]
    fps: Option<Rate>,

    /// The seed of the game's random numbers [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Read the input from this script, and run with no window at full speed
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,

    /// Run with no window and at full speed, until the game quits or the script ends
    #[arg(long)]
    headless: bool,

    /// Stop after this many frames (600), or this much time (10s)
    #[arg(long, value_name = "N")]
    frames: Option<Moment>,

    /// Give the game a copy of this folder as its home, for saves and settings. The take stores
    /// the copy
    #[arg(long, value_name = "DIR")]
    home: Option<PathBuf>,

    /// Also write raw frames for `mux` to this file or pipe as you play. The game slows down if
    /// they cannot be written fast enough
    #[arg(long, value_name = "PATH")]
    capture: Option<PathBuf>,

    /// The screen size that an unmodified game sees [default: 1280x720]
    #[arg(long, value_name = "WxH")]
    display: Option<Size>,

    /// How often to store a check, by which a replay notices that it differs: in frames (10) or as
    /// a time. 0 stores none [default: 1s]
    #[arg(long, value_name = "T")]
    check_every: Option<Moment>,

    /// Test that the game is deterministic: check every frame, then replay and report any difference
    #[arg(long)]
    twice: bool,

    /// Replay this take, then give you the controls. The new take keeps the old one's --seed, --fps,
    /// --display, --home and --check-every
    #[arg(long = "continue", value_name = "TAKE")]
    #[arg(conflicts_with_all = ["fps", "seed", "home", "display", "check_every"])]
    old: Option<PathBuf>,

    /// The frame, time or marker at which --continue gives you the controls [default: the take's end]
    #[arg(long, value_name = "T", requires = "old")]
    at: Option<String>,

    #[command(flatten)]
    checks: CheckArgs,

    #[command(flatten)]
    tweaks: TweakArgs,

    #[command(flatten)]
    game: GameArgs,
}

/// Runs `rec`.
pub fn run(args: Args) -> Result<Outcome> {
    let files = args.script.iter().chain(&args.old).chain(args.tweaks.files()).cloned();
    let inputs = files.chain(args.game.command.first().map(PathBuf::from));
    check_outputs([&args.output].into_iter().chain(&args.capture), inputs)?;
    ensure!(
        !args.twice || !is_standard_stream(&args.output),
        "--twice reads the take back, so it needs a file"
    );
    let script = args.script.as_deref().map(read_script).transpose()?;
    let old = args.old.as_deref().map(TakeFile::open).transpose()?;
    let at = old.as_ref().map(|old| continuing::moment(old, args.at.as_deref())).transpose()?;
    let options = match &old {
        Some(old) => args.options_after(old, script.as_ref())?,
        None => args.options(script.as_ref())?,
    };
    let input = args.input(script);

    let open = |path| Capture::new(path, options.rate, interrupt::token());
    let mut capture = args.capture.as_deref().map(open).transpose()?;

    interrupt::catch();
    let viewer: &mut dyn Viewer =
        if let Some(capture) = &mut capture { capture } else { &mut Nobody };
    let is_live = matches!(input, Input::Live);
    let approach = RefCell::new(Approach::new(options.rate, at.unwrap_or_default(), is_live));
    let (checks, on_the_way) = (&args.checks, &|frames| approach.borrow_mut().reach(frames));
    let old = old.as_ref().zip(at).map(|(take, at)| Continuation { take, at, checks, on_the_way });
    let recorded = match record_after(old, &args.output, &args.game, &options, input, viewer) {
        Err(error) if error.is::<Astray>() => {
            note(error);
            return Ok(Outcome::Negative);
        }
        recorded => recorded?,
    };
    let outcome = summary::report(&args.output, options.rate, &recorded);
    capture.map(Capture::finish).transpose()?;
    if args.twice && !interrupt::requested() { run_again(&args, &recorded) } else { Ok(outcome) }
}

impl Args {
    fn options(&self, script: Option<&Script>) -> Result<RecordOptions> {
        let rate = self.fps.or(script.and_then(|script| script.rate)).unwrap_or_default();
        let check_every = self.check_every.or(self.twice.then_some(Moment::Frame(Frame(1))));
        let mut options = RecordOptions {
            rate,
            seed: self.seed.or(script.and_then(|script| script.seed)).unwrap_or_else(new_seed),
            check_every: check_every.map(|it| it.frame(rate).0.try_into().unwrap_or(u32::MAX)),
            frames: self.frames.map(|frames| frames.frame(rate)),
            home: self.home.as_deref().map(Home::read).transpose()?.unwrap_or_default(),
            own_home: true,
            draws: self.capture.is_some(),
            tweaks: self.tweaks.clone(),
            ..RecordOptions::default()
        };
        options.rules.display = self.display.unwrap_or(options.rules.display);
        // Many games seed themselves from the clock, and another seed should be another game.
        options.rules.epoch_seconds += options.seed % CLOCK_SPREAD_SECONDS;
        Ok(options)
    }

    fn options_after(&self, old: &TakeFile, script: Option<&Script>) -> Result<RecordOptions> {
        script.map(|script| continuing::require_fit(script, old)).transpose()?;
        Ok(RecordOptions {
            frames: self.frames.map(|frames| frames.frame(old.header().rate)),
            command: None,
            draws: self.capture.is_some(),
            tweaks: self.tweaks.clone(),
            ..RecordOptions::of(old, self.checks.trust)?
        })
    }

    fn input(&self, script: Option<Script>) -> Input<'static> {
        if let Some((path, script)) = self.script.as_deref().zip(script) {
            Input::Script { name: input_name(path), script, until_exit: self.headless }
        } else if self.headless {
            Input::none()
        } else if self.frames.is_some() && !has_display() {
            note("there is no display, so the game runs headless, with no input");
            Input::none()
        } else {
            Input::Live
        }
    }
}

fn read_script(path: &Path) -> Result<Script> {
    let text = retake_shell::read_text(path, MAX_SCRIPT_BYTES)?;
    // Most likely the command before us has failed, and the old take should stay.
    ensure!(!(text.is_empty() && is_standard_stream(path)), "the script on stdin is empty");
    Script::parse(&text).with_context(|| input_name(path))
}

/// Short enough to type again, and exact in any reader of JSON.
fn new_seed() -> u64 {
    RandomState::new().hash_one(()) >> 32
}

fn run_again(args: &Args, recorded: &Recorded) -> Result<Outcome> {
    let take = TakeFile::open(&args.output)?;
    let options = ReplayOptions { checks: args.checks.clone(), ..ReplayOptions::default() };
    let verdict = replay(&take, &args.game, &options, &mut Nobody)?;
    if verdict.is_faithful() && recorded.checked {
        note("the second run agrees with the first");
    }
    let outcome = verdict.report_findings();
    if !verdict.is_faithful() {
        note("the game is not deterministic: run `retake doctor` to look for the cause");
    }
    Ok(outcome)
}

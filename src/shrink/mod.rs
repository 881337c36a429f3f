//! `retake shrink`: from a long take that fails, a short one that fails in the same way.

mod best;
mod inputs;
mod search;
mod trial;

use anyhow::{Context, Result};
use inputs::Inputs;
use retake_host::GameArgs;
use retake_shell::{Cancelled, Outcome, Output, TakeFile, check_outputs, interrupt, note};
use std::io::Write;
use std::path::PathBuf;
use trial::{Failure, Trials};

const EXAMPLE: &str = "\
Examples:
  retake shrink crash.take -o small.take -- ./game
  retake shrink run.take -o small.take --test 'retake info --json \"$1\" | jq -e \".stats.lives >= 0\"' -- ./game";

/// Cut a take that crashes, hangs or fails a test down to a short one that still does
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Args {
    /// The take that fails
    take: PathBuf,

    /// The short take to write
    #[arg(short, long, value_name = "TAKE")]
    output: PathBuf,

    /// For a bug that is not a crash: a shell command that fails if the take in $1 shows the bug.
    /// The short take must make it fail with the same exit code
    #[arg(long, value_name = "COMMAND")]
    test: Option<String>,

    /// Give the game the saves and settings that the take stores, even if someone else recorded it
    #[arg(long)]
    trust: bool,

    #[command(flatten)]
    game: GameArgs,
}

pub fn run(args: Args) -> Result<Outcome> {
    check_outputs([&args.output], [&args.take])?;
    let take = TakeFile::open(&args.take)?;
    take.flaw().into_iter().for_each(note);
    interrupt::catch();
    let mut output = Output::take(&args.output)?;

    let original = Inputs::of(&take)?;
    let mut trials = Trials::new(&take, &args)?;
    let (failure, first) = trials.first(&original)?;
    note(format_args!("{failure}; looking for a shorter take that fails in the same way"));
    let small = match shrink(&mut trials, &failure, first) {
        Err(error) if error.is::<Cancelled>() => {
            output.write_all(trials.best.take())?;
            output.finish()?;
            note(format_args!("{} has the best so far: {}", args.output.display(), trials.best));
            return Err(error);
        }
        small => small?,
    };
    output.write_all(&trials.last_take()?)?;
    output.finish()?;
    note(format_args!("shrank {original} to {small}, in {} runs", trials.best.runs()));
    Ok(Outcome::Done)
}

/// Gives the least input that fails so. The last trial is of that input.
fn shrink(trials: &mut Trials, failure: &Failure, first: Inputs) -> Result<Inputs> {
    let ends_the_run = trials.ends_the_run(failure, &first)?;
    let mut shrink = |hurry| {
        let mut fails = |inputs: &Inputs| trials.fails_as(failure, inputs, hurry);
        let small = search::smallest(first.clone(), ends_the_run, &mut fails)?;
        anyhow::Ok(trials.fails_as(failure, &small, false)?)
    };
    // In a hurry, a slow frame can pass for a hang.
    let small = shrink(true)?.map_or_else(|| shrink(false), |small| Ok(Some(small)))?;
    small.context(
        "the game fails only now and then: use `rec --twice` to see if it is deterministic",
    )
}

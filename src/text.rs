//! `retake dump`, `load` and `script`: takes as text, and back.

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytes;
use retake_format::{TakeError, TakeReader, jsonl, script};
use retake_shell::{Outcome, Output, input_name, interrupt, is_standard_stream, keep_inputs};
use retake_shell::{note, open_input, open_seekable};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

type Reader = TakeReader<BufReader<Box<dyn Read + Send>>>;

/// A take to print.
#[derive(clap::Args)]
pub struct PrintArgs {
    /// The take
    #[arg(default_value = "-")]
    take: PathBuf,

    /// Where to write
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
}

/// Make a take of the JSON Lines that `dump` prints
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  retake dump run.take | grep -v '\"marker\"' | retake load -o clean.take"
)]
pub struct LoadArgs {
    /// The lines
    #[arg(default_value = "-")]
    lines: PathBuf,

    /// The take to write
    #[arg(short, long, value_name = "TAKE")]
    output: PathBuf,
}

pub fn dump(args: PrintArgs) -> Result<Outcome> {
    print(args, |take, out| jsonl::dump(take, out))
}

pub fn script(args: PrintArgs) -> Result<Outcome> {
    print(args, |take, out| script::print(take, out))
}

fn print(
    args: PrintArgs,
    write: fn(&mut Reader, &mut Output) -> Result<(), TakeError>,
) -> Result<Outcome> {
    let (name, input) = (input_name(&args.take), open(&args.take, &args.output)?);
    let mut take = TakeReader::new(BufReader::new(input)).context(name.clone())?;
    let mut out = Output::text(&args.output)?;
    match write(&mut take, &mut out) {
        // As itself, so that a closed pipe is known for one.
        Err(TakeError::Io(error)) => return Err(error.into()),
        written => written.context(name.clone())?,
    }
    interrupt::check()?;
    out.finish()?;
    if take.ending().is_none() {
        note(format_args!("{name} is incomplete: it was cut short after {} frames", take.frames()));
    }
    if take.skipped() > 0 {
        note(format_args!("left out {} events that need a newer Retake", take.skipped()));
    }
    Ok(Outcome::Done)
}

pub fn load(args: LoadArgs) -> Result<Outcome> {
    let lines = BufReader::new(DecodeReaderBytes::new(open(&args.lines, &args.output)?));
    let out = match jsonl::load(lines, Output::binary(&args.output)?) {
        Err(jsonl::LoadError::Io(error)) => return Err(error.into()),
        loaded => loaded.with_context(|| input_name(&args.lines))?,
    };
    interrupt::check()?;
    out.finish()?;
    Ok(Outcome::Done)
}

/// For a file, a pipe is first read to its end. Ctrl-C can then end that wait at once, since there
/// is no draft yet to remove.
fn open(input: &Path, output: &Path) -> Result<Box<dyn Read + Send>> {
    keep_inputs(output, [input])?;
    if is_standard_stream(output) {
        return open_input(input);
    }
    let whole = open_seekable(input)?;
    interrupt::catch();
    Ok(Box::new(whole))
}

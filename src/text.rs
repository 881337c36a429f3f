//! `retake dump`, `load` and `script`: takes as text, and back.

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytes;
use retake_format::{TakeError, TakeReader, jsonl, script};
use retake_shell::{Outcome, Output, check_outputs, flaw, input_name, interrupt, note, open_input};
use std::io::{BufReader, Read};
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

type Reader = TakeReader<BufReader<Box<dyn Read + Send>>>;

/// A take to print.
#[derive(clap::Args)]
pub struct PrintArgs {
    /// The take, or - for stdin
    #[arg(default_value = "-")]
    take: PathBuf,

    /// The file to write, or - for stdout
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
}

/// Make a take from the JSON Lines that `dump` prints
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  retake dump run.take | grep -v '\"marker\"' | retake load -o clean.take"
)]
pub struct LoadArgs {
    /// The JSON Lines, or - for stdin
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
    check_outputs([&args.output], [&args.take])?;
    let name = input_name(&args.take);
    let mut take = TakeReader::new(BufReader::new(open_input(&args.take)?))
        .context(name.clone())?
        .up_to_damage();
    write_until_interrupted(Output::text(&args.output)?, move |mut out| {
        match write(&mut take, &mut out) {
            // As itself, so that a closed pipe is known for one.
            Err(TakeError::Io(error)) => return Err(error.into()),
            written => written.context(name.clone())?,
        }
        out.finish()?;
        if let Some(flaw) = flaw(&take) {
            note(format_args!("{name} {flaw}"));
        }
        if take.skipped() > 0 {
            note(format_args!("left out {} events that need a newer Retake", take.skipped()));
        }
        Ok(())
    })
}

pub fn load(args: LoadArgs) -> Result<Outcome> {
    check_outputs([&args.output], [&args.lines])?;
    let lines = BufReader::new(DecodeReaderBytes::new(open_input(&args.lines)?));
    write_until_interrupted(Output::take(&args.output)?, move |out| match jsonl::load(lines, out) {
        Err(jsonl::LoadError::Io(error)) => Err(error.into()),
        loaded => loaded.with_context(|| input_name(&args.lines))?.finish(),
    })
}

/// `write` may wait on a pipe for good, so another thread holds the pending file and looks out for Ctrl-C.
fn write_until_interrupted(
    mut out: Output,
    write: impl FnOnce(Output) -> Result<()> + Send + 'static,
) -> Result<Outcome> {
    let Some(pending) = out.take_pending() else { return write(out).map(|()| Outcome::Done) };
    interrupt::catch();
    let writing = thread::spawn(|| write(out));
    while !writing.is_finished() && !interrupt::requested() {
        thread::sleep(Duration::from_millis(5));
    }
    interrupt::check()?;
    writing.join().expect("writing does not panic")?;
    pending.publish()?;
    Ok(Outcome::Done)
}

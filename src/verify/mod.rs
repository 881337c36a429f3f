//! `retake verify`: takes as a regression suite.

mod case;
mod evidence;
mod junit;
mod same_game;

use crate::json;
use anyhow::{Context, Result, bail, ensure};
use case::{Case, Status};
use retake_host::{CheckArgs, GameArgs};
use retake_shell::{Outcome, Output, check_outputs, interrupt, is_standard_stream, note};
use std::collections::BTreeMap;
use std::io::Write;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, mpsc};
use std::thread;
use walkdir::WalkDir;

/// Replay takes as regression tests: exit 1 if the game crashes or plays differently
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  retake verify tests/takes --timeout 2:00 -- ./game\n  \
                  retake verify tests/takes --junit takes.xml --evidence failed/ -- ./game",
    mut_arg("timeout", |timeout| timeout.help("Fail a take that runs this long; 0 means never [default: only one that hangs for 30s]")),
)]
pub struct Args {
    /// Takes, and folders to search for them
    #[arg(required = true, value_name = "TAKE")]
    takes: Vec<PathBuf>,

    /// How many takes to replay at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,

    /// Print a JSON array, with an object for each take
    #[arg(long)]
    json: bool,

    /// Also write the results as JUnit XML, which CI services can show
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,

    /// For each take that fails, save a video of the failure and the game's last output in this folder
    #[arg(long, value_name = "DIR")]
    evidence: Option<PathBuf>,

    /// Accept the game's new behaviour: replace each take that differs with a new recording of
    /// its input
    #[arg(long)]
    update: bool,

    #[command(flatten)]
    checks: CheckArgs,

    #[command(flatten)]
    game: GameArgs,
}

pub fn run(args: Args) -> Result<Outcome> {
    let takes = find_takes(&args.takes)?;
    check_outputs(&args.junit, &takes)?;
    let stems =
        args.evidence.as_deref().map(|folder| evidence::stems(folder, &takes)).transpose()?;
    let junit = args.junit.as_deref().map(junit::open).transpose()?;
    let has_stdout = args.junit.as_deref().is_none_or(|path| !is_standard_stream(path));
    ensure!(has_stdout || !args.json, "--json and `--junit -` cannot both have stdout");
    interrupt::catch();
    let mut out = Output::stdout()?;
    let mut cases = Vec::new();
    let verify =
        |place: usize| Case::run(&takes[place], stems.as_ref().map(|it| &it[place]), &args);
    run_in_order(args.jobs, takes.len(), verify, |case| {
        interrupt::check()?;
        if has_stdout && !args.json {
            writeln!(out, "{case}").and_then(|()| out.flush())?;
        }
        cases.push(case);
        Ok(())
    })?;
    interrupt::check()?;
    if args.json {
        json::print(&cases)?;
    }
    junit.map(|output| junit::write(output, &cases)).transpose()?;

    let count = |status| cases.iter().filter(|case| case.status == status).count();
    let [passed, updated, failed, errors] =
        [Status::Pass, Status::Updated, Status::Fail, Status::Error].map(count);
    let updated = if args.update { format!(", {updated} updated") } else { String::new() };
    let summary = format!("{passed} passed{updated}, {failed} failed");
    if errors > 0 {
        bail!("{summary}, {errors} could not be run");
    }
    note(summary);
    Ok(if failed > 0 { Outcome::Negative } else { Outcome::Done })
}

pub fn find_takes(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut takes = Vec::new();
    for path in paths {
        if !path.is_dir() {
            takes.push(path.clone());
            continue;
        }
        let before = takes.len();
        for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
            let is_take =
                |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("take"));
            let leads_nowhere = |path: &Path| !path.exists() && !is_take(path);
            if entry.as_ref().is_err_and(|error| error.path().is_some_and(leads_nowhere)) {
                continue;
            }
            let entry = entry.with_context(|| format!("cannot search {}", path.display()))?;
            // Pending files are hidden, and so are the twins that macOS makes.
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            if is_take(entry.path()) && !is_hidden && entry.file_type().is_file() {
                takes.push(entry.into_path());
            }
        }
        ensure!(takes.len() > before, "there is no .take file under {}", path.display());
    }
    Ok(takes)
}

/// Runs the takes side by side, and reports them in the order given.
fn run_in_order(
    jobs: Option<NonZero<usize>>,
    count: usize,
    verify: impl Fn(usize) -> Case + Sync,
    mut report: impl FnMut(Case) -> Result<()>,
) -> Result<()> {
    let jobs = jobs.or(thread::available_parallelism().ok()).map_or(1, NonZero::get);
    let queue = Mutex::new(0..count);
    let verify = &verify;
    let next = || queue.lock().ok()?.next().filter(|_| !interrupt::requested());
    thread::scope(|scope| {
        let (done, results) = mpsc::channel();
        for done in vec![done; jobs.min(count)] {
            scope.spawn(move || {
                let mut cases = std::iter::from_fn(next);
                cases.try_for_each(|place| done.send((place, verify(place))).ok())
            });
        }
        let (mut waiting, mut reported) = (BTreeMap::new(), 0);
        for (place, case) in results {
            waiting.insert(place, case);
            while let Some(case) = waiting.remove(&reported) {
                report(case)?;
                reported += 1;
            }
        }
        Ok(())
    })
}

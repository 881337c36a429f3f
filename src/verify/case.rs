//! One take of a suite.

use super::{Args, evidence, same_game};
use crate::json::Values;
use anyhow::{Result, bail, ensure};
use retake_format::{Event, Frame, GameIdentity, Name, NamedValue};
use retake_host::{
    GameArgs, Input, Nobody, RecordOptions, ReplayOptions, TimedOut, Verdict, Viewer,
};
use retake_host::{record, replay};
use retake_shell::{PendingFile, TakeFile, interrupt};
use serde::{Serialize, Serializer};
use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Instant;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    Pass,
    Fail,
    Updated,
    /// The take or the game could not be run at all.
    Error,
}

/// The fields of `--json`.
#[derive(Default, Serialize)]
pub struct Case {
    pub take: String,
    ok: bool,
    pub status: Status,
    frames: Frame,
    checked: bool,
    desync_frame: Option<Frame>,
    pub faults: Vec<String>,
    pub notes: Vec<String>,
    pub next_step: Option<String>,
    fixed: bool,
    /// As the replay came to them.
    #[serde(serialize_with = "plain")]
    pub stats: Vec<NamedValue>,
    /// The end of what a game that crashed had printed.
    output: String,
    pub seconds: f64,
    /// The files that `--evidence` has saved.
    pub evidence: Vec<String>,
    /// The end of what the game had printed, however it ended.
    #[serde(skip)]
    pub last_words: String,
    /// Where the replay ended, which a fault ends within a check.
    #[serde(skip)]
    last_frame: Option<Frame>,
}

fn plain<S: Serializer>(stats: &[NamedValue], serializer: S) -> Result<S::Ok, S::Error> {
    Values(stats).serialize(serializer)
}

impl Case {
    /// `evidence` is where to save that of a failure, but for the files' extensions.
    pub fn run(path: &Path, evidence: Option<&PathBuf>, args: &Args) -> Self {
        let start = Instant::now();
        let mut case = Self { take: path.display().to_string(), ..Self::default() };
        if let Err(error) = case.verify(path, args) {
            let is_a_fault = case.status == Status::Fail || error.is::<TimedOut>();
            case.status = if is_a_fault { Status::Fail } else { Status::Error };
            let message = format!("{error:#}");
            case.faults.push(message.trim_start_matches(&format!("{}: ", case.take)).to_owned());
        }
        case.ok = matches!(case.status, Status::Pass | Status::Updated);
        case.seconds = start.elapsed().as_secs_f64();
        if let Some(stem) = evidence.filter(|_| !interrupt::requested())
            && let Err(error) = case.save_evidence(path, stem, args)
        {
            case.notes.push(format!("{error:#}"));
        }
        case
    }

    /// What an earlier run saved goes in any case, since it would mislead.
    fn save_evidence(&mut self, take: &Path, stem: &Path, args: &Args) -> Result<()> {
        let files = evidence::Files::cleared(stem)?;
        if self.status != Status::Fail {
            return Ok(());
        }
        let film = |last| files.film(take, self.desync_frame.unwrap_or(last)..=last, args);
        let filmed = self.last_frame.map(film).transpose();
        if let Ok(Some(output)) = &filmed {
            self.last_words.clone_from(output);
            self.evidence.push(files.clip.display().to_string());
        }
        files.write_text(&self.details(), &self.last_words)?;
        self.evidence.push(files.text.display().to_string());
        filmed.map(drop)
    }

    /// All that there is to say of it, a sentence to a line.
    pub fn details(&self) -> String {
        let lines = self.faults.iter().chain(&self.notes).chain(&self.next_step);
        String::from_iter(lines.map(|line| format!("{line}\n")))
    }

    fn verify(&mut self, path: &Path, args: &Args) -> Result<()> {
        let take = TakeFile::open(path)?;
        self.frames = take.frames();
        if take.is_damaged() {
            // Even if too little is left to replay.
            self.status = Status::Fail;
        }
        let checks = args.checks.clone();
        let options = ReplayOptions { checks, allow_desync: args.update, ..Default::default() };
        let mut seen = Seen::default();
        let verdict = replay(&take, &game(args), &options, &mut seen);
        self.last_frame = seen.last_frame;
        let verdict = verdict?;
        self.take_in(&verdict);
        let is_outdated = !verdict.is_faithful() || verdict.has_new_values;
        if args.update && is_outdated && self.status == Status::Pass {
            self.status = Status::Fail;
            update(take, path, args, &verdict.game, &seen)?;
            self.status = Status::Updated;
        }
        Ok(())
    }

    fn take_in(&mut self, verdict: &Verdict) {
        self.faults = verdict.faults().into_iter().map(str::to_owned).collect();
        self.notes = verdict.notes().into_iter().map(str::to_owned).collect();
        self.status = if self.faults.is_empty() { Status::Pass } else { Status::Fail };
        (self.checked, self.fixed) = (verdict.checked, verdict.is_fixed);
        self.desync_frame = verdict.desync.as_ref().map(|desync| desync.frame);
        self.next_step = verdict.next_step().map(str::to_owned);
        self.last_words.clone_from(&verdict.last_words);
        self.stats.clone_from(&verdict.ending.statistics);
        if verdict.ending.exit.is_failure() {
            self.output.clone_from(&verdict.last_words);
        }
    }
}

/// The game, with a time-out that starts now.
fn game(args: &Args) -> GameArgs {
    let deadline = args.game.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
    GameArgs { quiet: true, deadline, ..args.game.clone() }
}

/// What a replay shows of the game as it is now.
#[derive(Default)]
struct Seen {
    /// The markers that the game makes itself. The others are a person's.
    markers: HashSet<Name>,
    last_frame: Option<Frame>,
}

impl Viewer for Seen {
    fn wants_samples(&self) -> bool {
        false
    }

    fn begin_frame(&mut self, frame: Frame) {
        self.last_frame = Some(frame);
    }

    fn event(&mut self, _: Frame, event: &Event) -> Result<()> {
        if let Event::Marker(marker) = event {
            self.markers.insert(marker.name.clone());
        }
        Ok(())
    }
}

/// Replaces a take with a new recording of its input, unless that would lose any.
fn update(
    take: TakeFile,
    path: &Path,
    args: &Args,
    game_now: &GameIdentity,
    seen: &Seen,
) -> Result<()> {
    if let Some(difference) = same_game::difference(take.header(), game_now) {
        bail!("not updated, since it is of another game: {difference}");
    }
    let is_kept = |event: &Event| match event {
        Event::Marker(marker) => !seen.markers.contains(&marker.name),
        other => other.is_input(),
    };
    let kept = || {
        Ok::<_, anyhow::Error>(
            take.events()?.filter(|it| it.as_ref().map_or(true, |it| is_kept(&it.1))),
        )
    };
    let pending = PendingFile::for_take(path)?;
    let options = RecordOptions::of(&take, args.checks.trust)?;
    let input = Input::Events(Box::new(kept()?));
    let ending = record(pending.path(), &game(args), &options, input, &mut Nobody)?.ending;
    interrupt::check()?;
    let last_input = kept()?.last().transpose()?.map(|last| last.0);
    ensure!(
        !ending.exit.is_failure() && last_input.is_none_or(|last| last < ending.frames),
        "not updated, since input would be lost: the game {} after {} frames",
        ending.exit,
        ending.frames
    );
    // Windows replaces no file that is open.
    drop(take);
    Ok(pending.publish()?)
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let status = match self.status {
            Status::Pass => "ok",
            Status::Fail => "FAIL",
            Status::Updated => "updated",
            Status::Error => "ERROR",
        };
        let remarks =
            [&self.faults[..], &self.notes, self.next_step.as_slice()].concat().join("; ");
        let line = format!("{}{}{remarks}", self.take, if remarks.is_empty() { "" } else { ": " });
        write!(f, "{status:<8}{}", line.replace(char::is_control, " "))
    }
}

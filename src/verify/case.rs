//! One take of a suite.

use super::{Args, same_game};
use crate::json::Values;
use crate::rerecord;
use anyhow::{Result, bail, ensure};
use retake_format::{Event, Frame, GameIdentity, Name, NamedValue};
use retake_host::{GameArgs, Input, Nobody, ReplayOptions, TimedOut, Verdict, Viewer};
use retake_host::{record, replay};
use retake_shell::{PendingFile, TakeFile, interrupt};
use serde::{Serialize, Serializer};
use std::collections::HashSet;
use std::fmt;
use std::path::Path;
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
    take: String,
    ok: bool,
    pub status: Status,
    frames: Frame,
    checked: bool,
    desync_frame: Option<Frame>,
    faults: Vec<String>,
    notes: Vec<String>,
    /// As the replay came to them.
    #[serde(serialize_with = "plain")]
    stats: Vec<NamedValue>,
    /// The end of what a game that crashed had printed.
    output: String,
    seconds: f64,
}

fn plain<S: Serializer>(stats: &[NamedValue], serializer: S) -> Result<S::Ok, S::Error> {
    Values(stats).serialize(serializer)
}

impl Case {
    pub fn run(path: &Path, args: &Args) -> Self {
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
        case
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
        let verdict = replay(&take, &game(args), &options, &mut seen)?;
        self.take_in(&verdict);
        if args.update && !verdict.is_faithful() && self.status == Status::Pass {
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
        self.checked = verdict.checked;
        self.desync_frame = verdict.desync.as_ref().map(|desync| desync.frame);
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
}

impl Viewer for Seen {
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
    let options = rerecord::options(&take, args.checks.trust)?;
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
        let remarks = [&self.faults[..], &self.notes].concat().join("; ");
        let line = format!("{}{}{remarks}", self.take, if remarks.is_empty() { "" } else { ": " });
        write!(f, "{status:<8}{}", line.replace(char::is_control, " "))
    }
}

//! `retake doctor`: whether a game can be recorded and replayed, and if not, why.

mod desktop;
mod program;
mod rehearsal;
mod watch;

use anyhow::Result;
use rehearsal::{Rehearsal, rehearse};
use retake_format::{Exit, Frame, Moment, Size};
use retake_host::{GameArgs, Input, NoticeKind, RecordOptions, Recorded, ReplayOptions};
use retake_host::{Sharpness, record, replay};
use retake_shell::{Outcome, TakeFile, interrupt};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;
use watch::Watch;

/// Long enough for an engine to compile its shaders.
const TIMEOUT: Duration = Duration::from_secs(60);

const CAPTURE: &str = "`rec --capture` makes a smooth video during play, and needs no replay";

/// Run a game for a few seconds, and say whether Retake can record and replay it
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  retake doctor -- chocolate-doom -iwad freedoom1.wad")]
pub struct Args {
    /// How long to run the game: a number of frames (600), or a time (10s)
    #[arg(long, value_name = "N", default_value = "5s")]
    frames: Moment,

    #[command(flatten)]
    game: GameArgs,
}

/// What was found, as lines with a label each.
#[derive(Default)]
struct Findings(Vec<(&'static str, String)>);

impl Findings {
    fn add(&mut self, label: &'static str, text: impl Into<String>) {
        self.0.push((label, text.into()));
    }

    fn fail(&mut self, cause: impl Into<String>, remedy: &str) -> Outcome {
        self.add("cause", cause);
        self.add("remedy", remedy);
        Outcome::Negative
    }
}

pub fn run(args: Args) -> Result<Outcome> {
    let game = GameArgs { quiet: true, timeout: args.game.timeout.or(Some(TIMEOUT)), ..args.game };
    let program = game.program()?;
    let folder = retake_shell::ScratchFolder::new()?;
    let take = folder.path().join("doctor.take");
    let mut options = RecordOptions { seed: 1, draws: true, ..RecordOptions::default() };
    (options.frames, options.check_every) = (Some(args.frames.frame(options.rate)), Some(1));

    interrupt::catch();
    let (mut findings, mut first) = (Findings::default(), Watch::default());
    let recorded = record(&take, &game, &options, Input::none(), &mut first);
    interrupt::check()?;
    let outcome = match (first.integration, recorded) {
        (None, Err(error)) => {
            findings.add("hooked", format!("no: {error:#}"));
            let (cause, remedy) = program::obstacle(&program);
            findings.fail(cause, remedy)
        }
        (_, recorded) => examine(&take, &game, &options, &recorded?, &first, &mut findings)?,
    };
    for (label, text) in findings.0 {
        writeln!(io::stdout(), "{label:<9}{}", text.replace('\n', "\n         "))?;
    }
    Ok(outcome)
}

fn examine(
    take: &Path,
    game: &GameArgs,
    options: &RecordOptions,
    recorded: &Recorded,
    first: &Watch,
    findings: &mut Findings,
) -> Result<Outcome> {
    let is_hooked = recorded.is_hooked;
    let way_in = recorded.way_in.as_ref().map(|way| format!("yes, through {way}"));
    let otherwise = if is_hooked { "in part: it has no window" } else { "no need: it has the SDK" };
    findings.add("hooked", way_in.unwrap_or(otherwise.into()));
    let (frames, exit) = (recorded.ending.frames, recorded.ending.exit);
    findings.add("ran", format!("{frames} frames, and {exit}"));
    findings.add("picture", first.size.map_or("none".into(), |size| size.to_string()));
    findings.add("sound", first.sound());
    first.notice_about(NoticeKind::Other).inspect(|&note| findings.add("note", note));

    if let Some(notice) = first.notice_about(NoticeKind::Graphics) {
        return Ok(findings.fail(notice, "if it has no such option, only the SDK can help"));
    }
    let risks = [NoticeKind::Network, NoticeKind::Threads].into_iter();
    let risks: Vec<_> = risks.filter_map(|kind| first.notice_about(kind)).collect();
    risks.iter().for_each(|&risk| findings.add("warning", risk));
    if exit == Exit::Hung {
        let cause = "the game waits for something that does not come while its clock stands still, \
                     such as a thread, another process or the network";
        return Ok(findings.fail(cause, "turn off what it waits for, or give a longer --timeout"));
    }
    if exit.is_failure() {
        let cause = format!("the game {exit}\n{}", recorded.last_words);
        return Ok(findings.fail(cause.trim_end(), "see whether it runs without Retake"));
    }
    if is_hooked && first.size.is_none() {
        let cause = "the game showed no picture";
        return Ok(findings.fail(cause, "if it is slow to start, give more --frames"));
    }

    if is_hooked && !first.has_light {
        findings.add(
            "warning",
            "every picture was black; if the game is slow to start, give more --frames",
        );
    }

    let mut second = Watch::default();
    let drawn = ReplayOptions { draws: true, ..ReplayOptions::default() };
    let verdict = replay(&TakeFile::open(take)?, game, &drawn, &mut second)?;
    let desync = verdict.faults().first().map(|&fault| fault.to_owned());
    let mut difference = desync.or_else(|| first.difference_from(&second));
    if is_hooked && difference.is_none() {
        match rehearse(game, options)? {
            Rehearsal::Replayed => findings.add("live", "tried, with keys and the mouse"),
            Rehearsal::NotTried(why) => findings.add("live", format!("not tried, as {why}")),
            Rehearsal::Failed(how) => difference = Some(how),
        }
    }
    let Some(difference) = difference else {
        let unchecked = if verdict.checked { "" } else { ", but its takes will be unchecked" };
        if is_hooked {
            findings.add("at 4K", sharpness(&TakeFile::open(take)?, game)?.to_string());
        }
        findings.add("replays", format!("yes{unchecked}"));
        return Ok(Outcome::Done);
    };
    findings.add("replays", format!("no: {difference}"));
    let unknown = "the game reads something that a take does not hold, such as a file outside its \
                   home, the processor's own clock, or the order in which its threads run";
    let cause = if risks.is_empty() { unknown } else { "most likely what the warning says" };
    Ok(findings.fail(cause, CAPTURE))
}

/// What `--size 3840x2160` will do.
fn sharpness(take: &TakeFile, game: &GameArgs) -> Result<Sharpness> {
    let options = ReplayOptions { size: Some(Size::new(3840, 2160)), ..ReplayOptions::default() };
    Sharpness::find(take, game, &options, std::slice::from_ref(&(Frame(0)..take.frames())))
}

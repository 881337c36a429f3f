//! What a user will do: play in a window, and then replay the take somewhere else.

use super::desktop::Desktop;
use super::watch::Watch;
use anyhow::Result;
use retake_format::script::Script;
use retake_host::{GameArgs, Input, Nobody, RecordOptions, ReplayOptions, record, replay};
use retake_shell::{ScratchFolder, TakeFile, interrupt};

/// Input that most games answer to, and that few take for quitting.
const INPUT: &str = "2 mouse 40 40\n4 press right\n10 release right\n12 mouse 100 80\n\
    40 tap space\n80 tap return\n120 press left\n140 release left\n150 tap up\n\
    170 mouse 320 240\n175 click\n200 tap return\n240 tap space";

/// How a rehearsal went.
pub enum Rehearsal {
    Replayed,
    /// There is no X server to play on, and why.
    NotTried(String),
    Failed(String),
}

pub fn rehearse(game: &GameArgs, options: &RecordOptions) -> Result<Rehearsal> {
    let folder = ScratchFolder::new()?;
    let desktop = match Desktop::start(&folder) {
        Ok(desktop) => desktop,
        Err(error) => return Ok(Rehearsal::NotTried(format!("Xvfb did not start: {error}"))),
    };
    let take = folder.path().join("live.take");
    let at_the_desktop = GameArgs { environment: desktop.environment(), ..game.clone() };
    let options = RecordOptions { draws: false, ..options.clone() };
    let input = Input::Rehearsal(Script::parse(INPUT)?);
    let recorded = record(&take, &at_the_desktop, &options, input, &mut Nobody);
    drop(desktop);
    interrupt::check()?;
    let exit = match recorded {
        Ok(recorded) => recorded.ending.exit,
        Err(error) => return Ok(Rehearsal::Failed(format!("in live play, {error:#}"))),
    };
    if exit.is_failure() {
        return Ok(Rehearsal::Failed(format!("in live play, the game {exit}")));
    }

    // Another machine has another language and zone, and an environment of another size.
    let others =
        [("LANG", "tr_TR.UTF-8"), ("TZ", "Asia/Kathmandu"), ("RETAKE_DOCTOR", "elsewhere")];
    let environment = others.map(|(name, value)| (name, value.into())).into();
    let elsewhere = GameArgs { environment, ..game.clone() };
    let options = ReplayOptions { draws: true, ..ReplayOptions::default() };
    let fault = match replay(&TakeFile::open(&take)?, &elsewhere, &options, &mut Watch::default()) {
        Ok(verdict) => verdict.faults().first().map(|&fault| fault.to_owned()),
        Err(error) => Some(format!("{error:#}")),
    };
    interrupt::check()?;
    Ok(fault.map_or(Rehearsal::Replayed, |it| Rehearsal::Failed(format!("after live play, {it}"))))
}

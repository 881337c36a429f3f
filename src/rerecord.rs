//! Recording a take's run again, as `verify --update` and `shrink` do.

use anyhow::Result;
use retake_host::{Home, RecordOptions};
use retake_shell::TakeFile;

/// The options under which a take was recorded.
pub fn options(take: &TakeFile, trust: bool) -> Result<RecordOptions> {
    let header = take.header();
    Ok(RecordOptions {
        rate: header.rate,
        seed: header.seed,
        check_every: Some(header.check_every),
        rules: header.hook.unwrap_or_default(),
        locale: header.locale.clone(),
        frames: Some(take.frames()),
        home: Home::stored_in(take, trust)?,
        // A player's take has none, and must not gain one.
        command: Some(header.game.command.clone()),
        ..RecordOptions::default()
    })
}

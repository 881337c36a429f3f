//! The racer with no window.

use super::library::{Library, describe};
use crate::game::Racer;
use anyhow::{Context, Result};
use retake_export::{Export, Options};
use retake_sdk::{Session, Take};
use retake_shell::{Output, Progress, ProgressBar, interrupt, note};
use std::io::Write;
use std::path::Path;
use std::time::Duration;

/// Runs the race as fast as it can, or as a tool orders.
pub fn race(session: &mut Session, racer: &mut Racer) -> Result<()> {
    racer.quits = true;
    while !interrupt::requested() && session.frame(racer, Duration::from_millis(50))? {
        racer.screen.fault.take().map_or(Ok(()), Err)?;
    }
    Ok(())
}

/// Runs the race, saves it and prints the name of its file.
pub fn race_and_save(session: &mut Session, racer: &mut Racer, library: &Library) -> Result<()> {
    interrupt::catch();
    let path = library.record(session, racer).with_context(|| {
        format!("cannot save in the folder {}; give another as --replays", library.folder.display())
    })?;
    race(session, racer)?;
    session.stop_recording();
    session.wait_until_saved()?;
    note(describe(&Take::open(&path)?)[1..].join(", "));
    let mut stdout = Output::stdout()?;
    writeln!(stdout, "{}", path.display())?;
    stdout.finish()?;
    Ok(interrupt::check()?)
}

pub fn export(
    session: &Session,
    racer: &mut Racer,
    take: &Path,
    video: &Path,
    options: &Options,
) -> Result<()> {
    interrupt::catch();
    let cannot = || format!("cannot export {}", take.display());
    let take = Take::open(take).with_context(cannot)?;
    let mut export =
        Export::start(racer, session.setup(), &take, video, options).with_context(cannot)?;
    let (bar, mut shown) = (ProgressBar::new("export"), 0);
    bar.start(Some(take.frames().0));
    loop {
        let goes_on = export.advance(racer, Duration::from_millis(100));
        // Ctrl-C reaches ffmpeg too, whose end is then no news.
        interrupt::check()?;
        if !goes_on.with_context(cannot)? {
            return Ok(());
        }
        let done = (export.progress() * take.frames().0 as f32) as u64;
        bar.advance(done - shown);
        shown = done;
    }
}

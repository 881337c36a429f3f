//! `rec --continue`: where the old take is left, and showing the way there.

use crate::countdown::Countdown;
use anyhow::{Context, Result, ensure};
use retake_format::script::Script;
use retake_format::{Event, Exit, Frame, Rate, Window};
use retake_host::HandOver;
use retake_shell::{Progress, ProgressBar, TakeFile, note};
use std::time::Duration;

/// A game may take this long to quit once its window is closed.
const FAREWELL: Duration = Duration::from_secs(5);

/// The frame that `--at` names, or else the take's end.
pub fn moment(take: &TakeFile, at: Option<&str>) -> Result<Frame> {
    take.flaw().inspect(|flaw| note(flaw));
    let (name, frames, rate) = (take.name(), take.frames(), take.header().rate);
    if let Some(at) = at {
        let at = take.locate(at, None).context("--at")?;
        ensure!(at <= frames, "--at is frame {at}, and {name} has only {frames}");
        return Ok(at);
    }
    let Some(exit) = take.ending().map(|it| it.exit).filter(|&exit| exit != Exit::Stopped) else {
        return Ok(frames);
    };
    // Its last input would end the game again.
    let mut at = Frame(frames.0.saturating_sub(1));
    for event in take.events()? {
        if let (frame, Event::Window(Window::Close)) = event?
            && frame.0 + rate.frame_at(FAREWELL).0 >= frames.0
        {
            at = at.min(frame);
        }
    }
    note(format_args!(
        "the game {exit} at the end of {name}, so it goes on from frame {at}; if it ends again, give \
         an earlier --at"
    ));
    Ok(at)
}

/// Fails if a script was written for another run.
pub fn require_fit(script: &Script, take: &TakeFile) -> Result<()> {
    let (name, header) = (take.name(), take.header());
    let (rate, seed) = (script.rate.unwrap_or(header.rate), script.seed.unwrap_or(header.seed));
    ensure!(
        (rate, seed) == (header.rate, header.seed),
        "the script is for {rate} fps and seed {seed}, but {name} has {} fps and seed {}",
        header.rate,
        header.seed
    );
    Ok(())
}

/// A progress bar and then, for a player, a countdown.
pub struct Approach {
    rate: Rate,
    at: Frame,
    countdown_from: Frame,
    bar: Option<ProgressBar>,
    /// With the number that it shows.
    countdown: Option<(Countdown, u64)>,
}

impl Approach {
    pub fn new(rate: Rate, at: Frame, is_live: bool) -> Self {
        let countdown_from = if is_live { HandOver::new(at, rate).countdown_from } else { at };
        let bar = (countdown_from > Frame(0)).then(|| ProgressBar::new("catching up"));
        bar.iter().for_each(|bar| bar.start(Some(countdown_from.0)));
        Self { rate, at, countdown_from, bar, countdown: None }
    }

    /// So many frames have run.
    pub fn reach(&mut self, frames: Frame) {
        self.bar.iter().for_each(|bar| bar.advance(1));
        if frames < self.countdown_from {
            return;
        }
        self.bar = None;
        let seconds = self.rate.time_of(Frame(self.at.0 - frames.0)).as_secs_f64().ceil() as u64;
        if seconds == 0 {
            self.countdown.take().inspect(|_| note("go"));
            return;
        }
        let (window, shown) = self.countdown.get_or_insert_with(|| (Countdown::open(), 0));
        if std::mem::replace(shown, seconds) != seconds {
            note(format_args!("your turn in {seconds}"));
            window.show(seconds);
        }
    }
}

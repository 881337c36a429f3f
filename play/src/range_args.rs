//! The options that say which part of a take is wanted.

use crate::schedule::Schedule;
use anyhow::{Context, Result, ensure};
use retake_format::{Frame, Moment};
use retake_shell::TakeFile;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Range")]
pub struct RangeArgs {
    /// Start at this frame, time or marker of the take
    #[arg(long, value_name = "T")]
    from: Option<String>,
    /// End before this frame, time or marker
    #[arg(long, value_name = "T")]
    to: Option<String>,
    /// End after this many of the take's frames (600), or this much time (10s)
    #[arg(long, value_name = "N", conflicts_with = "to")]
    frames: Option<Moment>,
    /// Write a PNG of each of these frames, times or markers, into a folder or one .png file
    #[arg(long, value_name = "T,T…", value_delimiter = ',')]
    #[arg(conflicts_with_all = ["from", "to", "frames"])]
    at: Vec<String>,
}

impl RangeArgs {
    pub fn names_stills(&self) -> bool {
        !self.at.is_empty()
    }

    /// The range, out of the schedule of a whole take.
    pub fn of(&self, take: &TakeFile, whole: Schedule) -> Result<Schedule> {
        let (rate, frames) = (take.header().rate, take.frames());
        let places = [self.from.as_deref(), self.to.as_deref()];
        let (from, to) = take.markers().range(places, rate, take.name())?;
        let length = self.frames.map(|length| length.frame(rate).0);
        let to = to.or(length.map(|length| Frame(from.0.saturating_add(length))));
        let range = from..to.unwrap_or(frames);
        ensure!(self.from.is_none() || from < frames, past_the_end("--from", from, take));
        let schedule = whole.within(range.clone());
        ensure!(
            !schedule.frames.is_empty() || (self.from.is_none() && to.is_none()),
            "at this --fps and --speed no frame starts from {} to {}: widen the range",
            range.start,
            range.end
        );
        Ok(schedule)
    }

    /// A schedule of one frame for each still, in order of time.
    pub fn stills(&self, take: &TakeFile, whole: Schedule) -> Result<Vec<Schedule>> {
        if self.at.is_empty() {
            let range = self.of(take, whole)?;
            let is_a_moment = self.from.is_some() && self.to.is_none() && self.frames.is_none();
            ensure!(
                is_a_moment || range.length() == 1,
                "a .png file holds one frame: choose it with --at, or use -o frames/ for them all"
            );
            return Ok(vec![range.first(1)]);
        }
        let still = |place: &String| {
            let frame = take.locate(place, None).context("--at")?;
            ensure!(frame < take.frames(), past_the_end(&format!("--at {place}"), frame, take));
            let still = whole.clone().within(frame..Frame::MAX).first(1);
            ensure!(still.length() == 1, "at this --fps and --speed no frame follows {place}");
            Ok(still)
        };
        let mut stills: Vec<_> = self.at.iter().map(still).collect::<Result<_>>()?;
        stills.sort_by_key(|still| still.frames.start);
        stills.dedup_by_key(|still| still.frames.start);
        Ok(stills)
    }
}

fn past_the_end(option: &str, frame: Frame, take: &TakeFile) -> String {
    let length = take.flaw().unwrap_or(format!("{} has only {}", take.name(), take.frames()));
    format!("{option} is frame {frame}, and {length}")
}

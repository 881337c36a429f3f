//! From the rows of a list to shots that are known to be possible.

use crate::caption::Typeface;
use crate::games::Games;
use crate::shot_list::{Framing, ShotRow};
use crate::sources::Source;
use anyhow::{Context, Result, anyhow, bail, ensure};
use retake_ffmpeg::Ffmpeg;
use retake_format::{Frame, Moment, Rate};
use retake_host::GameArgs;
use retake_play::compositor::PictureOptions;
use retake_play::job_args::JobArgs;
use retake_play::schedule::{Schedule, Shutter};
use retake_shell::note;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

const USUAL_STILL: Duration = Duration::from_secs(3);
const LONGEST_STILL: Duration = Duration::from_hours(1);
/// A source with so many frames a second was made for slow motion, and not to be shown at that rate.
const SLOW_MOTION_FPS: f64 = 119.0;
const MAX_FAULTS_SHOWN: usize = 20;

pub struct Shot {
    pub row: ShotRow,
    /// Shared by the shots of one file.
    pub source: Arc<Source>,
    /// The instants of the source, at the output's rate.
    pub schedule: Schedule,
    /// How many frames it fades in for.
    pub fade: u64,
    pub pictures: PictureOptions,
    /// A take's.
    pub game: Option<GameArgs>,
}

/// What rows are checked against.
pub struct Planner<'a> {
    pub args: &'a JobArgs,
    pub games: &'a Games<'a>,
    pub typeface: &'a Typeface,
    pub ffmpeg: &'a Ffmpeg,
}

impl Planner<'_> {
    /// The shots, or one error that has every bad row.
    pub fn plan(&self, rows: Vec<Result<ShotRow>>) -> Result<Vec<Shot>> {
        let mut sources = HashMap::new();
        let mut with_source = |row: ShotRow| Ok((self.open(&row, &mut sources)?, row));
        let rows: Vec<Result<_>> = rows.into_iter().map(|row| with_source(row?)).collect();
        let leader = Source::leader(rows.iter().flatten().map(|(source, _)| &**source));
        let own_rate = leader.and_then(|(_, source)| source.rate());
        let own_rate = own_rate.filter(|rate| rate.fps() < SLOW_MOTION_FPS);
        let fps = self.args.fps.or(own_rate).unwrap_or_default();

        let (mut shots, mut faults) = (Vec::new(), Vec::new());
        let mut follows_a_shot = false;
        for row in rows {
            let before = shots.last().filter(|_| follows_a_shot);
            let shot = row.and_then(|(source, row)| {
                let place = row.place.clone();
                self.shot(row, source, fps, before).context(place)
            });
            follows_a_shot = shot.is_ok();
            match shot {
                Ok(shot) => shots.push(shot),
                Err(fault) => faults.push(format!("{fault:#}")),
            }
        }
        self.ffmpeg.cancel.check()?;
        if faults.len() > MAX_FAULTS_SHOWN {
            let more = faults.drain(MAX_FAULTS_SHOWN..).count();
            faults.push(format!("and {more} more bad rows"));
        }
        if let Some(last) = faults.pop() {
            faults.iter().for_each(note);
            bail!(last);
        }
        Ok(shots)
    }

    fn open(&self, row: &ShotRow, open: &mut HashMap<PathBuf, Arc<Source>>) -> Result<Arc<Source>> {
        let mut find = || {
            let (path, name) = (&row.source, row.source.display());
            let file = path.canonicalize().with_context(|| format!("cannot open {name}"))?;
            if !open.contains_key(&file) {
                open.insert(file.clone(), Arc::new(Source::open(path, self.ffmpeg)?));
            }
            anyhow::Ok(open[&file].clone())
        };
        find().with_context(|| format!("{}, column source", row.place))
    }

    fn shot(
        &self,
        row: ShotRow,
        source: Arc<Source>,
        fps: Rate,
        before: Option<&Shot>,
    ) -> Result<Shot> {
        let mut args = self.args.clone();
        (args.fps, args.speed) = (Some(fps), row.speed.unwrap_or(args.speed));
        let (mut game, mut pictures) = (None, args.pictures());
        let schedule = match &*source {
            Source::Take(take) => {
                game = Some(self.games.pick(&row.game)?);
                let rate = take.header().rate;
                let locate = |place: &str, after| take.locate(place, after);
                let schedule = cut(&row, args.schedule(take)?, (take.frames(), rate), locate)?;
                if let Some(remark) = args.remarks_on(take, &schedule) {
                    note(format_args!("{}: {remark}", row.place));
                }
                schedule
            }
            Source::Video(video) => {
                let whole = Schedule::new(video.rate, video.frames, false);
                let whole = whole.retimed(fps, args.speed, 1, Shutter::FULL)?;
                let locate = |place: &str, _| Ok(place.parse::<Moment>()?.frame(video.rate));
                cut(&row, whole, (video.frames, video.rate), locate)?
            }
            Source::Still(_) => hold(&row, fps)?,
        };

        let fade = fps.frame_at(row.fade).0;
        let seconds = |frames| seconds(Frame(frames), fps);
        ensure!(
            fade <= schedule.length(),
            "the fade is longer than the shot, which lasts {}",
            seconds(schedule.length())
        );
        if let Some(free) = before.map(|before| before.schedule.length() - before.fade) {
            ensure!(
                fade <= free,
                "the fade is too long: the shot before lasts only {}, not counting its own fade",
                seconds(free)
            );
        }
        let missing = self.typeface.letters_missing_from(&row.text)?;
        if !missing.is_empty() {
            let place = &row.place;
            note(format_args!("{place}: the font lacks {missing:?}: give another with --font"));
        }
        pictures.crop = pictures.crop.and_then(|usual| match row.framing {
            Some(Framing::Around(focus)) => Some(focus),
            Some(Framing::Whole) => None,
            None => Some(usual),
        });
        Ok(Shot { row, source, schedule, fade, pictures, game })
    }
}

/// A row's part of a source that has so many frames at a rate. `locate` finds a moment, which is to
/// come after a frame if there is a choice.
fn cut(
    row: &ShotRow,
    whole: Schedule,
    (frames, rate): (Frame, Rate),
    locate: impl Fn(&str, Option<Frame>) -> Result<Frame>,
) -> Result<Schedule> {
    let past_the_end = |what: String| {
        let (name, length) = (row.source.display(), seconds(frames, rate));
        anyhow!("{what} is past the end of {name}, which has {frames} frames ({length})")
    };
    let find = |column: &'static str, place: &Option<String>, after, last: Frame| {
        let Some(place) = place else { return Ok(None) };
        let frame = locate(place, after).context(column)?;
        ensure!(frame <= last, past_the_end(format!("{column} {place}")));
        Ok(Some(frame))
    };
    ensure!(frames > Frame(0), "{} has no frames", row.source.display());
    let from = find("from", &row.from, None, Frame(frames.0 - 1))?.unwrap_or_default();
    let to = find("to", &row.to, Some(from), frames)?.unwrap_or(frames);
    ensure!(from < to, "from must come before to, but they are frames {from} and {to}");

    let schedule = whole.within(from..to);
    let wanted = row.length.map_or(schedule.length(), |length| schedule.fps.frame_at(length).0);
    ensure!(wanted > 0, "the shot is too short to have a frame");
    ensure!(
        wanted <= schedule.length(),
        past_the_end(format!("a length of {}", seconds(Frame(wanted), schedule.fps)))
    );
    Ok(schedule.first(wanted))
}

/// A still's frames.
fn hold(row: &ShotRow, fps: Rate) -> Result<Schedule> {
    ensure!(row.from.is_none() && row.to.is_none(), "a still has no from or to: give it a length");
    let length = row.length.unwrap_or(USUAL_STILL);
    ensure!(!length.is_zero(), "the shot is too short to have a frame");
    ensure!(length <= LONGEST_STILL, "a still's length is over the limit of an hour");
    Ok(Schedule::new(fps, fps.frame_at(length), false))
}

fn seconds(frames: Frame, rate: Rate) -> String {
    format!("{}s", (rate.time_of(frames).as_secs_f64() * 1000.0).round() / 1000.0)
}

//! Cue sheets: a row for each sound, from any engine.

use crate::cue::{Cue, Params};
use crate::sounds::SoundName;
use anyhow::Result;
use retake_format::{Frame, Moment};
use retake_shell::note;
use retake_shell::sheet::{Column, Header, Numbers, Row, Sheet, is_comment, yes_or_no};
use std::ops::RangeInclusive;
use std::time::Duration;

const MAX_CUES: usize = 1_000_000;
const LATEST: Duration = Duration::from_hours(365 * 24);
const DEFAULT_BUS: &str = "main";
const ZERO: Moment = Moment::Frame(Frame(0));
const TITLES: [&str; 12] = [
    "frame", "time", "file", "gain", "pan", "pitch", "loop", "bus", "offset", "length", "fade_in",
    "fade_out",
];

/// A cue, and the line that it is on.
pub(super) type Line = (u64, Cue);

pub(super) fn read(mut sheet: Sheet) -> Result<Vec<Line>> {
    let is_header =
        |header: &Header| header.has("file") && (header.has("frame") || header.has("time"));
    let header = sheet
        .header("the columns frame (or time) and file, and it is not a take either", is_header)?;
    let columns = Columns::of(&header, &sheet)?;
    let (mut lines, mut warning) = (Vec::new(), None);
    while let Some(row) = sheet.next_row()? {
        if columns.is_comment(row) {
            continue;
        }
        if lines.len() == MAX_CUES {
            return Err(row.error(format_args!("this is over the limit of {MAX_CUES} cues")));
        }
        lines.push((row.line(), columns.cue(row)?));
        warning = warning.or_else(|| columns.frames_among_seconds(row));
    }
    if let Some(warning) = warning {
        note(format_args!("{}, {warning}", sheet.name()));
    }
    Ok(lines)
}

struct Columns {
    /// In the order of [`TITLES`].
    known: [Option<Column>; TITLES.len()],
    numbers: Numbers,
}

impl Columns {
    fn of(header: &Header, sheet: &Sheet) -> Result<Self> {
        let known = header.columns(TITLES)?;
        for title in header.titles_besides(&known) {
            let (name, known) = (sheet.name(), TITLES.join(", "));
            note(format_args!("{name}: the column {title:?} is ignored; mix reads {known}"));
        }
        Ok(Self { known, numbers: sheet.numbers() })
    }

    /// A file's name may start with `#` too, but then the row has a frame or a time.
    fn is_comment(&self, row: Row) -> bool {
        let [frame, time, ..] = self.known;
        let has_digit = |column| row.text(column).starts_with(|c: char| c.is_ascii_digit());
        is_comment(row.text(Column(0))) && !has_digit(frame) && !has_digit(time)
    }

    fn cue(&self, row: Row) -> Result<Cue> {
        let [frame, time, file, gain, pan, pitch, plays, bus, offset, length, fade_in, fade_out] =
            self.known;
        let at = match self.moment(row, frame)? {
            Some(at) => at,
            None => self.time(row, time)?.ok_or_else(|| row.error("there is no frame or time"))?,
        };
        if matches!(at, Moment::Time(time) if time > LATEST) {
            return Err(row.error("this is over the limit of a year from the start"));
        }
        if row.text(file).is_empty() {
            return Err(row.error("there is no file"));
        }
        let params = Params {
            gain: within(row, gain, 0.0..=Params::MAX_GAIN, "a linear gain")?.unwrap_or(1.0),
            pan: within(row, pan, -1.0..=1.0, "a pan")?.unwrap_or(0.0),
            pitch: within(row, pitch, 0.01..=Params::MAX_PITCH, "a ratio")?.unwrap_or(1.0),
        };
        let plays = self.plays(row, plays)?;
        // A sheet from Windows has its separators.
        let path = row.text(file).replace('\\', "/").into();
        Ok(Cue {
            at,
            sound: SoundName { path, hash: None, repeats: plays != 1 },
            bus: Some(row.text(bus)).filter(|bus| !bus.is_empty()).unwrap_or(DEFAULT_BUS).into(),
            voice: None,
            params,
            plays,
            offset: self.moment(row, offset)?.unwrap_or(ZERO),
            length: self.moment(row, length)?,
            fade_in: self.moment(row, fade_in)?.unwrap_or(ZERO),
            fade_out: self.moment(row, fade_out)?,
        })
    }

    /// A bare number is seconds under `time` and frames elsewhere, which is easy to miss.
    fn frames_among_seconds(&self, row: Row) -> Option<String> {
        let [_, time, .., offset, length, fade_in, fade_out] = self.known;
        time?;
        let titles = &TITLES[TITLES.len() - 4..];
        titles.iter().zip([offset, length, fade_in, fade_out]).find_map(|(title, column)| {
            let number = self.numbers.whole(row.text(column)).filter(|&number| number > 0)?;
            Some(format!(
                "line {}: {title} {number} counts frames, unlike time; for seconds, write {number}s",
                row.line()
            ))
        })
    }

    /// A spreadsheet may save frame 1200 as `1200.0` or `1 200`.
    fn moment(&self, row: Row, column: Option<Column>) -> Result<Option<Moment>> {
        match self.numbers.whole(row.text(column)) {
            Some(frame) => Ok(Some(Moment::Frame(Frame(frame.into())))),
            None => row.parse(column),
        }
    }

    /// Under `time`, a bare number is seconds.
    fn time(&self, row: Row, column: Option<Column>) -> Result<Option<Moment>> {
        if row.text(column).contains(['s', 'S', ':']) {
            return row.parse(column);
        }
        let seconds = row.number(column)?.map(Duration::try_from_secs_f64).transpose();
        let negative =
            |_| row.error(format_args!("{} is not a time of 0 seconds or more", row.text(column)));
        Ok(seconds.map_err(negative)?.map(Moment::Time))
    }

    fn plays(&self, row: Row, column: Option<Column>) -> Result<u32> {
        let text = row.text(column);
        let endless = if text.is_empty() { Some(false) } else { yes_or_no(text) };
        endless.map(|endless| u32::from(!endless)).or(self.numbers.whole(text)).ok_or_else(|| {
            row.error(format_args!("loop is {text:?}: write yes, no, or how many times it plays"))
        })
    }
}

fn within(
    row: Row,
    column: Option<Column>,
    range: RangeInclusive<f32>,
    what: &str,
) -> Result<Option<f32>> {
    match column.zip(row.number(column)?) {
        Some((column, number)) if !range.contains(&(number as f32)) => {
            let (low, high) = range.into_inner();
            Err(row.error_in(column, format_args!("{number} is not {what} from {low} to {high}")))
        }
        found => Ok(found.map(|(_, number)| number as f32)),
    }
}

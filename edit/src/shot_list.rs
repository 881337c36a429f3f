//! Reading a shot list. What its rows name is not looked at here.

use anyhow::{Result, ensure};
use retake_format::Moment;
use retake_mix::Speed;
use retake_play::compositor::Focus;
use retake_shell::sheet::{Column, Header, Numbers, Row, Sheet, is_comment};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

/// Each shot of a take keeps a file of the cache open, and a process may often have only 1024.
const MAX_SHOTS: usize = 500;
const MAX_CAPTION_LETTERS: usize = 500;
const TITLES: [&str; 9] =
    ["source", "from", "to", "length", "speed", "fade", "text", "focus", "game"];

/// A shot as the list has it.
#[derive(Debug)]
pub struct ShotRow {
    /// The sheet and the line, for messages.
    pub place: String,
    pub source: PathBuf,
    pub from: Option<String>,
    pub to: Option<String>,
    /// How long it is on the screen.
    pub length: Option<Duration>,
    pub speed: Option<Speed>,
    pub fade: Duration,
    pub text: String,
    pub framing: Option<Framing>,
    pub game: String,
}

/// What `--crop` does to a shot.
#[derive(Clone, Copy, Debug)]
pub enum Framing {
    Around(Focus),
    /// Nothing, as for a title whose words must all show.
    Whole,
}

/// A time with its unit. A bare number might be frames or seconds.
struct Time(Duration);

struct Columns<'a> {
    /// In the order of [`TITLES`].
    known: [Option<Column>; TITLES.len()],
    numbers: Numbers,
    folder: &'a Path,
}

/// Each row, or what is wrong with it. `note` hears of columns that are ignored.
pub fn read(path: &Path, note: impl Fn(String)) -> Result<Vec<Result<ShotRow>>> {
    let mut sheet = Sheet::open(path)?;
    let header = sheet.header("the column source", |header| header.has("source"))?;
    let columns = Columns::of(&header, &sheet, path.parent().unwrap_or(path), note)?;
    let mut rows = Vec::new();
    while rows.len() <= MAX_SHOTS {
        match sheet.next_row().transpose() {
            Some(Ok(row)) if columns.is_comment(row) => {}
            Some(row) => rows.push(row.and_then(|row| columns.shot(row))),
            None => break,
        }
    }
    ensure!(!rows.is_empty(), "{} has no shots", sheet.name());
    ensure!(rows.len() <= MAX_SHOTS, "{} is over the limit of {MAX_SHOTS} shots", sheet.name());
    Ok(rows)
}

/// Whether a row with these cells, of a list in this folder, is a comment. A file's name or a caption
/// may start with `#` too, but then the row's source is there.
pub fn is_comment_row(first: &str, source: &str, folder: &Path) -> bool {
    is_comment(first) && !source_path(source, folder).is_file()
}

fn source_path(cell: &str, folder: &Path) -> PathBuf {
    match cell {
        // A file, and not stdin.
        "-" => folder.join("./-"),
        // A sheet from Windows has its separators.
        name => folder.join(name.replace('\\', "/")),
    }
}

impl<'a> Columns<'a> {
    fn of(header: &Header, sheet: &Sheet, folder: &'a Path, note: impl Fn(String)) -> Result<Self> {
        let known = header.columns(TITLES)?;
        for title in header.titles_besides(&known) {
            let (name, known) = (sheet.name(), TITLES.join(", "));
            note(format!("{name}: the column {title:?} is ignored; edit reads {known}"));
        }
        Ok(Self { known, numbers: sheet.numbers(), folder })
    }

    fn is_comment(&self, row: Row) -> bool {
        is_comment_row(row.text(Column(0)), row.text(self.known[0]), self.folder)
    }

    fn shot(&self, row: Row) -> Result<ShotRow> {
        let [source, from, to, length, speed, fade, text, focus, game] = self.known;
        if row.text(source).is_empty() {
            return Err(row.error("there is no source"));
        } else if !row.text(to).is_empty() && !row.text(length).is_empty() {
            return Err(row.error("to and length both say where the shot ends: leave one empty"));
        } else if row.text(text).chars().count() > MAX_CAPTION_LETTERS {
            return Err(row.error(format_args!(
                "the text is over the limit of {MAX_CAPTION_LETTERS} characters"
            )));
        }
        Ok(ShotRow {
            place: row.place(),
            source: source_path(row.text(source), self.folder),
            from: self.moment(row.text(from)),
            to: self.moment(row.text(to)),
            length: row.parse(length)?.map(|Time(time)| time),
            speed: speed_in(row, speed)?,
            fade: row.parse(fade)?.map_or(Duration::ZERO, |Time(time)| time),
            text: row.text(text).to_owned(),
            framing: row.parse(focus)?,
            game: row.text(game).to_owned(),
        })
    }

    /// A spreadsheet may save frame 1200 as `1200.0` or `1 200`.
    fn moment(&self, cell: &str) -> Option<String> {
        let frame = self.numbers.whole(cell).map(|frame| frame.to_string());
        frame.or((!cell.is_empty()).then(|| cell.to_owned()))
    }
}

/// A spreadsheet may save 0.5 as `50%` or `5E-01`.
fn speed_in(row: Row, column: Option<Column>) -> Result<Option<Speed>> {
    row.parse(column).or_else(|error| {
        let scale = if row.text(column).ends_with('%') { 1e4 } else { 1e6 };
        let number = row.percentage(column).ok().flatten();
        let speed = number.and_then(|it| Speed::new((it * scale).round() as u32, 1_000_000));
        speed.map(Some).ok_or(error)
    })
}

impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.parse() {
            Ok(Moment::Time(time)) => Ok(Self(time)),
            _ if text.replace(',', ".").parse() == Ok(0.0) => Ok(Self(Duration::ZERO)),
            _ => Err(format!("{text:?} is not a time with its unit, such as 2s, 0.5s or 250ms")),
        }
    }
}

impl FromStr for Framing {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.eq_ignore_ascii_case("whole") {
            return Ok(Self::Whole);
        }
        text.parse().map(Self::Around).map_err(|error| format!("{error}, nor the word whole"))
    }
}

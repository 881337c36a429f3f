//! Reads a table from CSV, as baked or as edited by hand.

use super::{
    DEFAULT_PIECE_METRES, MAX_NAME_BYTES, MAX_PERCENT, MAX_PIECES, Piece, Status, Table, Track,
    Unit, composed, ensure_one_spelling,
};
use anyhow::{Context, Result, bail, ensure};
use retake_io::sheet::{Column, Header, Row, Sheet};
use std::collections::{BTreeMap, HashMap};
use std::io::Cursor;
use std::path::Path;

/// What a CPU-bound piece is drawn at if the table does not say.
const FULL_SIZE: u8 = 100;

struct Columns {
    track: Column,
    piece: Column,
    percent: Column,
    scenario: Option<Column>,
    status: Option<Column>,
    fallback: Option<Column>,
    piece_length: Option<Column>,
    unit: Option<Column>,
    samples: Option<Column>,
    gpu_ms: Option<Column>,
    cpu_ms: Option<Column>,
    budget_ms: Option<Column>,
}

/// A track, and those of its pieces that have been read, by number.
type Unsorted = (Track, BTreeMap<usize, Piece>);

/// Why a table could not be read. It displays as the file, the line, the cause and the remedy.
#[derive(Debug, thiserror::Error)]
#[error("{:#}", self.cause)]
pub struct Error {
    cause: anyhow::Error,
}

impl Table {
    /// Reads a table from a CSV file, which needs the columns `track`, `piece` and `percent`.
    ///
    /// # Errors
    /// If the file cannot be read, is no table or is past a limit.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Sheet::open(path.as_ref()).and_then(Self::from_sheet).map_err(|cause| Error { cause })
    }

    /// Reads a table from CSV in memory, such as that of `include_bytes!`. Messages call it `name`.
    ///
    /// # Errors
    /// If it is no table or is past a limit.
    pub fn parse(name: &str, csv: impl AsRef<[u8]>) -> Result<Self, Error> {
        let sheet = Sheet::new(name, Cursor::new(csv.as_ref().to_vec()));
        sheet.and_then(Self::from_sheet).map_err(|cause| Error { cause })
    }

    fn from_sheet(mut sheet: Sheet) -> Result<Self> {
        let header = sheet.header("the columns track, piece and percent", |header| {
            ["track", "piece", "percent"].iter().all(|title| header.has(title))
        })?;
        let columns = Columns::find(&header)?;
        // A sheet may have been sorted by any column.
        let mut tracks = Vec::<Unsorted>::new();
        let mut places = HashMap::new();
        let mut rows = 0;
        while let Some(row) = sheet.next_row()? {
            rows += 1;
            if rows > MAX_PIECES {
                return Err(row.error(format_args!("a table has at most {MAX_PIECES} pieces")));
            }
            let track = columns.track(&row)?;
            let key = (track.name.clone(), track.scenario.clone());
            let place = *places.entry(key).or_insert_with(|| {
                tracks.push((track.clone(), BTreeMap::new()));
                tracks.len() - 1
            });
            let (first, pieces) = &mut tracks[place];
            if *first != track {
                return Err(row.error(format_args!("the pieces of {track} differ in length")));
            }
            let index = whole(&row, columns.piece, MAX_PIECES as u64)?;
            let index = index.ok_or_else(|| row.error_in(columns.piece, "it is empty"))?;
            if pieces.insert(index as usize, columns.piece(&row)?).is_some() {
                return Err(row.error(format_args!(
                    "piece {index} of {track} is there twice: if this is a profile, bake it first"
                )));
            }
        }
        ensure!(!tracks.is_empty(), "{} has no pieces", sheet.name());
        let labels = tracks.iter().map(|(track, _)| track.to_string());
        ensure_one_spelling(labels).with_context(|| sheet.name().to_owned())?;
        let tracks = join_forms(tracks).into_iter().map(|(track, pieces)| {
            if let Some((missing, _)) = pieces.keys().enumerate().find(|(nth, at)| nth != *at) {
                bail!("{} lacks piece {missing} of {track}; pieces count from 0", sheet.name());
            }
            Ok(Track { pieces: pieces.into_values().collect(), ..track })
        });
        Ok(Self { tracks: tracks.collect::<Result<_>>()? })
    }
}

/// Joins the rows of a track whose name was typed in more than one Unicode form.
fn join_forms(tracks: Vec<Unsorted>) -> Vec<Unsorted> {
    let (mut joined, mut places) = (Vec::<Unsorted>::new(), HashMap::new());
    for (track, mut pieces) in tracks {
        let names = [&track.name, &track.scenario].map(|name| composed(name));
        let key = (names, track.piece_length.to_bits(), track.unit.symbol());
        let is_apart = |(_, first): &&mut Unsorted| pieces.keys().all(|at| !first.contains_key(at));
        let place = *places.entry(key).or_insert(joined.len());
        match joined.get_mut(place).filter(is_apart) {
            Some((_, first)) => first.append(&mut pieces),
            None => joined.push((track, pieces)),
        }
    }
    joined
}

impl Columns {
    fn find(header: &Header) -> Result<Self> {
        Ok(Self {
            track: header.required("track")?,
            piece: header.required("piece")?,
            percent: header.required("percent")?,
            scenario: header.column("scenario")?,
            status: header.column("status")?,
            fallback: header.column("fallback_percent")?,
            piece_length: header.column("piece_length")?,
            unit: header.column("unit")?,
            samples: header.column("samples")?,
            gpu_ms: header.column("gpu_ms")?,
            cpu_ms: header.column("cpu_ms")?,
            budget_ms: header.column("budget_ms")?,
        })
    }

    /// The track that a row belongs to, with no pieces yet.
    fn track(&self, row: &Row) -> Result<Track> {
        if row.text(self.track).is_empty() {
            return Err(row.error_in(self.track, "it is empty"));
        }
        let piece_length =
            row.number(self.piece_length)?.map_or(DEFAULT_PIECE_METRES, |n| n as f32);
        if !(piece_length.is_normal() && piece_length > 0.0) {
            return Err(row.error("piece_length must be more than 0"));
        }
        Ok(Track {
            name: name(row, self.track)?.to_owned(),
            scenario: name(row, self.scenario)?.to_owned(),
            piece_length,
            unit: keyword(row, self.unit, &Unit::ALL, Unit::symbol)?.unwrap_or(Unit::Metres),
            pieces: Vec::new(),
        })
    }

    fn piece(&self, row: &Row) -> Result<Piece> {
        let percent = |column: Option<Column>| {
            whole_number(row, column, row.percentage(column)?, MAX_PERCENT.into())
        };
        let millis = |column| row.number(column).map(|ms| ms.map(|ms| ms as f32));
        let status = keyword(row, self.status, &Status::ALL, Status::keyword)?;
        // The percentage is what people edit, so it overrules the status.
        let (percent, status) = match percent(Some(self.percent))? {
            None => return Err(row.error_in(self.percent, "it is empty")),
            Some(0) => {
                let fallback = percent(self.fallback)?.filter(|&percent| percent > 0);
                (fallback.map_or(FULL_SIZE, |percent| percent as u8), Some(Status::CpuBound))
            }
            Some(percent) => (percent as u8, status.filter(|&status| status != Status::CpuBound)),
        };
        Ok(Piece {
            percent,
            status: status.unwrap_or(Status::Holds),
            samples: whole(row, self.samples, u64::MAX)?.unwrap_or(0),
            gpu_ms: millis(self.gpu_ms)?,
            cpu_ms: millis(self.cpu_ms)?,
            budget_ms: millis(self.budget_ms)?,
        })
    }
}

/// A cell as the name of a track or a scenario.
pub(crate) fn name<'a>(row: &Row<'a>, column: impl Into<Option<Column>>) -> Result<&'a str> {
    let Some(column) = column.into() else { return Ok("") };
    match row.text(column) {
        name if name.len() <= MAX_NAME_BYTES => Ok(name),
        _ => Err(row.error_in(column, format_args!("a name has at most {MAX_NAME_BYTES} bytes"))),
    }
}

/// A cell as a whole number from 0 to `max`, unless it is empty.
pub(crate) fn whole(row: &Row, column: impl Into<Option<Column>>, max: u64) -> Result<Option<u64>> {
    let column = column.into();
    whole_number(row, column, row.number(column)?, max)
}

fn whole_number(
    row: &Row,
    column: Option<Column>,
    number: Option<f64>,
    max: u64,
) -> Result<Option<u64>> {
    match column.zip(number) {
        Some((column, number))
            if number.fract() != 0.0 || !(0.0..=max as f64).contains(&number) =>
        {
            let cause = format!("{} is not a whole number from 0 to {max}", row.text(column));
            Err(row.error_in(column, cause))
        }
        _ => Ok(number.map(|number| number as u64)),
    }
}

fn keyword<T: Copy>(
    row: &Row,
    column: Option<Column>,
    choices: &[T],
    spell: fn(T) -> &'static str,
) -> Result<Option<T>> {
    let (Some(column), cell) = (column, row.text(column)) else { return Ok(None) };
    let found = choices.iter().copied().find(|&choice| spell(choice).eq_ignore_ascii_case(cell));
    if found.is_none() && !cell.is_empty() {
        let known: Vec<_> = choices.iter().copied().map(spell).collect();
        return Err(row.error_in(column, format_args!("{cell:?} is none of {}", known.join(", "))));
    }
    Ok(found)
}

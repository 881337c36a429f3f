//! The cells of one row, as text or numbers.

use super::{Column, Header, Sheet, place};
use anyhow::{Error, Result, anyhow};
use std::fmt::Display;
use std::str::FromStr;

/// A spreadsheet runs a cell that starts with one of these.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

/// A row of a [`Sheet`]. Its methods take a [`Column`] or an `Option` of one: a column that the
/// sheet lacks reads as an empty cell, as does one past the end of a short row.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    sheet: &'a Sheet,
    text: &'a str,
}

impl<'a> Row<'a> {
    pub(super) fn current(sheet: &'a Sheet) -> Result<Self> {
        let Ok(text) = str::from_utf8(sheet.records.bytes()) else {
            return Err(Self { sheet, text: "" }.error("this is not UTF-8: save it as UTF-8"));
        };
        let row = Self { sheet, text };
        let mut beyond = (sheet.width..row.width()).map(|at| row.text(Column(at)));
        match beyond.find(|cell| !cell.is_empty()) {
            None => Ok(row),
            // A comment is prose, and may have any number of commas.
            Some(_) if row.text(Column(0)).starts_with("# ") => Ok(row),
            Some(cell) => Err(row.error(format_args!(
                "{cell:?} lies beyond the last column: put quotes around a cell that holds the \
                 separator"
            ))),
        }
    }

    /// The line that the row starts on, counted from 1.
    pub fn line(&self) -> u64 {
        self.sheet.records.line()
    }

    /// Every cell's text.
    pub fn cells(&self) -> impl Iterator<Item = &'a str> {
        (0..self.width()).map(|at| self.text(Column(at)))
    }

    /// This row as the names of columns.
    pub fn to_header(&self) -> Header {
        Header { place: self.place(), titles: self.cells().map(str::to_owned).collect() }
    }

    /// A cell, without the space around it.
    pub fn text(&self, column: impl Into<Option<Column>>) -> &'a str {
        let raw = column.into().and_then(|column| self.raw(column)).unwrap_or_default();
        let cell = raw.trim();
        match cell.as_bytes() {
            // The parser leaves the quotes on a cell that follows a space.
            [b'"', .., b'"'] if raw.starts_with(' ') => &cell[1..cell.len() - 1],
            [b'\'', ..] if cell[1..].starts_with(FORMULA_STARTS) => &cell[1..],
            _ => cell,
        }
    }

    /// A cell as a finite number, unless it is empty.
    pub fn number(&self, column: impl Into<Option<Column>>) -> Result<Option<f64>> {
        self.convert(column.into(), |cell| self.sheet.numbers.parse(cell))
    }

    /// Like [`Row::number`], with or without a percent sign: `80%` is 80.
    pub fn percentage(&self, column: impl Into<Option<Column>>) -> Result<Option<f64>> {
        let parse = |cell: &str| self.sheet.numbers.parse(cell.trim_end_matches('%').trim_end());
        self.convert(column.into(), parse)
    }

    /// A cell as any type that parses, unless it is empty.
    pub fn parse<T>(&self, column: impl Into<Option<Column>>) -> Result<Option<T>>
    where
        T: FromStr<Err: Display>,
    {
        self.convert(column.into(), str::parse)
    }

    /// An error that names the sheet and the line.
    pub fn error(&self, cause: impl Display) -> Error {
        anyhow!("{}: {cause}", self.place())
    }

    /// An error that names the sheet, the line and the column.
    pub fn error_in(&self, column: Column, cause: impl Display) -> Error {
        match self.sheet.header.titles().get(column.0) {
            Some(title) => anyhow!("{}, column {title}: {cause}", self.place()),
            None => anyhow!("{}, column {}: {cause}", self.place(), column.0 + 1),
        }
    }

    fn convert<T, E: Display>(
        &self,
        column: Option<Column>,
        convert: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<Option<T>> {
        match (column, self.text(column)) {
            (None, _) | (_, "") => Ok(None),
            (Some(column), cell) => convert(cell).map(Some).map_err(|e| self.error_in(column, e)),
        }
    }

    fn raw(&self, Column(at): Column) -> Option<&'a str> {
        let ends = self.sheet.records.ends();
        let end = *ends.get(at)?;
        self.text.get(at.checked_sub(1).map_or(0, |before| ends[before])..end)
    }

    fn width(&self) -> usize {
        self.sheet.records.ends().len()
    }

    /// The sheet and the line, as messages name them.
    pub fn place(&self) -> String {
        place(&self.sheet.name, self.line())
    }
}

/// Text as a CSV cell that [`Row::text`] reads back, and that no spreadsheet takes for a formula.
pub fn text_cell(text: &str) -> String {
    let guard = if text.trim_start().starts_with(FORMULA_STARTS) { "'" } else { "" };
    if text.contains([',', ';', '\t', '"', '\r', '\n']) {
        format!("\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        format!("{guard}{text}")
    }
}

/// What a cell answers, in the words that people type and that spreadsheets save.
pub fn yes_or_no(cell: &str) -> Option<bool> {
    match &*cell.to_lowercase() {
        "true" | "yes" | "y" | "on" | "x" | "1" | "1.0" | "wahr" | "vrai" | "verdadero" => {
            Some(true)
        }
        "false" | "no" | "n" | "off" | "0" | "0.0" | "falsch" | "faux" | "falso" => Some(false),
        _ => None,
    }
}

/// Whether a cell starts a comment. A formula's error, such as `#REF!`, `#N/A` or in German `#NV`,
/// does not: it stands where a value is missing.
pub fn is_comment(cell: &str) -> bool {
    let Some(rest) = cell.strip_prefix('#') else { return false };
    let is_one_upper_case_word = !rest.contains(|c: char| c.is_lowercase() || c.is_whitespace());
    !(is_one_upper_case_word && (rest.contains(['!', '?', '/']) || rest == "NV"))
}

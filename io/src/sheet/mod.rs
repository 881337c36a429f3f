//! Delimited text as people save it: cue sheets, tweak sheets, profiles and tables.
//!
//! A sheet is UTF-8, or what its byte-order mark says, with any line ends. Commas, semicolons or
//! tabs separate its cells. It is read a row at a time, so its length costs no memory.

mod dialect;
mod header;
mod numbers;
mod records;
mod row;
#[cfg(test)]
mod tests;

pub use header::{Column, Header};
pub use numbers::{NumberError, Numbers};
pub use row::{Row, is_comment, text_cell, yes_or_no};

use crate::{input_name, open_input};
use anyhow::{Context, Result, bail, ensure};
use dialect::Dialect;
use encoding_rs_io::DecodeReaderBytesBuilder;
use records::Records;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;

/// How much of a sheet's start decides its separator and decimal mark.
const HEAD_BYTES: u64 = 64 << 10;
const MAX_ROWS_ABOVE_HEADER: usize = 100;
const MAX_GRID_CELLS: usize = 1_000_000;
const MAX_GRID_BYTES: usize = 64 << 20;

/// A sheet that is being read.
pub struct Sheet {
    name: String,
    records: Records<Box<dyn BufRead + Send>>,
    /// The start of the text.
    head: Vec<u8>,
    separator: u8,
    numbers: Numbers,
    header: Header,
    /// How many cells a row may fill.
    width: usize,
}

impl Sheet {
    /// Opens a file or, for `-`, stdin.
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(input_name(path), open_input(path)?)
    }

    /// Reads from anywhere. `name` is what messages call the sheet.
    pub fn new(name: impl Into<String>, bytes: impl Read + Send + 'static) -> Result<Self> {
        let name = name.into();
        let mut text =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
        let mut head = Vec::new();
        let read = text.by_ref().take(HEAD_BYTES).read_to_end(&mut head);
        read.with_context(|| format!("cannot read {name}"))?;
        ensure!(!head.contains(&0), "{name} is not UTF-8 text: save it as CSV in UTF-8");

        let dialect = Dialect::of(&head);
        let text = Cursor::new(head.clone()).chain(text);
        let text = BufReader::with_capacity(HEAD_BYTES as usize, text);
        let mut sheet = Self {
            name,
            records: Records::new(Box::new(text), dialect.separator),
            head,
            separator: dialect.separator,
            numbers: dialect.numbers,
            header: Header::default(),
            width: usize::MAX,
        };
        if dialect.is_declared {
            sheet.advance()?;
        }
        Ok(sheet)
    }

    /// What messages call this sheet.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How this sheet writes numbers.
    pub fn numbers(&self) -> Numbers {
        self.numbers
    }

    /// What lies between its cells.
    pub fn separator(&self) -> char {
        self.separator.into()
    }

    /// The line that the last row starts on, counted from 1.
    pub fn line(&self) -> u64 {
        self.records.line()
    }

    /// Reads past any title, up to the first row that `is_header` accepts. `expected` ends the
    /// sentence "… has no header row with", as in "the columns frame and file".
    ///
    /// From then on a row that is wider than the header is an error, since that is how a stray
    /// separator shows.
    pub fn header(
        &mut self,
        expected: &str,
        is_header: impl Fn(&Header) -> bool,
    ) -> Result<Header> {
        if let Some(dialect) = Dialect::with_header(&self.head, &is_header) {
            self.records.separate_by(dialect.separator);
            (self.separator, self.numbers) = (dialect.separator, dialect.numbers);
        }
        for _ in 0..=MAX_ROWS_ABOVE_HEADER {
            let Some(row) = self.next_row()? else { break };
            let header = row.to_header();
            if is_header(&header) {
                self.width = header.titles().len();
                self.header = header.clone();
                return Ok(header);
            }
        }
        bail!("{} has no header row with {expected}", self.name)
    }

    /// Lets rows be wider than the header.
    pub fn allow_wide_rows(&mut self) {
        self.width = usize::MAX;
    }

    /// The next row that is not blank.
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>> {
        while self.advance()? {
            if !self.records.is_blank() {
                return Row::current(self).map(Some);
            }
        }
        Ok(None)
    }

    /// All the cells, as a spreadsheet shows them: blank rows count, so `B3` is `grid[2][1]`.
    /// Rows differ in length.
    pub fn into_grid(mut self) -> Result<Vec<Vec<String>>> {
        let mut grid = Vec::new();
        let (mut cells, mut bytes) = (0, 0);
        while self.advance()? {
            let row: Vec<String> = Row::current(&self)?.cells().map(str::to_owned).collect();
            cells += row.len().max(1);
            bytes += self.records.bytes().len();
            ensure!(
                cells <= MAX_GRID_CELLS && bytes <= MAX_GRID_BYTES,
                "{} is over the limit of {MAX_GRID_CELLS} cells or {} MiB",
                self.name,
                MAX_GRID_BYTES >> 20
            );
            grid.push(row);
        }
        Ok(grid)
    }

    fn advance(&mut self) -> Result<bool> {
        self.records.advance().with_context(|| place(&self.name, self.records.line()))
    }
}

/// How a message names a line.
fn place(sheet: &str, line: u64) -> String {
    format!("{sheet}, line {line}")
}

//! A spreadsheet of any format, as the text of its cells.

use super::source::Document;
use super::workbook;
use anyhow::{Context, Result, ensure};
use retake_shell::sheet::{Numbers, Sheet};
use std::collections::BTreeMap;
use std::fmt;
use std::io::Cursor;

const ZIP: &[u8] = b"PK\x03\x04";
const OLD_EXCEL: &[u8] = b"\xd0\xcf\x11\xe0";

pub(super) struct Book {
    pub name: String,
    pub tabs: Vec<Tab>,
    pub numbers: Numbers,
}

#[derive(Default)]
pub(super) struct Tab {
    /// CSV has one tab, with no name.
    pub name: Option<String>,
    /// Those that are not empty, row by row.
    pub cells: BTreeMap<Address, Content>,
}

pub(super) enum Content {
    Text(String),
    /// Such as a date, or the error of a formula.
    Unusable(String),
}

/// Counted from 0. As text it is `B3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Address {
    pub row: u32,
    pub column: u32,
}

/// A place in a book. As text it is `handling.xlsx, Cars!B3`.
#[derive(Clone, Copy)]
pub(super) struct Cell<'a> {
    pub book: &'a Book,
    pub tab: &'a Tab,
    pub address: Address,
}

impl Book {
    pub fn read(document: &Document) -> Result<Self> {
        let Document { name, bytes } = document.clone();
        ensure!(
            !bytes.starts_with(OLD_EXCEL),
            "{name} is an old .xls file, or has a password: save it as xlsx, ods or CSV, with no \
             password"
        );
        if bytes.starts_with(ZIP) {
            let tabs = workbook::read(&bytes).with_context(|| format!("cannot read {name}"))?;
            return Ok(Self { name, tabs, numbers: Numbers::default() });
        }
        let sheet = Sheet::new(&name, Cursor::new(bytes))?;
        let (numbers, mut tab) = (sheet.numbers(), Tab::default());
        for (cells, row) in sheet.into_grid()?.into_iter().zip(0..) {
            for (text, column) in cells.into_iter().zip(0..) {
                tab.insert(Address { row, column }, Content::Text(text));
            }
        }
        Ok(Self { name, tabs: vec![tab], numbers })
    }

    /// The cells of a tab that are not empty, row by row.
    pub fn cells<'a>(&'a self, tab: &'a Tab) -> impl Iterator<Item = Cell<'a>> {
        tab.cells.keys().map(move |&address| Cell { book: self, tab, address })
    }
}

impl Tab {
    pub fn insert(&mut self, address: Address, content: Content) {
        if !matches!(&content, Content::Text(text) if text.trim().is_empty()) {
            self.cells.insert(address, content);
        }
    }
}

impl<'a> Cell<'a> {
    pub fn content(self) -> Option<&'a Content> {
        self.tab.cells.get(&self.address)
    }

    /// Empty unless it holds text or a number.
    pub fn text(self) -> &'a str {
        match self.content() {
            Some(Content::Text(text)) => text.trim(),
            _ => "",
        }
    }

    /// Another cell of the same row.
    pub fn in_column(self, column: u32) -> Self {
        Self { address: Address { column, ..self.address }, ..self }
    }

    pub fn next(self) -> Self {
        self.in_column(self.address.column.saturating_add(1))
    }

    /// The cells of its row that are not empty.
    pub fn row(self) -> impl Iterator<Item = Self> {
        let row = self.in_column(0).address..=self.in_column(u32::MAX).address;
        self.tab.cells.range(row).map(move |(&address, _)| Self { address, ..self })
    }

    /// Whether it says one of these words, in any letter case.
    pub fn is_any_of(self, words: &[&str]) -> bool {
        words.iter().any(|word| self.text().eq_ignore_ascii_case(word))
    }
}

impl fmt::Display for Cell<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.tab.name {
            Some(tab) => write!(f, "{}, cell {tab}!{}", self.book.name, self.address),
            None => write!(f, "{}, cell {}", self.book.name, self.address),
        }
    }
}

impl Address {
    /// Also reads `b3` and `$B$3`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.replace('$', "").to_ascii_uppercase();
        let (letters, digits) = text.split_at(text.find(|c: char| !c.is_ascii_uppercase())?);
        let letters = Some(letters).filter(|letters| (1..=3).contains(&letters.len()))?;
        let column = letters.bytes().fold(0, |sum, letter| sum * 26 + u32::from(letter - b'A') + 1);
        Some(Self { row: digits.parse::<u32>().ok()?.checked_sub(1)?, column: column - 1 })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places = std::iter::successors(Some(self.column), |place| (place / 26).checked_sub(1));
        let letters: Vec<_> = places.map(|place| char::from(b'A' + (place % 26) as u8)).collect();
        write!(f, "{}{}", String::from_iter(letters.iter().rev()), u64::from(self.row) + 1)
    }
}

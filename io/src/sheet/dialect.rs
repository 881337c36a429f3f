//! Tells a sheet's separator and decimal mark from its first rows.

use super::numbers::Numbers;
use super::records::Records;
use super::{Header, MAX_ROWS_ABOVE_HEADER};
use std::collections::HashMap;

/// The last wins a tie: commas also turn up in numbers and prose, tabs hardly ever.
const SEPARATORS: [u8; 3] = *b",;\t";

pub(super) struct Dialect {
    pub separator: u8,
    pub numbers: Numbers,
    /// The first line is Excel's `sep=;`, and no part of the sheet.
    pub is_declared: bool,
}

impl Dialect {
    pub fn of(head: &[u8]) -> Self {
        let declared = match head {
            [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator, b'\r' | b'\n', ..] => {
                Some(*separator)
            }
            _ => None,
        };
        let separator = declared.unwrap_or_else(|| likeliest_separator(head));
        Self { is_declared: declared.is_some(), ..Self::with_separator(head, separator) }
    }

    /// The dialect in which a header shows: better evidence than the shape of the rows.
    pub fn with_header(head: &[u8], is_header: impl Fn(&Header) -> bool) -> Option<Self> {
        let shows_header = |&separator: &u8| {
            let mut rows = rows(head, separator).take(MAX_ROWS_ABOVE_HEADER + 1);
            rows.any(|titles| {
                titles.len() > 1 && is_header(&Header { titles, ..Header::default() })
            })
        };
        let separator = SEPARATORS.into_iter().find(shows_header)?;
        Some(Self::with_separator(head, separator))
    }

    fn with_separator(head: &[u8], separator: u8) -> Self {
        let numbers = Numbers::of(rows(head, separator).flatten(), separator);
        Self { separator, numbers, is_declared: false }
    }
}

/// The separator that cuts the most rows into the same number of cells.
fn likeliest_separator(head: &[u8]) -> u8 {
    let agreeing_rows = |separator| {
        let mut rows_by_width = HashMap::<usize, usize>::new();
        for row in rows(head, separator) {
            // A tab at the end of a line is more often stray space than a separator.
            let stray = separator == b'\t' && row.len() == 2 && row[1].is_empty();
            if row.len() > 1 && !stray {
                *rows_by_width.entry(row.len()).or_default() += 1;
            }
        }
        Some((rows_by_width.into_values().max()?, separator))
    };
    let best = SEPARATORS.into_iter().filter_map(agreeing_rows).max_by_key(|&(rows, _)| rows);
    best.map_or(b',', |(_, separator)| separator)
}

/// The rows up to the first fault, which is reported when the sheet is read in earnest.
fn rows(head: &[u8], separator: u8) -> impl Iterator<Item = Vec<String>> {
    let mut records = Records::new(head, separator);
    std::iter::from_fn(move || {
        let text = |cell| String::from_utf8_lossy(cell).trim().to_owned();
        records.advance().ok()?.then(|| records.cells().map(text).collect())
    })
}

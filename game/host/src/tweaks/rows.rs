//! A sheet of name and value rows.

use super::book::{Book, Cell, Tab};
use super::values::Values;
use anyhow::{Result, bail};
use retake_shell::sheet::is_comment;

/// What people call the column of names.
pub(super) const NAME_TITLES: &[&str] =
    &["name", "tweak", "property", "parameter", "setting", "key", "variable"];

/// Reads every tab that has a header or a known name, so that others may hold notes and sums.
pub(super) fn pick(book: &Book, values: &mut Values) -> Result<()> {
    for tab in &book.tabs {
        if let Some(layout) =
            Layout::by_header(book, tab).or_else(|| Layout::by_names(book, tab, values))
        {
            layout.pick(values);
        }
    }
    if values.is_empty() {
        bail!(
            "{} sets none of the game's tweaks ({}): write rows of name and value, or give \
             --tweak-map",
            book.name,
            values.names()
        );
    }
    Ok(())
}

struct Layout<'a> {
    /// The title of the names, or with no header the first known name.
    first: Cell<'a>,
    value_column: u32,
    has_header: bool,
}

impl<'a> Layout<'a> {
    fn by_header(book: &'a Book, tab: &'a Tab) -> Option<Self> {
        book.cells(tab).filter(|cell| cell.is_any_of(&["value"])).take(1).find_map(|value| {
            let first = value.row().find(|cell| cell.is_any_of(NAME_TITLES))?;
            Some(Self { first, value_column: value.address.column, has_header: true })
        })
    }

    fn by_names(book: &'a Book, tab: &'a Tab, values: &Values) -> Option<Self> {
        let is_row = |cell: &Cell| values.knows(cell.text()) && cell.next().content().is_some();
        let Some(first) = book.cells(tab).find(is_row) else {
            // A lone sheet is meant for this, so even its wrong names deserve their messages.
            let first = book.cells(tab).find(|cell| is_number(cell.next()));
            return first.filter(|_| book.tabs.len() == 1).map(Self::starting_at);
        };
        Some(Self::starting_at(first))
    }

    fn starting_at(first: Cell<'a>) -> Self {
        Self { first, value_column: first.next().address.column, has_header: false }
    }

    fn pick(&self, values: &mut Values) {
        let Cell { book, tab, address: first } = self.first;
        for name in book.cells(tab).filter(|cell| cell.address.column == first.column) {
            let value = name.in_column(self.value_column);
            let is_title = if self.has_header {
                name.address <= first || value.is_any_of(&["value"])
            } else {
                name.address < first && !is_number(value) && !values.knows(name.text())
            };
            let is_heading = value.content().is_none() && !values.knows(name.text());
            if is_title || is_heading || is_comment(name.text()) {
                continue;
            }
            if self.is_split_number(value) {
                let (whole, decimals) = (value.text(), value.next().text());
                values.fault(|| {
                    format!(
                        "{value}: is this {whole}.{decimals}? If so, write it with a decimal \
                         point. If not, give the next column a title"
                    )
                });
            } else {
                values.set(name, value);
            }
        }
    }

    /// Whether a decimal comma was typed into CSV with no quotes, and made two cells of one.
    fn is_split_number(&self, value: Cell) -> bool {
        let decimals = value.next();
        let has_title = self.first.in_column(decimals.address.column).content().is_some();
        value.tab.name.is_none()
            && !(self.has_header && has_title)
            && value.text().parse::<i64>().is_ok()
            && decimals.text().parse::<u64>().is_ok()
            && !is_number(decimals.next())
    }
}

fn is_number(cell: Cell) -> bool {
    cell.book.numbers.parse(cell.text()).is_ok()
}

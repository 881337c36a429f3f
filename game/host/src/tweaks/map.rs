//! A sheet of any layout, with a map of which cell sets which tweaks.

use super::book::{Address, Book, Cell};
use super::rows::NAME_TITLES;
use super::values::Values;
use anyhow::{Context, Result, ensure};
use retake_shell::sheet::is_comment;

/// A row of the map is a cell and then any number of names. Under a header the columns may come in
/// any order, and those with other titles are notes.
pub(super) fn pick(book: &Book, map: &Book, values: &mut Values) -> Result<()> {
    let cells = || map.tabs.iter().take(1).flat_map(|tab| map.cells(tab));
    let header = cells().find(|cell| cell.is_any_of(&["cell"]));
    let first = header.or_else(|| cells().find(|cell| split(cell.text()).is_some()));
    let rows = cells().filter(|cell| {
        first.is_some_and(|first| {
            cell.address.column == first.address.column && cell.address >= first.address
        })
    });
    for reference in rows.skip(header.iter().count()).filter(|it| !is_comment(it.text())) {
        let is_name = |cell: &Cell| {
            let title = header.map(|header| header.in_column(cell.address.column));
            cell.address != reference.address
                && title.is_none_or(|it| it.is_any_of(NAME_TITLES) || it.content().is_none())
        };
        let names: Vec<_> = reference.row().filter(is_name).collect();
        match resolve(book, reference.text()) {
            Err(error) => values.fault(|| format!("{reference}: {error}")),
            Ok(_) if names.is_empty() => {
                values.fault(|| format!("{reference}: no tweak's name is beside this cell"));
            }
            Ok(value) => names.into_iter().for_each(|name| values.set(name, value)),
        }
    }
    ensure!(!values.is_empty(), "{} maps no cell: write rows such as B3,grip", map.name);
    Ok(())
}

fn resolve<'a>(book: &'a Book, reference: &str) -> Result<Cell<'a>> {
    let (wanted, address) =
        split(reference).with_context(|| format!("{reference:?} is not a cell, such as B3"))?;
    let is_wanted = |name: &Option<String>| {
        wanted.is_none_or(|it| {
            name.as_ref().is_some_and(|name| name.to_lowercase() == it.to_lowercase())
        })
    };
    let tab = book.tabs.iter().find(|tab| is_wanted(&tab.name));
    let tab =
        tab.with_context(|| format!("{} has no tab {:?}", book.name, wanted.unwrap_or("")))?;
    Ok(Cell { book, tab, address })
}

/// Takes `'Rally cars'!B3` apart.
fn split(reference: &str) -> Option<(Option<&str>, Address)> {
    match reference.rsplit_once('!') {
        Some((tab, address)) => Some((Some(tab.trim_matches('\'')), Address::parse(address)?)),
        None => Some((None, Address::parse(reference)?)),
    }
}

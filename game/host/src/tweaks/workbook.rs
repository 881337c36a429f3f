//! The cells of xlsx and ods files.

use super::book::{Address, Content, Tab};
use anyhow::{Context, Result, anyhow, ensure};
use calamine::{Data, Ods, Reader, Xlsx};
use quick_xml::events::{BytesStart, Event};
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::panic;
use zip::ZipArchive;

const MAX_UNPACKED_BYTES: u64 = 64 << 20;
const MAX_CELLS: u64 = 1_000_000;
const UNKNOWN_FORMAT: &str = "it is not a whole xlsx or ods file";

pub(super) fn read(file: &[u8]) -> Result<Vec<Tab>> {
    let mut archive = ZipArchive::new(Cursor::new(file)).context(UNKNOWN_FORMAT)?;
    let mut room = MAX_UNPACKED_BYTES;
    for index in 0..archive.len() {
        let size = io::copy(&mut archive.by_index(index)?.take(room + 1), &mut io::sink())?;
        let over = || format!("it unpacks to over the limit of {} MiB", MAX_UNPACKED_BYTES >> 20);
        room = room.checked_sub(size).with_context(over)?;
    }
    let ods_content = archive.by_name("content.xml").ok().map(BufReader::new);
    let ods_area = ods_content.map(ods_area).transpose()?;
    check_cells(ods_area.unwrap_or(0))?;
    let read = if ods_area.is_some() { ods } else { xlsx };
    // A recording must outlive a file that trips the parser up.
    panic::catch_unwind(|| read(file)).unwrap_or_else(|_| Err(anyhow!("it is damaged")))
}

/// Cell by cell, since a range takes memory for every cell up to the farthest.
fn xlsx(file: &[u8]) -> Result<Vec<Tab>> {
    let mut workbook = Xlsx::new(Cursor::new(file)).context(UNKNOWN_FORMAT)?;
    let (mut tabs, mut count) = (Vec::new(), 0);
    let sheets = workbook.sheets_metadata().to_vec();
    for sheet in sheets.into_iter().filter(|sheet| sheet.typ == calamine::SheetType::WorkSheet) {
        let mut cells = workbook.worksheet_cells_reader(&sheet.name)?;
        let mut tab = Tab { name: Some(sheet.name), ..Tab::default() };
        while let Some(cell) = cells.next_cell()? {
            let (row, column) = cell.get_position();
            tab.insert(Address { row, column }, content(&cell.get_value().clone().into()));
            check_cells(count + tab.cells.len() as u64)?;
        }
        count += tab.cells.len() as u64;
        tabs.push(tab);
    }
    Ok(tabs)
}

fn ods(file: &[u8]) -> Result<Vec<Tab>> {
    let mut workbook = Ods::new(Cursor::new(file)).context(UNKNOWN_FORMAT)?;
    let tabs = workbook.sheet_names().into_iter().map(|name| {
        let range = workbook.worksheet_range(&name)?;
        let (top, left) = range.start().unwrap_or_default();
        let mut tab = Tab { name: Some(name), ..Tab::default() };
        for (row, column, data) in range.used_cells() {
            let address = Address { row: top + row as u32, column: left + column as u32 };
            tab.insert(address, content(data));
        }
        Ok(tab)
    });
    tabs.collect()
}

/// How many cells lie between A1 and the farthest values. One line of ods can repeat a value
/// millions of times, and calamine unfolds it all before it can be asked.
fn ods_area(content: impl BufRead) -> Result<u64> {
    let (mut reader, mut buffer) = (quick_xml::Reader::from_reader(content), Vec::new());
    let (mut area, mut rows, mut columns, mut height, mut width) = (0, 0, 0, 0, 0u64);
    loop {
        buffer.clear();
        let tag = match reader.read_event_into(&mut buffer).context(UNKNOWN_FORMAT)? {
            Event::Start(tag) | Event::Empty(tag) => tag,
            Event::Eof => return Ok(width.saturating_mul(height).saturating_add(area)),
            _ => continue,
        };
        match tag.name().as_ref() {
            "table:table" => {
                area = width.saturating_mul(height).saturating_add(area);
                (rows, height, width) = (0, 0, 0);
            }
            "table:table-row" => {
                rows += repeats(&tag, "table:number-rows-repeated");
                columns = 0;
            }
            "table:table-cell" | "table:covered-table-cell" => {
                columns += repeats(&tag, "table:number-columns-repeated");
                let mut keys = tag.attributes().flatten().map(|attribute| attribute.key);
                if keys.any(|key| {
                    key.as_ref().starts_with("office:") || key.as_ref() == "table:formula"
                }) {
                    (height, width) = (rows, width.max(columns));
                }
            }
            _ => {}
        }
    }
}

fn repeats(tag: &BytesStart, attribute: &str) -> u64 {
    let count = tag.try_get_attribute(attribute).ok().flatten();
    count.map_or(1, |count| count.value.parse().unwrap_or(u32::MAX)).into()
}

fn check_cells(count: u64) -> Result<()> {
    ensure!(count <= MAX_CELLS, "it is over the limit of {MAX_CELLS} cells");
    Ok(())
}

fn content(data: &Data) -> Content {
    match data {
        Data::Error(error) => Content::Unusable(format!("the error {error}")),
        Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => {
            Content::Unusable("a date or time".to_owned())
        }
        _ => Content::Text(data.to_string()),
    }
}

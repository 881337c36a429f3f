//! The heat map and its legend as a picture.

use super::cell::{Cell, Colour};
use super::{Report, heading, span};
use crate::Track;
use crate::columns::share;
use retake_shell::svg_text;
use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

const MARGIN: usize = 16;
const CELL_WIDTH: usize = 34;
const CELL_HEIGHT: usize = 26;
/// From the top of a cell down to the line that its text stands on.
const BASELINE: usize = 17;
/// Enough for the average letter of any sans-serif font at this size.
const LETTER_WIDTH: usize = 8;
const LEGEND_WIDTH: usize = 400;
const OUTLINE: &str = r##"fill="none" stroke="#1456f0" stroke-width="3""##;

pub fn write(report: &Report, out: &mut impl Write) -> io::Result<()> {
    let tracks = &report.table.tracks;
    let letters = tracks.iter().map(|track| heading(track).width()).fold(5, usize::max);
    let left = MARGIN + (letters + 1) * LETTER_WIDTH;
    let longest = report.longest_track();
    let legend_row = tracks.len() + 2;
    let rows = legend_row + 1 + report.legend.counts.len() + usize::from(report.changes.is_some());
    let (width, height) =
        (left + LEGEND_WIDTH.max(longest * CELL_WIDTH) + MARGIN, top(rows) + MARGIN);

    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12">"#
    )?;
    writeln!(out, "<title>Resolution by track and piece</title>")?;
    writeln!(out, r##"<rect width="{width}" height="{height}" fill="#ffffff"/>"##)?;
    text(out, left - LETTER_WIDTH, 0, "end", "piece")?;
    for piece in 0..longest {
        text(out, left + piece * CELL_WIDTH + CELL_WIDTH / 2, 0, "middle", &piece.to_string())?;
    }
    for (track, row) in tracks.iter().zip(1..) {
        track_row(out, report, track, left, row)?;
    }
    legend(out, report, left, legend_row)?;
    writeln!(out, "</svg>")
}

fn track_row<'a>(
    out: &mut impl Write,
    report: &Report<'a>,
    track: &'a Track,
    left: usize,
    row: usize,
) -> io::Result<()> {
    text(out, left - LETTER_WIDTH, row, "end", &heading(track))?;
    let old_pieces = report.changes.as_ref().map_or(&[][..], |changes| changes.old_pieces(track));
    for (index, piece) in track.pieces.iter().enumerate() {
        let (x, cell) = (left + index * CELL_WIDTH, Cell::of(piece));
        let old = old_pieces.get(index).map(Cell::of).filter(|&old| old != cell);
        let mut tip = format!("{track}, piece {index}, {}: {}", span(track, index), cell.name());
        tip.extend(old.map(|old| format!(", was {}", old.name())));
        tip.extend(piece.gpu_ms.map(|ms| format!(", GPU {ms:.2} ms")));
        tip.extend(piece.cpu_ms.map(|ms| format!(", CPU {ms:.2} ms")));
        write!(out, "<g><title>{}</title>", svg_text(&tip))?;
        swatch(out, report, cell, x, row)?;
        if old.is_some() {
            rectangle(out, x, row, 2, OUTLINE)?;
        }
        writeln!(out, "</g>")?;
    }
    Ok(())
}

fn legend(out: &mut impl Write, report: &Report, left: usize, first_row: usize) -> io::Result<()> {
    let name_x = left + CELL_WIDTH + LETTER_WIDTH;
    let line = |out: &mut _, row, [name, figures @ ..]: [&str; 4]| {
        text(out, name_x, row, "start", name)?;
        let mut figures = figures.into_iter().zip([220, 290, 360]);
        figures.try_for_each(|(figure, x)| text(out, left + x, row, "end", figure))
    };
    line(out, first_row, ["level", "resolution", "pieces", "share"])?;
    let mut row = first_row + 1;
    for (&cell, &count) in &report.legend.counts {
        swatch(out, report, cell, left, row)?;
        let share = format!("{:.1}%", share(count, report.legend.total));
        line(out, row, [&cell.name(), &report.resolution(cell), &count.to_string(), &share])?;
        row += 1;
    }
    if let Some(changes) = &report.changes {
        rectangle(out, left, row, 2, OUTLINE)?;
        line(out, row, ["changed", "", &changes.pieces.len().to_string(), ""])?;
    }
    Ok(())
}

fn swatch(
    out: &mut impl Write,
    report: &Report,
    cell: Cell,
    x: usize,
    row: usize,
) -> io::Result<()> {
    let (background, ink) = report.legend.colours(cell);
    rectangle(out, x, row, 0, &format!(r#"fill="{}""#, hex(background)))?;
    let (x, y, ink, symbol) = (x + CELL_WIDTH / 2, top(row) + BASELINE, hex(ink), cell.symbol());
    write!(out, r#"<text x="{x}" y="{y}" text-anchor="middle" fill="{ink}">{symbol}</text>"#)
}

fn rectangle(
    out: &mut impl Write,
    x: usize,
    row: usize,
    inset: usize,
    paint: &str,
) -> io::Result<()> {
    let (x, y) = (x + inset, top(row) + inset);
    let [width, height] = [CELL_WIDTH, CELL_HEIGHT].map(|side| side - 1 - 2 * inset);
    write!(out, r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" {paint}/>"#)
}

fn text(out: &mut impl Write, x: usize, row: usize, anchor: &str, text: &str) -> io::Result<()> {
    let (y, text) = (top(row) + BASELINE, svg_text(text));
    writeln!(out, r#"<text x="{x}" y="{y}" text-anchor="{anchor}">{text}</text>"#)
}

fn top(row: usize) -> usize {
    MARGIN + row * CELL_HEIGHT
}

fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

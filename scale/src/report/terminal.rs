//! The report as text.

use super::cell::Cell;
use super::{Changes, Report, heading, span};
use crate::columns::{padded, share, write_columns};
use crate::{Piece, Status};
use clap::builder::styling::{RgbColor, Style};
use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

const CELL_WIDTH: usize = 4;
const FEWEST_CELLS_IN_A_LINE: usize = 10;

#[derive(Clone, Copy)]
pub struct Terminal {
    pub width: usize,
    pub has_colour: bool,
}

pub fn write(report: &Report, terminal: Terminal, out: &mut impl Write) -> io::Result<()> {
    heat_map(report, terminal, out)?;
    let legend = &report.legend;
    let levels = legend.counts.iter().map(|(&cell, &count)| {
        let share = format!("{:.1}%", share(count, legend.total));
        [cell.name(), report.resolution(cell), count.to_string(), share]
    });
    write_columns(out, ["level", "resolution", "pieces", "share"], levels)?;
    to_do(report, Status::CpuBound, "CPU-bound", |piece| piece.cpu_ms, out)?;
    to_do(report, Status::TooSlow, "Too slow at the lowest level", |piece| piece.gpu_ms, out)?;
    report.changes.as_ref().map_or(Ok(()), |changes| list_changes(changes, out))
}

/// A row for each track, in as many bands as the terminal's width calls for.
fn heat_map(report: &Report, terminal: Terminal, out: &mut impl Write) -> io::Result<()> {
    let mut rows: Vec<_> = report.table.tracks.iter().map(|t| (heading(t), t)).collect();
    let margin = rows.iter().map(|(label, _)| label.width()).fold("piece".len(), usize::max) + 1;
    let band = (terminal.width.saturating_sub(margin) / CELL_WIDTH).max(FEWEST_CELLS_IN_A_LINE);
    let longest = report.longest_track();
    for first in (0..longest).step_by(band) {
        write!(out, "{}", padded("piece", margin))?;
        // Long numbers leave no room between them, so only some are shown.
        let step = if longest > 1000 { 2 } else { 1 };
        for piece in (first..longest.min(first + band)).step_by(step) {
            write!(out, "{piece:<width$}", width = CELL_WIDTH * step)?;
        }
        writeln!(out)?;
        rows.retain(|(_, track)| track.pieces.len() > first);
        for (label, track) in &rows {
            write!(out, "{}", padded(label, margin))?;
            for cell in track.pieces[first..].iter().take(band).map(Cell::of) {
                let style = if terminal.has_colour { style(report, cell) } else { Style::new() };
                write!(out, "{style}{:<CELL_WIDTH$}{style:#}", cell.symbol())?;
            }
            writeln!(out)?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn style(report: &Report, cell: Cell) -> Style {
    let (background, text) = report.legend.colours(cell);
    let [background, text] = [background, text].map(|[r, g, b]| Some(RgbColor(r, g, b).into()));
    Style::new().bg_color(background).fg_color(text)
}

/// The pieces with a status, the slowest first.
fn to_do(
    report: &Report,
    status: Status,
    title: &str,
    time: fn(&Piece) -> Option<f32>,
    out: &mut impl Write,
) -> io::Result<()> {
    let pieces = report.table.pieces_that_are(status);
    let mut pieces: Vec<_> = pieces.map(|(track, at)| (track, at, &track.pieces[at])).collect();
    if pieces.is_empty() {
        return Ok(());
    }
    pieces.sort_by(|a, b| time(b.2).unwrap_or(0.0).total_cmp(&time(a.2).unwrap_or(0.0)));
    writeln!(out, "\n{title}, worst first:")?;
    let rows = pieces.into_iter().map(|(track, at, piece)| {
        let over = time(piece).zip(piece.budget_ms).map(|(ms, budget)| ms - budget);
        let [ms, over] =
            [time(piece), over].map(|ms| ms.map(|ms| format!("{ms:.2}")).unwrap_or_default());
        [track.to_string(), at.to_string(), span(track, at), ms, over]
    });
    write_columns(out, ["track", "piece", "where", "ms", "over by"], rows)
}

fn list_changes(changes: &Changes, out: &mut impl Write) -> io::Result<()> {
    if changes.pieces.is_empty() && changes.tracks.is_empty() {
        return writeln!(out, "\nNothing changed.");
    }
    let [worse, better] = ["worse", "better"]
        .map(|way| changes.pieces.iter().filter(|change| change.direction() == way).count());
    writeln!(out, "\nChanged pieces: {} ({worse} worse, {better} better)", changes.pieces.len())?;
    if !changes.pieces.is_empty() {
        let rows = changes.pieces.iter().map(|change| {
            let (track, piece) = (change.track, change.piece);
            let (old, new, direction) = (change.old.name(), change.new.name(), change.direction());
            [track.to_string(), piece.to_string(), span(track, piece), old, new, direction.into()]
        });
        write_columns(out, ["track", "piece", "where", "old", "new", ""], rows)?;
    }
    changes.tracks.iter().try_for_each(|change| writeln!(out, "{change}"))
}

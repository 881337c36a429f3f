//! A table for people: a heat map, how often each level occurs, and what to fix.

mod cell;
mod changes;
pub mod svg;
pub mod terminal;

pub use changes::Changes;

use crate::{Table, Track, Unit, scaled};
use cell::{Cell, Legend};
use retake_format::Size;
use std::cmp::Reverse;

pub struct Report<'a> {
    table: &'a Table,
    legend: Legend,
    /// The resolution at 100%.
    full_size: Size,
    changes: Option<Changes<'a>>,
}

impl<'a> Report<'a> {
    pub fn new(table: &'a Table, full_size: Size, changes: Option<Changes<'a>>) -> Self {
        Self { table, legend: Legend::of(table), full_size, changes }
    }

    /// The resolution of a level; other cells have none.
    fn resolution(&self, cell: Cell) -> String {
        let Cell::Level(Reverse(percent)) = cell else { return String::new() };
        let Size { width, height } = self.full_size;
        Size::new(scaled(width, percent), scaled(height, percent)).to_string()
    }

    fn longest_track(&self) -> usize {
        self.table.tracks.iter().map(|track| track.pieces.len()).fold(0, usize::max)
    }
}

/// What stands before a track's row in a heat map.
fn heading(track: &Track) -> String {
    if track.unit == Unit::Seconds { format!("{track}, cut by time") } else { track.to_string() }
}

/// Where a piece lies, as in `300-450 m`.
fn span(track: &Track, piece: usize) -> String {
    let at = |piece: usize| (piece as f64 * f64::from(track.piece_length) * 100.0).round() / 100.0;
    format!("{}-{} {}", at(piece), at(piece + 1), track.unit.symbol())
}

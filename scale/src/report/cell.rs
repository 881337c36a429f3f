//! How a piece looks in a heat map, in the terminal and in SVG alike.

use crate::{Piece, Status, Table};
use std::cmp::Reverse;
use std::collections::BTreeMap;

pub type Colour = [u8; 3];

const BLACK: Colour = [0, 0, 0];
const WHITE: Colour = [255, 255, 255];
const GREY: Colour = [208, 208, 208];
const PURPLE: Colour = [106, 27, 154];
/// From the lowest level to the highest. It grows lighter throughout, so it reads without colour
/// vision too.
const RAMP: [Colour; 6] = [
    [176, 32, 40],
    [226, 88, 48],
    [246, 148, 72],
    [250, 200, 104],
    [232, 232, 150],
    [212, 244, 200],
];

/// What a cell shows. The order is that of a legend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cell {
    Level(Reverse<u8>),
    TooSlow,
    CpuBound,
    NoSamples,
}

impl Cell {
    pub fn of(piece: &Piece) -> Self {
        match piece.status {
            Status::Holds => Self::Level(Reverse(piece.percent)),
            Status::TooSlow => Self::TooSlow,
            Status::CpuBound => Self::CpuBound,
            Status::NoSamples => Self::NoSamples,
        }
    }

    /// At most three characters.
    pub fn symbol(self) -> String {
        match self {
            Self::Level(Reverse(percent)) => percent.to_string(),
            Self::TooSlow => "GPU".to_owned(),
            Self::CpuBound => "CPU".to_owned(),
            Self::NoSamples => "?".to_owned(),
        }
    }

    pub fn name(self) -> String {
        match self {
            Self::Level(Reverse(percent)) => format!("{percent}%"),
            Self::TooSlow => "too slow".to_owned(),
            Self::CpuBound => "CPU-bound".to_owned(),
            Self::NoSamples => "no samples".to_owned(),
        }
    }
}

/// The cells of one table: how often each occurs, and their colours.
pub struct Legend {
    pub counts: BTreeMap<Cell, usize>,
    pub total: usize,
    lowest: u8,
    highest: u8,
}

impl Legend {
    pub fn of(table: &Table) -> Self {
        // The usual levels keep their colours from one report to the next.
        let mut legend = Self { counts: BTreeMap::new(), total: 0, lowest: 50, highest: 100 };
        for piece in table.tracks.iter().flat_map(|track| &track.pieces) {
            *legend.counts.entry(Cell::of(piece)).or_default() += 1;
            legend.total += 1;
            legend.lowest = legend.lowest.min(piece.percent);
            legend.highest = legend.highest.max(piece.percent);
        }
        legend
    }

    /// A cell's background, and text that can be read on it.
    pub fn colours(&self, cell: Cell) -> (Colour, Colour) {
        let background = match cell {
            Cell::Level(Reverse(percent)) => {
                ramp(f32::from(percent - self.lowest) / f32::from(self.highest - self.lowest))
            }
            Cell::TooSlow => PURPLE,
            Cell::CpuBound => BLACK,
            Cell::NoSamples => GREY,
        };
        let [_, green, _] = background;
        (background, if green < 80 { WHITE } else { BLACK })
    }
}

/// The colour at a place from 0 to 1.
fn ramp(place: f32) -> Colour {
    let place = place * (RAMP.len() - 1) as f32;
    let (from, to) = (RAMP[place.floor() as usize], RAMP[place.ceil() as usize]);
    std::array::from_fn(|channel| {
        let (from, to) = (f32::from(from[channel]), f32::from(to[channel]));
        (from + (to - from) * place.fract()).round() as u8
    })
}

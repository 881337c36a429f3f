//! A baked table, and the lookup.

pub(crate) mod guard;
mod names;
mod read;

pub use guard::{Choice, Guard};
pub(crate) use names::{composed, ensure_one_spelling, label, other_forms, unify_forms};
pub use read::Error;
pub(crate) use read::{name, whole};

use std::fmt;

/// The most pieces in a table, over all its tracks.
pub(crate) const MAX_PIECES: usize = 1_000_000;
/// The highest percentage. Those over 100 draw more pixels than the screen has.
pub(crate) const MAX_PERCENT: u8 = 200;
/// The longest name of a track or a scenario, which every row of a table repeats.
pub(crate) const MAX_NAME_BYTES: usize = 256;
pub(crate) const DEFAULT_PIECE_METRES: f32 = 150.0;

/// A percentage for every piece of every track, in every scenario.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub(crate) tracks: Vec<Track>,
}

/// One track in one scenario, cut into pieces of equal length.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    pub(crate) name: String,
    pub(crate) scenario: String,
    pub(crate) piece_length: f32,
    pub(crate) unit: Unit,
    /// Never empty.
    pub(crate) pieces: Vec<Piece>,
}

/// What positions along a track are measured in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// Metres from the start line.
    Metres,
    /// Seconds from the start, for a capture that had no positions.
    Seconds,
}

/// What baking decided for a piece of track, and why.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Piece {
    /// The resolution to draw at, along one axis. Never 0, whatever the status.
    pub percent: u8,
    /// Whether that holds the frame rate.
    pub status: Status,
    /// How many frames were profiled here.
    pub samples: u64,
    /// The time on the GPU that is expected at `percent`.
    pub gpu_ms: Option<f32>,
    /// The time that no resolution shortens: the CPU's, or that of a frame which is late while
    /// its GPU is not.
    pub cpu_ms: Option<f32>,
    /// The time that a frame was allowed.
    pub budget_ms: Option<f32>,
}

/// Whether a piece holds the frame rate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    /// It does.
    Holds,
    /// It does not, and no resolution helps. Files show this as a percentage of 0.
    CpuBound,
    /// It does not, even at the lowest level.
    TooSlow,
    /// Nobody knows: no frame was profiled here.
    NoSamples,
}

impl Table {
    /// Every track in every scenario.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// A track in a scenario, or else as it was baked with no scenario. This is a search: do it
    /// when the track is loaded. A name may be in any Unicode form.
    pub fn track(&self, name: &str, scenario: &str) -> Option<&Track> {
        let find_by = |is_same: fn(&str, &str) -> bool, scenario| {
            self.tracks.iter().find(|t| is_same(&t.name, name) && is_same(&t.scenario, scenario))
        };
        // A table of the first release may have a track in two forms, each with its own pieces.
        let find =
            |scenario| find_by(str::eq, scenario).or_else(|| find_by(names::is_same, scenario));
        find(scenario).or_else(|| find(""))
    }

    /// The pieces with a status, each as its track and its number.
    pub(crate) fn pieces_that_are(&self, status: Status) -> impl Iterator<Item = (&Track, usize)> {
        let all = self.tracks.iter().flat_map(|t| (0..t.pieces.len()).map(move |index| (t, index)));
        all.filter(move |&(track, index)| track.pieces[index].status == status)
    }
}

impl Track {
    /// The percentage to draw at, in constant time and with no allocation. It is never 0. A
    /// position off either end counts as the piece at that end.
    pub fn percent_at(&self, position: f32) -> u8 {
        self.pieces[self.piece_at(position)].percent
    }

    fn piece_at(&self, position: f32) -> usize {
        ((position / self.piece_length) as usize).min(self.pieces.len() - 1)
    }

    /// A piece's percentage and its GPU time there, if those are known.
    fn baked(&self, piece: usize) -> Option<(u8, f32)> {
        self.pieces.get(piece).and_then(|piece| Some((piece.percent, piece.gpu_ms?)))
    }

    /// The track's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The scenario, which may be empty.
    pub fn scenario(&self) -> &str {
        &self.scenario
    }

    /// What its positions are measured in.
    pub fn unit(&self) -> Unit {
        self.unit
    }
}

impl Unit {
    const ALL: [Self; 2] = [Self::Metres, Self::Seconds];

    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Self::Metres => "m",
            Self::Seconds => "s",
        }
    }
}

impl Status {
    const ALL: [Self; 4] = [Self::Holds, Self::CpuBound, Self::TooSlow, Self::NoSamples];

    /// What files call it.
    pub(crate) fn keyword(self) -> &'static str {
        match self {
            Self::Holds => "ok",
            Self::CpuBound => "cpu_bound",
            Self::TooSlow => "too_slow",
            Self::NoSamples => "no_samples",
        }
    }
}

impl fmt::Display for Track {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&label(&self.name, &self.scenario))
    }
}

/// A width or a height at a percentage, to the nearest pixel and at least 1.
pub fn scaled(pixels: u32, percent: u8) -> u32 {
    let scaled = (u64::from(pixels) * u64::from(percent) + 50) / 100;
    u32::try_from(scaled).unwrap_or(u32::MAX).max(1)
}

#[cfg(test)]
mod tests;

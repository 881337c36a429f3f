//! A table as Rust source that needs no crate, not even `std`.

use super::{array_lines, unit_comment};
use crate::Table;
use std::io::{self, Write};

/// It has no inner attribute or inner doc comment, so that `include!` can take it.
const START: &str = r#"// A resolution table, written by `scale bake`. Bake it again instead of editing it.

/// One track in one scenario, cut into pieces of equal length.
#[derive(Clone, Copy, Debug)]
pub struct Track {
    /// The track's name.
    pub name: &'static str,
    /// The scenario, which may be empty.
    pub scenario: &'static str,
    piece_length: f32,
    percents: &'static [u8],
}

impl Track {
    /// The percentage to draw at, along one axis, in constant time. It is never 0. A position
    /// off either end counts as the piece at that end.
    pub fn percent_at(&self, position: f32) -> u8 {
        let piece = (position / self.piece_length) as usize;
        self.percents[piece.min(self.percents.len() - 1)]
    }
}

/// A track in a scenario, or else as it was baked with no scenario. This is a search: do it when
/// the track is loaded.
pub fn track(name: &str, scenario: &str) -> Option<&'static Track> {
    let find = |scenario| TRACKS.iter().find(|t| t.name == name && t.scenario == scenario);
    find(scenario).or_else(|| find(""))
}

/// Every track in every scenario.
#[rustfmt::skip]
pub static TRACKS: &[Track] = &[
"#;

pub fn write(table: &Table, out: &mut impl Write) -> io::Result<()> {
    out.write_all(START.as_bytes())?;
    for track in &table.tracks {
        writeln!(out, "    Track {{")?;
        writeln!(out, "        name: {:?},", track.name)?;
        writeln!(out, "        scenario: {:?},", track.scenario)?;
        writeln!(
            out,
            "        piece_length: {:?}, // {}",
            track.piece_length,
            unit_comment(track)
        )?;
        writeln!(out, "        percents: &[")?;
        array_lines(track).try_for_each(|line| writeln!(out, "            {line}"))?;
        writeln!(out, "        ],\n    }},")?;
    }
    writeln!(out, "];")
}

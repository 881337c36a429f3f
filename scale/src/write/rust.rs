//! A table as Rust source that needs no crate, not even `std`.

use super::{forms, percent_lines, time_lines, unit_comment};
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
    gpu_ms: &'static [f32],
}

impl Track {
    /// The percentage to draw at, along one axis, in constant time. It is never 0. A position
    /// off either end counts as the piece at that end.
    pub fn percent_at(&self, position: f32) -> u8 {
        self.percents[self.piece_at(position)]
    }

    #[allow(dead_code)]
    fn baked(&self, piece: usize) -> Option<(u8, f32)> {
        Some((*self.percents.get(piece)?, self.gpu_ms[piece]))
    }

    fn piece_at(&self, position: f32) -> usize {
        ((position / self.piece_length) as usize).min(self.percents.len() - 1)
    }
}

/// A track in a scenario, or else as it was baked with no scenario. This is a search: do it when
/// the track is loaded.
pub fn track(name: &str, scenario: &str) -> Option<&'static Track> {
    let baked = |name| UNICODE_FORMS.iter().find(|it| it.0 == name).map_or(name, |it| it.1);
    let (name, scenario) = (baked(name), baked(scenario));
    let find = |scenario| TRACKS.iter().find(|t| t.name == name && t.scenario == scenario);
    find(scenario).or_else(|| find(""))
}

/// Every track in every scenario.
#[rustfmt::skip]
#[allow(clippy::approx_constant, clippy::excessive_precision)]
pub static TRACKS: &[Track] = &[
"#;

const FORMS_START: &str = "
/// Each other Unicode form of a name, and the form that was baked.
#[rustfmt::skip]
static UNICODE_FORMS: &[(&str, &str)] = &[
";

const GUARD_START: &str = "
#[allow(unused_imports)]
pub use self::guard::{Choice, Guard};

#[allow(dead_code)]
mod guard {
";

/// The library's own, so that the two cannot differ.
const GUARD: &str = include_str!("../table/guard.rs");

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
        percent_lines(track).try_for_each(|line| writeln!(out, "            {line}"))?;
        writeln!(out, "        ],\n        gpu_ms: &[")?;
        time_lines(track, "").try_for_each(|line| writeln!(out, "            {line}"))?;
        writeln!(out, "        ],\n    }},")?;
    }
    write!(out, "];\n{FORMS_START}")?;
    forms(table).iter().try_for_each(|pair| writeln!(out, "    {pair:?},"))?;
    write!(out, "];\n{GUARD_START}")?;
    GUARD.lines().try_for_each(|line| writeln!(out, "{}", format!("    {line}").trim_end()))?;
    writeln!(out, "}}")
}

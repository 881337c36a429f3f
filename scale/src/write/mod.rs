//! A table as data or as source code.

mod c;
mod rust;

use crate::table::other_forms;
use crate::{Piece, Status, Table, Track, Unit};
use retake_shell::sheet::text_cell;
use serde_json::json;
use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Csv,
    Json,
    /// A C header with its own lookup
    #[value(alias = "h")]
    C,
    /// A Rust module with its own lookup
    #[value(alias = "rs")]
    Rust,
}

impl Format {
    pub fn of_extension(path: &Path) -> Option<Self> {
        clap::ValueEnum::from_str(path.extension()?.to_str()?, true).ok()
    }

    pub fn write(self, table: &Table, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Csv => csv(table, out),
            Self::Json => json(table, out),
            Self::C => c::write(table, out),
            Self::Rust => rust::write(table, out),
        }
    }
}

/// A piece's `percent` and `fallback_percent`: data marks a CPU-bound piece with 0.
fn marked_percent(piece: &Piece) -> (u8, Option<u8>) {
    if piece.status == Status::CpuBound { (0, Some(piece.percent)) } else { (piece.percent, None) }
}

/// A time as JSON has it: to a tenth of a microsecond, without the noise of a widened float.
pub fn rounded(ms: impl Into<f64>) -> f64 {
    (ms.into() * 1e4).round() / 1e4
}

fn csv(table: &Table, out: &mut impl Write) -> io::Result<()> {
    writeln!(
        out,
        "track,piece,percent,scenario,status,fallback_percent,piece_length,unit,samples,gpu_ms,\
         cpu_ms,budget_ms"
    )?;
    for track in &table.tracks {
        let (name, scenario) = (text_cell(&track.name), text_cell(&track.scenario));
        let (length, unit) = (track.piece_length, track.unit.symbol());
        for (index, piece) in track.pieces.iter().enumerate() {
            let (percent, fallback) = marked_percent(piece);
            let fallback = fallback.map(|percent| percent.to_string()).unwrap_or_default();
            let (status, samples) = (piece.status.keyword(), piece.samples);
            let [gpu, cpu, budget] = [piece.gpu_ms, piece.cpu_ms, piece.budget_ms]
                .map(|ms| ms.map(|ms| format!("{ms:.4}")).unwrap_or_default());
            writeln!(
                out,
                "{name},{index},{percent},{scenario},{status},{fallback},{length},{unit},\
                 {samples},{gpu},{cpu},{budget}"
            )?;
        }
    }
    Ok(())
}

/// A piece to a line, which suits a diff and costs no memory.
fn json(table: &Table, out: &mut impl Write) -> io::Result<()> {
    let piece = |(index, piece): (usize, &Piece)| {
        let (percent, fallback) = marked_percent(piece);
        json!({
            "piece": index,
            "percent": percent,
            "status": piece.status.keyword(),
            "fallback_percent": fallback,
            "samples": piece.samples,
            "gpu_ms": piece.gpu_ms.map(rounded),
            "cpu_ms": piece.cpu_ms.map(rounded),
            "budget_ms": piece.budget_ms.map(rounded),
        })
    };
    let comma = |nth: usize| if nth == 0 { "" } else { "," };
    write!(out, r#"{{"tracks":["#)?;
    for (nth, track) in table.tracks.iter().enumerate() {
        let [name, scenario] = [&track.name, &track.scenario].map(|text| json!(text));
        let (length, unit) = (track.piece_length, track.unit.symbol());
        write!(out, "{}\n  ", comma(nth))?;
        write!(out, r#"{{"track":{name},"scenario":{scenario},"#)?;
        write!(out, r#""piece_length":{length},"unit":"{unit}","pieces":["#)?;
        for numbered in track.pieces.iter().enumerate() {
            write!(out, "{}\n    {}", comma(numbered.0), piece(numbered))?;
        }
        write!(out, "\n  ]}}")?;
    }
    writeln!(out, "\n]}}")
}

/// A track's percentages as the lines of an array, the same in C and in Rust.
fn percent_lines(track: &Track) -> impl Iterator<Item = String> {
    array_lines(track, 16, |piece| piece.percent.to_string())
}

/// The same for its GPU times, with 0 for one that is not known. C needs a `suffix` for a float.
fn time_lines(track: &Track, suffix: &str) -> impl Iterator<Item = String> {
    array_lines(track, 8, move |piece| format!("{:.4}{suffix}", piece.gpu_ms.unwrap_or(0.0)))
}

fn array_lines(
    track: &Track,
    per_line: usize,
    item: impl Fn(&Piece) -> String,
) -> impl Iterator<Item = String> {
    let line =
        move |pieces: &[Piece]| Vec::from_iter(pieces.iter().map(|it| item(it) + ",")).join(" ");
    track.pieces.chunks(per_line).map(line)
}

/// Each other Unicode form of a name, and the name. Source code has no library to convert them.
fn forms(table: &Table) -> BTreeSet<(String, &str)> {
    let names = table.tracks.iter().flat_map(|track| [&track.name[..], &track.scenario]);
    names.flat_map(|name| other_forms(name).map(move |form| (form, name))).collect()
}

/// What a comment in source code says about a track's positions.
fn unit_comment(track: &Track) -> &'static str {
    if track.unit == Unit::Seconds { "seconds: cut by time" } else { "metres" }
}

//! `scale`, on profiles and captures whose right answers are known.

mod bake;
mod captures;
mod compare;
mod eval;
mod faults;
mod names;
mod profiles;
mod racer;
mod report;
mod source;

use crate::support::{Run, Scratch};

const PROFILE: &str = "track,piece,percent,cpu_ms,gpu_ms";

fn with_file(name: &str, contents: impl AsRef<[u8]>) -> Scratch {
    let scratch = Scratch::new();
    scratch.write(name, contents);
    scratch
}

/// A profile of the track `a` at 100%, with a frame in each piece.
fn lap(gpu_ms: &[f64]) -> String {
    let rows = gpu_ms.iter().enumerate().map(|(piece, ms)| format!("a,{piece},100,2,{ms}\n"));
    format!("{PROFILE}\n{}", rows.collect::<String>())
}

/// One column of a printed table, with spaces between its cells.
#[track_caller]
fn column(table: &Run, title: &str) -> String {
    let text = table.text();
    let mut rows = text.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let at = rows.next().unwrap().iter().position(|&found| found == title).unwrap();
    rows.map(|row| row[at]).collect::<Vec<_>>().join(" ")
}

/// The percentages that a profile bakes to.
#[track_caller]
fn baked(profile: impl AsRef<[u8]>, options: &str) -> String {
    let run = with_file("in.csv", profile).sh(&format!("scale bake in.csv {options}"));
    column(&run.ok(), "percent")
}

/// Printed lines, with single spaces between their words.
fn lines(run: &Run) -> Vec<String> {
    run.text().lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

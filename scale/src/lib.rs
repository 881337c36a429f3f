//! Resolution tables: where the camera follows a known path, a game can know before a frame what
//! resolution it can afford.
//!
//! `scale bake` makes a table from profiled laps, and a game looks it up:
//!
//! ```no_run
//! # fn main() -> anyhow::Result<()> {
//! let table = retake_scale::Table::read("table.csv".as_ref())?;
//! let track = table.track("coast", "rivals").expect("the track was profiled");
//!
//! // Each frame:
//! let percent = track.percent_at(1234.5);
//! let width = retake_scale::scaled(3840, percent);
//! # Ok(()) }
//! ```
//!
//! A game that would rather not read a file can compile in the Rust or C source that `scale bake`
//! writes, which needs no library.

#[cfg(feature = "cli")]
mod bake;
#[cfg(feature = "cli")]
mod budget;
#[cfg(feature = "cli")]
mod capture;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod columns;
#[cfg(feature = "cli")]
mod eval;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "cli")]
mod statistic;
#[cfg(feature = "cli")]
mod stats;
mod table;
#[cfg(feature = "cli")]
mod write;

pub use table::{Piece, Status, Table, Track, Unit, scaled};

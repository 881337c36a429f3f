//! Resolution tables: where the camera follows a known path, a game can know before a frame what
//! resolution it can afford.
//!
//! `scale bake` makes a table from profiled laps, and a game looks it up:
//!
//! ```
//! let csv = "track,piece,percent\ncoast,0,100\ncoast,1,80";
//! let table = retake_scale::Table::parse("table.csv", csv)?;
//! let track = table.track("coast", "rivals").expect("the track was profiled");
//!
//! // Each frame:
//! let percent = track.percent_at(234.5);
//! assert_eq!(retake_scale::scaled(3840, percent), 3072);
//! # Ok::<(), retake_scale::Error>(())
//! ```
//!
//! A [`Guard`] corrects the table on a slower or busier machine:
//!
//! ```
//! # let table = retake_scale::Table::parse("", "track,piece,percent,gpu_ms\ncoast,0,100,14")?;
//! # let track = table.track("coast", "").unwrap();
//! let mut guard = retake_scale::Guard::new(16.7, &[100, 90, 80, 70, 60, 50]);
//!
//! // Each frame:
//! let choice = guard.choose(track, 234.5);
//! assert_eq!(choice.percent, 100);
//! // When the GPU has told that frame's time:
//! guard.observe(choice, 22.0);
//! assert!(guard.choose(track, 235.5).percent < 100);
//! # Ok::<(), retake_scale::Error>(())
//! ```
//!
//! A game that would rather not read a file can compile in the Rust or C source that `scale bake`
//! writes, which needs no library.

// What only the tool reads of a table is checked for use when the tool is built.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod bake;
#[cfg(feature = "cli")]
mod budget;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod capture;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod columns;
#[cfg(feature = "cli")]
mod compare;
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

pub use table::{Choice, Error, Guard, Table, Track, Unit, scaled};
use table::{Piece, Status};

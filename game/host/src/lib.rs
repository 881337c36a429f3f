//! Runs a game under a take: its process, its home, its checks and its tweaks.
//!
//! [`record`] and [`replay`] are two users of one loop, which orders frames ahead of the game and
//! gathers what comes back. A [`Viewer`] asks for pictures and receives them.
//!
//! This crate is internal to Retake. Its interface may change in any release.

mod connection;
mod home;
mod identity;
mod launch;
mod locale;
mod record;
mod redraw;
mod replay;
mod reported;
mod runner;
mod sounds;
pub mod tweaks;
mod viewer;

pub use home::Home;
pub use launch::{GameArgs, Graphics, has_display};
pub use record::{Astray, Continuation, Input, RecordOptions, Recorded, record, record_after};
pub use redraw::{Grid, Sharpness};
pub use replay::{CheckArgs, Cursor, ReplayOptions, Verdict, replay};
pub use retake_wire::{HandOver, Hello, Integration, Notice, NoticeKind, ProfileRow};
pub use runner::TimedOut;
pub use viewer::{Nobody, Viewer};

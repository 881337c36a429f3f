//! What the end-to-end tests share.

mod display;
mod games;
mod run;
mod scratch;
mod tab;

pub use display::Display;
pub use run::{Background, Run, wait_until};
pub use scratch::{Scratch, source};
pub use tab::Tab;

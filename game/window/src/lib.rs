//! A window and a speaker, for Retake's own two games.
//!
//! This crate is internal to Retake. Its interface may change in any release.

mod alsa;
mod speaker;
mod window;

pub use minifb::Key;
pub use retake_mix::Sounds;
pub use speaker::Speaker;
pub use window::Window;

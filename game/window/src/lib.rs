//! A window, a speaker and 2D drawing, for Retake's own two games.
//!
//! This crate is internal to Retake. Its interface may change in any release.

mod alsa;
mod canvas;
mod font;
mod speaker;
mod window;

pub use canvas::{Canvas, Rgba, Stencil};
pub use font::{Align, Font, Pen, Typeface};
pub use minifb::Key;
pub use retake_mix::Sounds;
pub use speaker::Speaker;
pub use window::Window;

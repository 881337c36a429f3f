//! Shapes and text on an RGBA picture, for `play --overlay`, captions and Retake's own two games.
//!
//! This crate is internal to Retake. Its interface may change in any release.

mod canvas;
mod font;

pub use canvas::{Canvas, Rgba, Stencil};
pub use font::{Align, Font, Pen, Typeface, glyph_outline};

//! What the player does and sees.

pub mod sdl;

//! What the player does and sees.

pub mod route;
pub mod sdl;
pub mod x11;

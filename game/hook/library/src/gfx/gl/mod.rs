//! OpenGL, whichever library gave the game its context.

mod api;
mod calls;
mod discard;
mod read;
mod textures;
mod uploads;
mod vertices;

pub use calls::stand_in_for;
pub use read::read;

/// The game has a new context.
pub fn begin_context() {
    discard::forget();
    textures::forget();
}

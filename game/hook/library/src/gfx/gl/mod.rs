//! OpenGL, whichever library gave the game its context.

pub mod api;
mod buffers;
mod calls;
mod discard;
mod read;
mod textures;
mod uniforms;
mod uploads;
mod vertices;

pub use read::read;

use crate::os::{Address, StandIn, Text, active, find_stand_in};

pub const STAND_INS: &[&[StandIn]] = &[calls::STAND_INS, uniforms::STAND_INS, buffers::STAND_INS];

/// What to give a game that looks a function up, where the driver would give `real`.
pub fn stand_in_for(name: Text, real: Option<Address>) -> Option<Address> {
    let ours = STAND_INS.iter().find_map(|list| find_stand_in(list, name));
    real.map(|real| ours.filter(|_| active().is_some()).unwrap_or(real))
}

/// The game has a new context.
pub fn begin_context() {
    discard::forget();
    textures::forget();
}

//! OpenGL, whichever library gave the game its context.

pub mod api;
mod attachments;
mod blits;
mod blocks;
mod buffers;
mod calls;
mod discard;
mod names;
mod read;
pub mod redraw;
mod samplers;
mod settings;
mod skipped;
mod unhashed;
mod uploads;
mod values;
mod vertices;

pub use discard::{discarding, end_picture};
pub use read::{keep, read};

use crate::os::{Address, StandIn, Text, active, core, find_stand_in, may_be_game};

const STAND_INS: &[&[StandIn]] = &[
    calls::STAND_INS,
    values::STAND_INS,
    settings::STAND_INS,
    buffers::STAND_INS,
    blocks::STAND_INS,
    blits::STAND_INS,
    discard::STAND_INS,
    skipped::STAND_INS,
    unhashed::STAND_INS,
];

/// Ours of this name, if there is one.
pub fn stand_in(name: Text) -> Option<Address> {
    STAND_INS.iter().chain(&redraw::EXPORTED).find_map(|list| find_stand_in(list, name))
}

/// What to give a game that looks a function up, where the driver would give `real`.
pub fn stand_in_for(name: Text, real: Option<Address>) -> Option<Address> {
    real.map(|real| stand_in(name).filter(|_| active().is_some()).unwrap_or(real))
}

/// Whether the current context draws with the processor, for want of a graphics card.
pub fn is_software() -> bool {
    const RENDERER: u32 = 0x1f01;
    let renderer = String::from_utf8_lossy(api::glGetString(RENDERER).bytes());
    ["llvmpipe", "softpipe", "SwiftShader"].iter().any(|name| renderer.contains(name))
}

/// The game has a new context.
pub fn begin_context() {
    redraw::check_context();
    discard::forget();
    names::forget();
    blocks::forget();
    buffers::forget();
}

/// Whether to hash one of the calls that behaviour 1 leaves out of the check.
fn is_hashed() -> bool {
    may_be_game() && core().rules.wide_gl_hash
}

/// Hashes what a drawing call draws with.
fn hash_state() {
    names::TEXTURES.lock().hash(0);
    if is_hashed() {
        names::PROGRAMS.lock().hash_name(blocks::hash_in_use());
        core().drawn.add_settings();
    }
}

//! What only SDL2 has, or has in another shape than SDL3.

mod audio;
mod events;
mod video;

pub use audio::open_speaker;
pub use events::{decode, encode};

pub const PATCHES: [super::Patches; 3] = [audio::STAND_INS, events::STAND_INS, video::STAND_INS];

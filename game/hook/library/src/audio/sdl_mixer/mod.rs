//! What SDL_mixer plays, as sound events, so that it can be mixed again with other levels.
//!
//! Only the calls that start a sound, or set something that cannot be asked for, have stand-ins.
//! The rest is read from SDL_mixer once a frame, which also catches fades, groups and time limits.

mod api;
mod calls;
mod channels;
mod files;
mod omissions;

pub use calls::STAND_INS;

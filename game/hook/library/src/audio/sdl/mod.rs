//! SDL's sound devices.

mod conversion2;
mod devices2;
mod devices3;
mod ids;
pub mod speaker;

use crate::os::{StandIn, core};
use crate::sdl::Version;

/// The stand-ins for a version of SDL.
pub fn stand_ins(version: Version) -> Vec<&'static [StandIn]> {
    match version {
        Version::Sdl2 if core().rules.one_sdl2 => vec![devices2::STAND_INS, conversion2::STAND_INS],
        Version::Sdl2 => vec![devices2::STAND_INS],
        Version::Sdl3 if core().rules.as_seen => {
            vec![devices3::STAND_INS, devices3::finishes::STAND_INS]
        }
        Version::Sdl3 => vec![devices3::STAND_INS],
    }
}

/// SDL closes all of its devices.
pub fn forget() {
    core().audio.close_all(ids::LIBRARY);
    speaker::forget();
}

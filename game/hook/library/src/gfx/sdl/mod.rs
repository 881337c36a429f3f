//! SDL's three ways to a picture: its renderer, the window's surface and OpenGL.

mod blits2;
mod draws;
mod opengl;
mod renderer;
mod renderer2;
mod renderer3;
mod surfaces;
mod textures;

pub use renderer::forget_window;

use crate::os::{StandIn, core};
use crate::sdl::Version;

/// The stand-ins for a version of SDL.
pub fn stand_ins(version: Version) -> Vec<&'static [StandIn]> {
    let mut all = vec![draws::STAND_INS, opengl::STAND_INS, renderer::STAND_INS];
    all.extend([surfaces::STAND_INS, textures::STAND_INS]);
    match version {
        Version::Sdl2 if core().rules.one_sdl2 => {
            all.extend([renderer2::STAND_INS, blits2::STAND_INS])
        }
        Version::Sdl2 => all.push(renderer2::STAND_INS),
        Version::Sdl3 => all.push(renderer3::STAND_INS),
    }
    all
}

/// SDL is about to close everything.
pub fn forget() {
    opengl::forget();
    renderer::forget();
    surfaces::forget();
}

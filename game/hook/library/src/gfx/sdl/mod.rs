//! SDL's three ways to a picture: its renderer, the window's surface and OpenGL.

mod blits2;
mod cover;
mod draws;
mod first_check;
mod images;
pub mod opengl;
mod renderer;
mod renderer2;
mod renderer3;
mod surfaces;
mod textures;

use crate::os::{StandIn, core};
use crate::sdl::{Version, Window};

/// The stand-ins for a version of SDL.
pub fn stand_ins(version: Version) -> Vec<&'static [StandIn]> {
    let mut all = vec![opengl::STAND_INS, renderer::STAND_INS, surfaces::STAND_INS];
    if core().rules.wide_sdl_hash {
        all.extend([draws::STAND_INS, textures::STAND_INS]);
    } else {
        all.extend([first_check::draws::STAND_INS, first_check::textures::STAND_INS]);
    }
    match version {
        Version::Sdl2 if core().rules.one_sdl2 => {
            all.extend([renderer2::STAND_INS, blits2::STAND_INS])
        }
        Version::Sdl2 => all.push(renderer2::STAND_INS),
        Version::Sdl3 => all.push(renderer3::STAND_INS),
    }
    all
}

/// The game is about to destroy a window.
pub fn forget_window(window: Window) {
    renderer::forget_window(window);
    surfaces::forget_window(window);
}

/// SDL is about to close everything.
pub fn forget() {
    opengl::forget();
    renderer::forget();
    surfaces::forget();
}

//! SDL's three ways to a picture: its renderer, the window's surface and OpenGL.

mod draws;
mod opengl;
mod renderer;
mod renderer2;
mod renderer3;
mod surfaces;
mod textures;

pub use renderer::forget_window;

use crate::os::StandIn;
use crate::sdl::Version;

/// The stand-ins for a version of SDL.
pub fn stand_ins(version: Version) -> Vec<&'static [StandIn]> {
    let own = if version == Version::Sdl2 { renderer2::STAND_INS } else { renderer3::STAND_INS };
    vec![
        draws::STAND_INS,
        opengl::STAND_INS,
        renderer::STAND_INS,
        surfaces::STAND_INS,
        textures::STAND_INS,
        own,
    ]
}

/// SDL is about to close everything.
pub fn forget() {
    opengl::forget();
    renderer::forget();
    surfaces::forget();
}

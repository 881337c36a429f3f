//! Windows and input through SDL.

mod clipboard;
mod cursors;
mod dialogs;
mod display2;
mod display3;
mod events2;
mod events3;
mod gamepads;
mod gamma;
mod input;
mod main_loop3;
pub mod native;
mod own_queue;
mod pixel_format;
pub mod player;
mod queue;
mod requests;
pub mod video;
mod viewport;
pub mod windows;

pub use cursors::real_cursor;
pub use display2::create_window as create_window2;
pub use display3::create_window as create_window3;
pub use queue::install_filter;
pub use viewport::{forget_viewport, with_viewport};

use crate::os::{StandIn, core};
use crate::sdl::Version;
use retake_events::{Event, HookRules, Size};
use retake_hook_core::backend;

/// The stand-ins for a version of SDL.
pub fn stand_ins(version: Version) -> Vec<&'static [StandIn]> {
    let mut all = vec![gamepads::STAND_INS, input::STAND_INS, windows::STAND_INS];
    match version {
        Version::Sdl2 => all.extend([display2::STAND_INS, input::two::STAND_INS]),
        Version::Sdl3 => {
            all.extend([display3::STAND_INS, input::three::STAND_INS, main_loop3::STAND_INS]);
        }
    }
    if version == Version::Sdl2 && core().rules.one_sdl2 {
        all.extend([own_queue::STAND_INS, viewport::STAND_INS]);
    }
    // A later stand-in takes the place of an earlier one.
    let rules = core().rules;
    if rules.one_display {
        all.extend([clipboard::STAND_INS, dialogs::STAND_INS, native::STAND_INS]);
        all.extend([pixel_format::STAND_INS, requests::STAND_INS]);
    }
    if rules.one_display || core().settings.options.iter().any(|it| &*it.name == HookRules::CURSOR)
    {
        all.push(cursors::STAND_INS);
    }
    all.extend(rules.as_seen.then_some(gamma::STAND_INS));
    all
}

/// SDL is about to close everything.
pub fn forget() {
    cursors::forget();
    pixel_format::forget();
    player::forget();
    own_queue::forget();
    windows::forget();
}

pub struct Sdl;

impl backend::Window for Sdl {
    fn poll_player(&self) -> Vec<Event> {
        queue::poll_player()
    }

    fn resize(&self, size: Size) {
        windows::resize(size);
    }
}

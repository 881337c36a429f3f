//! Where SDL opens its window. Most games need no X server for it, but Vulkan and GLX do.

use super::queue;
use crate::os::core;
use crate::os::modules::{self, Owner};
use crate::sdl::{OVERRIDE, api, is_sdl3};
use crate::window::route::{self, Route, route};
use crate::window::x11::{self, Source};
use retake_hook_core::thread::as_system;
use std::ffi::CStr;

pub const VIDEO: u32 = 0x20;

/// A game that has one of these finds out too late, or not at all, that there is no X.
const NEED_X: [&CStr; 4] =
    [c"glewInit", c"glXGetCurrentDisplay", c"glXQueryVersion", c"SDL_CreateGPUDevice"];

/// Decides, as SDL is about to start its video.
pub fn choose_route() {
    if route() == Route::SdlOnServer {
        return;
    }
    let needs_x = |module: &modules::Module| {
        let is_games = module.owner() == Owner::Game && !module.is_named(&["libSDL"]);
        is_games && NEED_X.into_iter().any(|name| module.mentions(name))
    };
    if core().rules.private_display && modules::any(needs_x) {
        use_server()
    } else {
        route::set(Route::Sdl)
    }
}

/// Has SDL open its windows on the private server, even if its video has started.
pub fn use_server() {
    if route() == Route::SdlOnServer {
        return;
    }
    route::set(Route::SdlOnServer);
    x11::note_source(Source::HashedCalls);
    let hint = if is_sdl3() { c"SDL_VIDEO_DRIVER" } else { c"SDL_VIDEODRIVER" };
    api::SDL_SetHintWithPriority(hint.into(), c"x11".into(), OVERRIDE);
    as_system(|| {
        let stop = || (api::SDL_WasInit(VIDEO) != 0).then(|| api::SDL_QuitSubSystem(VIDEO));
        for _ in 0..std::iter::from_fn(stop).take(u8::MAX.into()).count() {
            api::SDL_InitSubSystem(VIDEO);
        }
        queue::install_filter();
    });
}

//! Where SDL opens its window. Most games need no X server for it, but Vulkan and GLX do.

use super::{pixel_format, queue};
use crate::os::core;
use crate::os::modules::{self, Module, Owner};
use crate::sdl::{OVERRIDE, api, is_sdl3};
use crate::window::route::{self, Route, route};
use crate::window::x11::{self, Source};
use retake_hook_core::thread::as_system;
use retake_wire::NoticeKind;
use std::env;
use std::ffi::CStr;

pub const VIDEO: u32 = 0x20;
const EVENTS: u32 = 0x4000;

/// A game that has one of these finds out too late, or not at all, that there is no X. Any X will
/// do, so in live play it stays on the desktop, and has the graphics card with no copy.
const ASK_GLX: [&CStr; 6] = [
    c"glewInit",
    c"glXGetCurrentContext",
    c"glXGetCurrentDisplay",
    c"glXGetCurrentDrawable",
    c"glXQueryExtensionsString",
    c"glXQueryVersion",
];
/// With these a game presents where only the private server lets the hook see it.
const PRESENT_UNSEEN: [&CStr; 5] = [
    c"SDL_ClaimWindowForGPUDevice",
    c"SDL_CreateGPURenderer",
    c"glXSwapBuffers",
    c"vkCreateXcbSurfaceKHR",
    c"vkCreateXlibSurfaceKHR",
];

fn mentions_any(module: &Module, functions: &[&CStr]) -> bool {
    let is_games = module.owner() == Owner::Game && !module.is_named(&["libSDL"]);
    is_games && functions.iter().any(|name| module.mentions(name))
}

/// A toolkit that a game is only linked with may have those too, but has nothing to do with SDL.
fn presents_unseen(module: &Module) -> bool {
    mentions_any(module, &PRESENT_UNSEEN) && module.holds(b"\0SDL_")
}

fn ask_for_x(priority: std::ffi::c_int) {
    let hint = if is_sdl3() { c"SDL_VIDEO_DRIVER" } else { c"SDL_VIDEODRIVER" };
    api::SDL_SetHintWithPriority(hint.into(), c"x11".into(), priority);
}

/// Decides, as SDL is about to start its video.
pub fn choose_route() {
    let is_under_way = core().frame_end().is_some();
    match route() {
        _ if !core().rules.private_display => route::set(Route::Sdl),
        // SDL forgets its hints when it quits.
        Route::SdlOnServer => ask_for_x(OVERRIDE),
        // The game's window may be its own, with SDL only for sound and pads.
        Route::Server if is_under_way => {}
        _ if modules::any(presents_unseen) => use_server(),
        _ if !modules::any(|module| mentions_any(module, &ASK_GLX)) => route::set(Route::Sdl),
        _ if !core().settings.live => use_server(),
        _ => {
            route::set(Route::Sdl);
            if as_system(|| env::var_os("DISPLAY")).is_some() {
                ask_for_x(0);
            }
        }
    }
}

/// Decides again, as the game is about to make a window and has none.
pub fn prepare_for_first_window(is_for_opengl: bool) {
    choose_route();
    let is_nowhere = route() == Route::Sdl && !core().settings.live;
    if route() == Route::Server {
        use_server();
    } else if is_nowhere && is_for_opengl && pixel_format::needs_a_real_window() {
        let path = env::var_os("PATH").unwrap_or_default();
        if env::split_paths(&path).any(|folder| folder.join("Xvfb").is_file()) {
            // New versions of Mesa have no sRGB in Xvfb's GLX, and EGL has no accumulation buffer.
            if !pixel_format::accumulates() {
                for hint in [c"SDL_VIDEO_X11_FORCE_EGL", c"SDL_VIDEO_FORCE_EGL"] {
                    api::SDL_SetHintWithPriority(hint.into(), c"1".into(), OVERRIDE);
                }
            }
            return use_server();
        }
        core().outbox.notice(
            NoticeKind::Other,
            "the game asks OpenGL for sRGB or an accumulation buffer, which Retake can give it only \
             with Xvfb. Install Xvfb, or the video's colours and effects may be wrong",
        );
    }
}

/// Has SDL open its windows on the private server, even if its video has started.
pub fn use_server() {
    if route() == Route::SdlOnServer {
        return;
    }
    route::set(Route::SdlOnServer);
    x11::note_source(Source::HashedCalls);
    ask_for_x(OVERRIDE);
    if api::SDL_WasInit(VIDEO) == 0 {
        return;
    }
    as_system(|| {
        // The game's events must outlast its video.
        api::SDL_InitSubSystem(EVENTS);
        let stop = || (api::SDL_WasInit(VIDEO) != 0).then(|| api::SDL_QuitSubSystem(VIDEO));
        for _ in 0..std::iter::from_fn(stop).take(u8::MAX.into()).count() {
            api::SDL_InitSubSystem(VIDEO);
        }
        api::SDL_QuitSubSystem(EVENTS);
        queue::install_filter();
    });
}

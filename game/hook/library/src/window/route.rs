//! Which display a call leads to. A game that calls X gets the private server. Only SDL, in live
//! play, gets the user's desktop. The environment stays as it is, and is only shown differently, so
//! that a program that needs no hook, such as a game with the SDK, finds its desktop.

use super::x11::graphics;
use crate::os::{self, Caller, Text};
use retake_hook_core::thread::{self, Behalf, Role};
use std::cell::Cell;
use std::ffi::CStr;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::SeqCst};

/// No server has this number. Whichever one a game names, it gets the private one.
pub const DISPLAY: &CStr = c":7355";

/// What the game finds in the environment, so that it looks for no Wayland, bus or input method.
const PRIVATE: [(&CStr, Option<&CStr>); 12] = [
    (c"DISPLAY", Some(DISPLAY)),
    (c"WAYLAND_DISPLAY", None),
    (c"WAYLAND_SOCKET", None),
    (c"XDG_SESSION_TYPE", Some(c"x11")),
    (c"XDG_CURRENT_DESKTOP", None),
    (c"GDK_BACKEND", Some(c"x11")),
    (c"QT_QPA_PLATFORM", Some(c"xcb")),
    (c"DBUS_SESSION_BUS_ADDRESS", Some(os::bus::ADDRESS)),
    (c"SESSION_MANAGER", None),
    (c"XMODIFIERS", None),
    (c"GTK_IM_MODULE", None),
    (c"QT_IM_MODULE", None),
];

/// Where the game's window is.
#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    /// It has none yet.
    Unknown,
    /// It is SDL's: on the desktop in live play, and otherwise nowhere.
    Sdl,
    /// It is SDL's, on the private server, because the game needs X or Vulkan.
    SdlOnServer,
    /// The game made it through X.
    Server,
}

static ROUTE: AtomicU8 = AtomicU8::new(0);

static GAME_CALLED_X: AtomicBool = AtomicBool::new(false);
static SDL_HAS_WINDOW: AtomicBool = AtomicBool::new(false);

/// Whether the last picture was presented through SDL, and so need not be read from the server.
pub static SDL_HAS_PICTURE: AtomicBool = AtomicBool::new(false);

thread_local! {
    static IS_FOR_PLAYER: Cell<bool> = const { Cell::new(false) };
}

/// A game may start all of SDL only for its sound, and have its window from another toolkit.
pub fn route() -> Route {
    if GAME_CALLED_X.load(SeqCst) && !SDL_HAS_WINDOW.load(SeqCst) {
        Route::Server
    } else {
        chosen()
    }
}

/// Whether the game's window is on the private server.
pub fn is_on_server() -> bool {
    matches!(route(), Route::Server | Route::SdlOnServer)
}

/// Whether a call of a graphics library is that of a game that draws on the private server.
pub fn draws_on_server() -> bool {
    os::may_be_game() && is_on_server()
}

fn chosen() -> Route {
    [Route::Unknown, Route::Sdl, Route::SdlOnServer, Route::Server][usize::from(ROUTE.load(SeqCst))]
}

/// Notes that something has connected to the private server.
pub fn note_connection() {
    GAME_CALLED_X.fetch_or(is_games_call(), SeqCst);
    if chosen() == Route::Unknown {
        set(Route::Server);
    }
}

/// Notes that the game is asking SDL for a window.
pub fn note_sdl_window() {
    SDL_HAS_WINDOW.store(true, SeqCst);
}

fn is_games_call() -> bool {
    thread::role() != Role::Foreign && thread::behalf() != Behalf::System
}

pub fn set(route: Route) {
    ROUTE.store(route as u8, SeqCst);
}

/// Does work that must reach the user's desktop wherever the game's window is, such as a dialog.
pub fn on_desktop<T>(work: impl FnOnce() -> T) -> T {
    IS_FOR_PLAYER.set(true);
    let result = work();
    IS_FOR_PLAYER.set(false);
    result
}

/// Whether the calling thread is kept from the user's desktop.
pub fn is_private() -> bool {
    if !os::game_or_its_fork().is_some_and(|core| core.rules.private_display) {
        return false;
    }
    match chosen() {
        _ if IS_FOR_PLAYER.get() => false,
        Route::Unknown | Route::Sdl => is_games_call(),
        Route::SdlOnServer | Route::Server => true,
    }
}

fn look_up(caller: Caller, name: Text, real: impl FnOnce() -> Text<'static>) -> Text<'static> {
    let Some((_, shown)) = PRIVATE.iter().find(|it| Some(it.0) == name.get()) else {
        let for_graphics = || name.get().and_then(graphics::variable).map(Text::from);
        return os::sound_servers::variable(name).or_else(for_graphics).unwrap_or_else(real);
    };
    // Asking whose call it is may show that the game has the SDK.
    os::is_game(caller);
    if is_private() { shown.map(Text::from).unwrap_or_default() } else { real() }
}

with_caller! {
    real, caller;

    fn getenv | secure_getenv(name: Text) -> Text<'static> {
        look_up(caller, name, real)
    }
}

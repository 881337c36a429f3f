//! The three ways to present a picture: SDL's renderer, the window's surface and OpenGL.

use super::images::Surface;
use super::{Flag, Status, is_sdl3, window};
use crate::os::{Handle, Text, bytes_of, give, modules};
use crate::picture::{self, Target, Vsync};
use crate::world::{self, as_system};
use crate::{Shared, gl, trace};
use std::ffi::{CStr, c_int};
use std::ptr;

/// What a game can do with a renderer on OpenGL, but not with the one in software.
const BEYOND_SOFTWARE: [&CStr; 2] = [c"SDL_ComposeCustomBlendMode", c"SDL_GL_BindTexture"];

static STATE: Shared<State> = Shared::new(State::NEW);

struct State {
    renderer: Option<Renderer>,
    /// The window's surface as the game last got it. Asking SDL for it may replace it.
    surface: Handle,
    /// For OpenGL.
    swap: Vsync,
}

#[derive(Clone, Copy)]
struct Renderer {
    handle: Handle,
    window: Handle,
    software: bool,
    /// Whether the game has code to read pixels back, as some do to make sprites or masks.
    may_be_read: bool,
    vsync: Vsync,
}

impl State {
    const NEW: Self = Self { renderer: None, surface: ptr::null_mut(), swap: Vsync::Unset };
}

pub fn forget() {
    *STATE.lock() = State::NEW;
}

pub fn forget_window(window: Handle) {
    STATE.lock().renderer.take_if(|renderer| renderer.window == window);
}

/// The window's renderer, if this is it, and not one that draws on a surface of the game's.
fn on_window(handle: Handle) -> Option<Renderer> {
    STATE.lock().renderer.filter(|renderer| renderer.handle == handle)
}

pub fn vsync_of(renderer: Handle) -> Option<bool> {
    on_window(renderer).map(|renderer| renderer.vsync == Vsync::On)
}

fn vsync(on: bool) -> Vsync {
    if on { Vsync::On } else { Vsync::Off }
}

/// Whether to carry out a drawing call of this renderer's.
pub fn is_wanted(renderer: Handle) -> bool {
    let Some(Renderer { may_be_read, .. }) = on_window(renderer) else { return true };
    if sdl!(SDL_GetRenderTarget(renderer) -> Handle).is_null() {
        picture::is_wanted(Target::Window)
    } else {
        may_be_read || picture::is_wanted(Target::Texture)
    }
}

fn game_mentions(function: &CStr) -> bool {
    modules::any(|module| !module.is_system() && module.mentions(function))
}

/// Makes a window's renderer with `make`, which takes a driver's name. Only drivers whose pictures
/// can be read are tried, and with no display the cheapest goes first.
pub fn create(window: Handle, synced: bool, make: impl Fn(&CStr) -> Handle) -> Handle {
    const OVERRIDE: c_int = 2;
    static HINTED: Shared<bool> = Shared::new(false);
    let hint = c"SDL_RENDER_VSYNC".as_ptr();
    *HINTED.lock() |= sdl!(SDL_GetHintBoolean(hint, 0) -> Flag).is_set();
    sdl!(SDL_SetHintWithPriority(hint, c"0".as_ptr(), OVERRIDE) -> Flag);

    let beyond = BEYOND_SOFTWARE.into_iter().any(game_mentions);
    let mut drivers = [c"opengl", c"opengles2", c"software"];
    if !world::is_live() && window::flags(window) & window::OPENGL == 0 && !beyond {
        drivers.rotate_right(1);
    }
    let chosen = std::env::var("SDL_RENDER_DRIVER").unwrap_or_default();
    drivers.sort_by_key(|driver| driver.to_bytes() != chosen.as_bytes());

    let made =
        as_system(|| drivers.into_iter().map(|name| (make(name), name)).find(|it| !it.0.is_null()));
    let Some((handle, driver)) = made else { return ptr::null_mut() };
    let (software, vsync) = (driver == c"software", vsync(synced || *HINTED.lock()));
    let may_be_read = game_mentions(c"SDL_RenderReadPixels");
    STATE.lock().renderer = Some(Renderer { handle, window, software, may_be_read, vsync });
    if !software {
        as_system(|| window::refit_canvas(window));
    }
    handle
}

fn flush(renderer: Handle) {
    if is_sdl3() { sdl!(SDL_FlushRenderer(renderer)) } else { sdl!(SDL_RenderFlush(renderer)) }
}

/// SDL's own way to read a renderer crops to the viewport, so this reads what it drew on.
fn read(Renderer { handle, window, software, .. }: Renderer) {
    flush(handle);
    if !software {
        gl::read(window::size(window));
    } else if let Some(surface) = Surface::new(sdl!(SDL_GetWindowSurface(window) -> Handle)) {
        surface.keep();
    }
}

patches! {
    real;

    fn SDL_DestroyRenderer(handle: Handle) {
        STATE.lock().renderer.take_if(|renderer| renderer.handle == handle);
        as_system(real);
    }

    fn SDL_RenderPresent(handle: Handle) -> Status {
        let Some(renderer) = on_window(handle) else { return real() };
        if !picture::is_wanted(Target::Window) {
            as_system(|| flush(handle));
        }
        picture::present(renderer.vsync, || read(renderer), || _ = real());
        Status::ok()
    }

    fn SDL_RenderSetVSync | SDL_SetRenderVSync(handle: Handle, interval: c_int) -> Status {
        if let Some(renderer) = STATE.lock().renderer.as_mut().filter(|it| it.handle == handle) {
            renderer.vsync = vsync(interval != 0);
        }
        Status::ok()
    }

    fn SDL_GetRenderVSync(handle: Handle, interval: *mut c_int) -> Status {
        give(interval, (vsync_of(handle) == Some(true)).into());
        Status::ok()
    }

    fn SDL_RenderReadPixels(handle: Handle, a: usize, b: usize, c: usize, d: usize) -> usize {
        if on_window(handle).is_some() {
            trace::note_read_back();
        }
        as_system(real)
    }

    fn SDL_GetWindowSurface(window: Handle) -> Handle {
        let surface = as_system(real);
        STATE.lock().surface = surface;
        surface
    }

    fn SDL_UpdateWindowSurface | SDL_UpdateWindowSurfaceRects(
        window: Handle, rectangles: Handle, count: c_int
    ) -> Status {
        let surface = Surface::new(STATE.lock().surface);
        let Some(surface) = surface else { return real() };
        surface.trace();
        picture::present(Vsync::Off, || surface.keep(), || _ = real());
        Status::ok()
    }

    fn SDL_GL_LoadLibrary(path: Text) -> Status {
        as_system(real)
    }

    fn SDL_GL_CreateContext(window: Handle) -> Handle {
        as_system(|| {
            let context = real();
            // The hook keeps the pace; a wait for the real display would only make it late.
            sdl!(SDL_GL_SetSwapInterval(0) -> Status);
            window::refit_canvas(window);
            gl::begin_context();
            context
        })
    }

    fn SDL_GL_MakeCurrent(window: Handle, context: Handle) -> Status {
        as_system(|| {
            let status = real();
            window::refit_canvas(window);
            status
        })
    }

    fn SDL_GL_GetProcAddress(name: Text) -> Handle {
        gl::stand_in_for(bytes_of(name), as_system(real))
    }

    fn SDL_GL_SetSwapInterval(interval: c_int) -> Status {
        STATE.lock().swap = vsync(interval != 0);
        Status::ok()
    }

    fn SDL_GL_GetSwapInterval(interval: *mut c_int) -> c_int {
        let synced = c_int::from(STATE.lock().swap != Vsync::Off);
        if !is_sdl3() {
            return synced;
        }
        give(interval, synced);
        Status::ok().0
    }

    fn SDL_GL_SwapWindow(window: Handle) -> Status {
        let swap = STATE.lock().swap;
        picture::present(swap, || gl::read(window::size(window)), || _ = real());
        Status::ok()
    }
}

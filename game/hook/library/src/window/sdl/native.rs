//! The handle in X of an SDL window. A window that is on the desktop, or nowhere, gets a twin on the
//! private server when the game first asks. So what the game does with X goes alike in every run.

use super::windows;
use crate::os::modules::Library;
use crate::os::{Address, Opaque, Text, core};
use crate::sdl::{Flag, Window, api};
use crate::window::route::{self, Route, route};
use crate::window::x11::{self, Source};
use retake_events::Size;
use retake_hook_core::Lock;
use retake_hook_core::thread::as_system;
use std::ffi::{CStr, c_int, c_ulong};

static TWINS: Lock<Vec<Twin>> = Lock::new(Vec::new());
static DISPLAY: Lock<Opaque> = Lock::new(Opaque::NULL);

#[derive(Clone, Copy)]
struct Twin {
    of: Window,
    display: Opaque,
    id: c_ulong,
}

/// `SDL_SysWMinfo`, as it is for X.
#[repr(C)]
struct Info {
    version: [u8; 3],
    system: c_int,
    display: Opaque,
    window: c_ulong,
}

fn xlib(name: &CStr) -> Option<Address> {
    Library::load(c"libX11.so.6")?.symbol(name)
}

mod x {
    use super::{Opaque, Text, c_int, c_ulong};

    // The display is never closed, and the server checks every id.
    functions! {
        super::xlib;
        safe fn XOpenDisplay(name: Text) -> Opaque;
        safe fn XDefaultRootWindow(display: Opaque) -> c_ulong;
        safe fn XCreateSimpleWindow(
            display: Opaque, parent: c_ulong, x: c_int, y: c_int, width: u32, height: u32,
            border: u32, border_colour: c_ulong, background: c_ulong,
        ) -> c_ulong;
        safe fn XMapWindow(display: Opaque, window: c_ulong) -> c_int;
        safe fn XResizeWindow(display: Opaque, window: c_ulong, width: u32, height: u32) -> c_int;
        safe fn XDestroyWindow(display: Opaque, window: c_ulong) -> c_int;
        safe fn XSync(display: Opaque, discards: c_int) -> c_int;
    }
}

mod c {
    functions! {
        crate::sdl::original;
        safe fn SDL_GetWindowProperties(window: super::Window) -> u32;
        safe fn SDL_MinimizeWindow(window: super::Window);
    }
}

fn find(window: Window) -> Option<Twin> {
    TWINS.lock().iter().copied().find(|twin| twin.of == window)
}

/// Whether the game gets a twin, and not SDL's own answer.
fn has_twin(window: Window) -> bool {
    route() == Route::Sdl && !window.is_null() || find(window).is_some()
}

fn twin(window: Window) -> Option<Twin> {
    find(window).or_else(|| {
        let known = *DISPLAY.lock();
        let open = || x::XOpenDisplay::exists().then(|| x::XOpenDisplay(route::DISPLAY.into()));
        let display = if known.is_null() { open().filter(|it| !it.is_null())? } else { known };
        *DISPLAY.lock() = display;
        let (root, Size { width, height }) =
            (x::XDefaultRootWindow(display), api::window_size(window));
        let id = x::XCreateSimpleWindow(display, root, 0, 0, width, height, 0, 0, 0);
        x::XMapWindow(display, id);
        x::XSync(display, 0);
        let twin = Twin { of: window, display, id };
        TWINS.lock().push(twin);
        Some(twin)
    })
}

pub fn resize(window: Window, size: Size) {
    if let Some(Twin { display, id, .. }) = find(window) {
        x::XResizeWindow(display, id, size.width, size.height);
        x::XSync(display, 0);
    }
}

pub fn remove(window: Window) {
    if let Some(Twin { display, id, .. }) = find(window) {
        TWINS.lock().retain(|twin| twin.of != window);
        x::XDestroyWindow(display, id);
        x::XSync(display, 0);
    }
}

/// The game presents by itself, and not through SDL. If it has a twin, the picture is there.
pub fn note_own_present() {
    route::SDL_HAS_PICTURE.store(false, std::sync::atomic::Ordering::Relaxed);
    let Some(twin) = find(windows::current()).filter(|_| route() == Route::Sdl) else { return };
    route::set(Route::SdlOnServer);
    x11::note_source(Source::HashedCalls);
    if core().settings.live {
        as_system(|| c::SDL_MinimizeWindow(twin.of));
    }
}

/// SDL3 has these handles among a window's properties.
fn property(properties: u32, name: Text, otherwise: u64, real: impl FnOnce() -> u64) -> u64 {
    let Some(name) = name.bytes().strip_prefix(b"SDL.window.") else { return real() };
    let mut owners = windows::all().into_iter();
    let owner = owners.find(|&it| has_twin(it) && c::SDL_GetWindowProperties(it) == properties);
    match (owner, name) {
        (Some(window), b"x11.display") => {
            twin(window).map_or(otherwise, |it| it.display.address() as u64)
        }
        (Some(window), b"x11.window") => twin(window).map_or(otherwise, |it| it.id),
        (Some(_), b"x11.screen") => 0,
        _ if name.starts_with(b"wayland.") => otherwise,
        _ => real(),
    }
}

patches! {
    real;

    fn SDL_GetWindowWMInfo(window: Window, info: *mut Info) -> Flag {
        const X11: c_int = 2;
        if info.is_null() || !has_twin(window) {
            return real();
        }
        let Some(twin) = twin(window) else { return false.into() };
        // SAFETY: the caller has such a struct.
        unsafe { ((*info).system, (*info).display, (*info).window) = (X11, twin.display, twin.id) };
        true.into()
    }

    fn SDL_GetPointerProperty | SDL_GetNumberProperty(properties: u32, name: Text, otherwise: u64) -> u64 {
        property(properties, name, otherwise, real)
    }
}

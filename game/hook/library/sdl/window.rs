//! The game's window. It is never full-screen and never scaled by the desktop, so that its size
//! depends only on the game and the take.

use super::{Flag, Status, events, is_sdl3, setup};
use crate::input::{INPUT, Message};
use crate::os::{Handle, Text, bytes_of, give};
use crate::world::{self, as_system};
use crate::{Shared, session};
use retake_events::{Size, Window as Change};
use retake_wire::NoticeKind;
use std::ffi::c_int;
use std::ptr;

pub const FULLSCREEN: u64 = 0x1;
pub const OPENGL: u64 = 0x2;
/// SDL2's full screen at the desktop's size, which is all that SDL3 does unless it is told to.
pub const DESKTOP: u64 = 0x1000;
const SHOWN_IN_SDL2: u64 = 0x4;
pub const HIDDEN: u64 = 0x8;
pub const BORDERLESS: u64 = 0x10;
pub const RESIZABLE: u64 = 0x20;
const GRABBED: u64 = 0x100;
const FOCUSED: u64 = 0x200;
const HOVERED: u64 = 0x400;
const HIGH_DENSITY: u64 = 0x2000;
pub const VULKAN: u64 = 0x1000_0000;

/// The last is the one that input goes to.
static WINDOWS: Shared<Vec<Window>> = Shared::new(Vec::new());

#[derive(Clone, Copy)]
struct Window {
    handle: Handle,
    /// As the game asked for them.
    flags: u64,
    size: Size,
    windowed_size: Size,
    /// The window that OpenGL draws on, and its size; see [`refit_canvas`].
    canvas: (Handle, Size),
}

fn with<T>(handle: Handle, work: impl FnOnce(&mut Window) -> T) -> Option<T> {
    WINDOWS.lock().iter_mut().find(|window| window.handle == handle).map(work)
}

pub fn handle() -> Handle {
    WINDOWS.lock().last().map_or(ptr::null_mut(), |window| window.handle)
}

pub fn id() -> u32 {
    let handle = handle();
    if handle.is_null() { 0 } else { sdl!(SDL_GetWindowID(handle) -> u32) }
}

pub fn forget() {
    WINDOWS.lock().clear();
}

pub fn flags(handle: Handle) -> u64 {
    with(handle, |window| window.flags).unwrap_or(0)
}

pub fn size(handle: Handle) -> Size {
    let (mut width, mut height) = (0u32, 0u32);
    sdl!(SDL_GetWindowSize(handle, &raw mut width, &raw mut height));
    Size::new(width, height)
}

/// Makes a window with `real`, which takes the size and the flags to use.
pub fn create(asked: Size, flags: u64, real: impl FnOnce(Size, u64) -> Handle) -> Handle {
    if flags & VULKAN != 0 {
        setup::note_vulkan();
    }
    let display = world::settings().rules.display;
    let fills = fills_display(flags) || flags & FULLSCREEN != 0 && is_closest_mode(display, asked);
    let wanted = if fills { display } else { asked };
    let handle = as_system(|| real(wanted, flags & !(FULLSCREEN | DESKTOP | HIGH_DENSITY)));
    if handle.is_null() {
        return handle;
    }
    events::install_filter();
    let size = size(handle);
    WINDOWS.lock().push(Window {
        handle,
        flags,
        size,
        windowed_size: asked,
        canvas: (handle, size),
    });
    let greeting = [Change::Hover(true), Change::Focus(true)].map(Message::Window);
    INPUT
        .lock()
        .messages
        .extend([Message::Shown].into_iter().chain(greeting).chain([Message::Exposed]));

    // SAFETY: the name of a driver is a C string.
    let driver = unsafe { bytes_of(sdl!(SDL_GetCurrentVideoDriver() -> Text)) };
    if world::is_live() && matches!(driver, b"offscreen" | b"dummy") {
        session::notice(
            NoticeKind::Other,
            "there is no display to play on; set DISPLAY, or give --script",
        );
    }
    crate::threads::lead();
    session::join();
    handle
}

/// A game that asks for all of the display's width or height expects to be given the rest too.
fn is_closest_mode(display: Size, asked: Size) -> bool {
    let fits = asked.width <= display.width && asked.height <= display.height;
    asked.pixels() == 0 || fits && (asked.width == display.width || asked.height == display.height)
}

fn fills_display(flags: u64) -> bool {
    flags & FULLSCREEN != 0 && (is_sdl3() || flags & DESKTOP != 0)
}

/// `how` is made of [`FULLSCREEN`] and [`DESKTOP`].
pub fn set_fullscreen(handle: Handle, how: u64) {
    let wanted = with(handle, |window| {
        window.flags = window.flags & !(FULLSCREEN | DESKTOP) | how;
        if fills_display(how) { world::settings().rules.display } else { window.windowed_size }
    });
    if let Some(size) = wanted.filter(|&size| set_size(handle, size)) {
        INPUT.lock().messages.push(Message::Window(Change::Resize(size)));
    }
}

/// The size that the desktop has given the window, if the game does not know of it.
pub fn resized_by_player() -> Option<Size> {
    let window = *WINDOWS.lock().last()?;
    Some(size(window.handle)).filter(|&size| size != window.size && size.is_valid())
}

/// Applies a resize that is in the take.
pub fn resize(size: Size) {
    if size.is_valid() && set_size(handle(), size) {
        events::post(&Message::Window(Change::Resize(size)));
    }
}

/// Says whether that was a change. SDL's renderer learns of it by the event, so that goes at once.
fn set_size(handle: Handle, wanted: Size) -> bool {
    if with(handle, |window| window.size).is_none_or(|size| size == wanted) {
        return false;
    }
    as_system(|| {
        if size(handle) != wanted {
            sdl!(SDL_SetWindowSize(handle, wanted.width, wanted.height));
            sdl!(SDL_SyncWindow(handle));
        }
        // With no display only the game's own limits can have refused it.
        let size = if world::is_live() { wanted } else { size(handle) };
        with(handle, |window| window.size = size);
        refit_canvas(handle);
    });
    events::post(&Message::Sized(wanted));
    true
}

/// With no display OpenGL draws on a buffer that keeps the size that its window was made with. So
/// after a resize it draws on a hidden window of the new size.
pub fn refit_canvas(handle: Handle) {
    let Some(Window { size, canvas: (mut canvas, old_size), .. }) = with(handle, |it| *it) else {
        return;
    };
    let context = sdl!(SDL_GL_GetCurrentContext() -> Handle);
    if world::is_live() || context.is_null() || (canvas == handle && size == old_size) {
        return;
    }
    let old = canvas;
    if size != old_size {
        let (title, Size { width, height }, flags) = (c"".as_ptr(), size, OPENGL | HIDDEN);
        canvas = if is_sdl3() {
            sdl!(SDL_CreateWindow(title, width, height, flags) -> Handle)
        } else {
            sdl!(SDL_CreateWindow(title, 0, 0, width, height, flags) -> Handle)
        };
        with(handle, |window| window.canvas = (canvas, size));
    }
    sdl!(SDL_GL_MakeCurrent(canvas, context) -> Status);
    if old != canvas && old != handle {
        sdl!(SDL_DestroyWindow(old));
    }
}

patches! {
    real;

    fn SDL_DestroyWindow(handle: Handle) {
        WINDOWS.lock().retain(|window| window.handle != handle);
        super::render::forget_window(handle);
        as_system(real);
    }

    fn SDL_SetWindowSize(handle: Handle, width: u32, height: u32) -> Status {
        let size = Size::new(width, height);
        with(handle, |window| window.windowed_size = size);
        if size.is_valid() && !fills_display(flags(handle)) && set_size(handle, size) && is_sdl3() {
            events::post(&Message::Window(Change::Resize(size)));
        }
        Status::ok()
    }

    fn SDL_GetWindowFlags(handle: Handle) -> u64 {
        let real = real() & (HIDDEN | BORDERLESS | RESIZABLE);
        let asked = flags(handle) & (FULLSCREEN | DESKTOP | OPENGL | GRABBED);
        let input = INPUT.lock();
        let shown = real & HIDDEN == 0 && !is_sdl3();
        let states = [(shown, SHOWN_IN_SDL2), (input.focused, FOCUSED), (input.hovered, HOVERED)];
        states.iter().filter(|state| state.0).fold(real | asked, |flags, state| flags | state.1)
    }

    fn SDL_SetWindowGrab | SDL_SetWindowMouseGrab(handle: Handle, grab: Flag) -> Status {
        with(handle, |it| it.flags = it.flags & !GRABBED | if grab.is_set() { GRABBED } else { 0 });
        as_system(real);
        Status::ok()
    }

    fn SDL_GetWindowGrab | SDL_GetWindowMouseGrab(handle: Handle) -> Flag {
        (flags(handle) & GRABBED != 0).into()
    }

    fn SDL_GetWindowPosition(handle: Handle, x: *mut c_int, y: *mut c_int) -> Status {
        give(x, 0);
        give(y, 0);
        Status::ok()
    }

    // Gamma belongs to the monitor, and is in no picture.
    fn SDL_SetWindowBrightness | SDL_SetWindowGammaRamp | SDL_SetWindowDisplayMode
        | SDL_SetWindowFullscreenMode() -> Status {
        Status::ok()
    }
}

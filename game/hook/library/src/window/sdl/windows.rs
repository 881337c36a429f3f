//! The game's windows. None is ever full-screen or scaled by the desktop, so that its size
//! depends only on the game and the take.

use super::{gamma, native, pixel_format, queue, video, viewport};
use crate::os::{Opaque, Out, core};
use crate::sdl::api::{self, window_size};
use crate::sdl::{Flag, Renderer, Status, Window as Handle, api2, api3, is_sdl3};
use crate::window::route::{Route, SDL_HAS_PICTURE, note_sdl_window, route};
use crate::window::{WINDOW_SIZE, x11};
use retake_events::{Size, Window as Change};
use retake_hook_core::input::Message;
use retake_hook_core::thread::as_system;
use retake_hook_core::{Candidate, Lock, Vsync, main_window};
use retake_wire::NoticeKind;
use std::ffi::c_int;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

pub const FULLSCREEN: u64 = 0x1;
pub const OPENGL: u64 = 0x2;
/// SDL2's full screen at the desktop's size, which is all that SDL3 does unless it is told to.
pub const DESKTOP: u64 = 0x1000;
const SHOWN_IN_SDL2: u64 = 0x4;
pub const HIDDEN: u64 = 0x8;
pub const BORDERLESS: u64 = 0x10;
pub const RESIZABLE: u64 = 0x20;
const MINIMISED: u64 = 0x40;
const MAXIMISED: u64 = 0x80;
pub const GRABBED: u64 = 0x100;
const FOCUSED: u64 = 0x200;
const HOVERED: u64 = 0x400;
const HIGH_DENSITY: u64 = 0x2000;
pub const VULKAN: u64 = 0x1000_0000;

/// Oldest first.
static WINDOWS: Lock<Vec<Window>> = Lock::new(Vec::new());
/// The number of the window that input goes to, or 0 for the main one.
static AIM: AtomicU32 = AtomicU32::new(0);

#[derive(Clone, Copy)]
struct Window {
    handle: Handle,
    /// Its place in the order of making, from 1. SDL's ids count its own windows too.
    number: u32,
    made_at: Duration,
    has_picture: bool,
    /// The size that the game gave it, as against the player, once it has presented at that.
    own_size: Option<Size>,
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

pub fn all() -> Vec<Handle> {
    WINDOWS.lock().iter().map(|window| window.handle).collect()
}

fn is_shown(handle: Handle) -> bool {
    api::SDL_GetWindowFlags(handle) & HIDDEN == 0
}

/// How many are not hidden.
pub fn shown() -> usize {
    all().into_iter().filter(|&handle| is_shown(handle)).count()
}

/// The window that is in the video, or null.
pub fn main() -> Handle {
    let windows = WINDOWS.lock();
    let candidate = |&Window { handle, made_at, has_picture, size, .. }: &Window| Candidate {
        is_shown: is_shown(handle),
        has_picture,
        age: core().clock.now().saturating_sub(made_at),
        size,
    };
    let has_choice = windows.len() > 1 && core().rules.as_seen;
    let chosen = has_choice.then(|| main_window(windows.iter().map(candidate))).flatten();
    chosen.map(|index| &windows[index]).or(windows.last()).map_or(Handle::NULL, |it| it.handle)
}

/// The window that input goes to, or null.
pub fn current() -> Handle {
    let aimed = WINDOWS.lock().iter().find(|it| it.number == AIM.load(Relaxed)).map(|it| it.handle);
    aimed.unwrap_or_else(main)
}

pub fn aim(number: u32) {
    AIM.store(number, Relaxed);
}

/// What a take calls the window with this id of SDL's. The main one is 0.
pub fn number_of(id: u32) -> Option<u32> {
    let handle = all().into_iter().find(|&handle| api::SDL_GetWindowID(handle) == id)?;
    if handle == main() { Some(0) } else { with(handle, |window| window.number) }
}

/// Presents a window, as [`Core::present`](retake_hook_core::Core::present) does. If it is the one
/// in the video, `check` is called first.
pub fn present(
    handle: Handle,
    vsync: Vsync,
    check: impl FnOnce(),
    read: impl FnOnce(),
    show: impl FnOnce(),
) {
    with(handle, |window| window.has_picture = true);
    if core().rules.as_seen {
        if ![handle, Handle::NULL].contains(&main()) {
            return core().present_aside(handle.address(), vsync, show);
        }
        with(handle, |it| *it.own_size.get_or_insert(it.size))
            .inspect(|&it| core().note_window(it));
        gamma::show(handle);
    }
    check();
    SDL_HAS_PICTURE.store(true, Relaxed);
    let is_for_player = core().settings.live && route() == Route::SdlOnServer;
    core().present(
        vsync,
        read,
        || if is_for_player { x11::present_and_wait(show) } else { show() },
    );
}

pub fn forget() {
    all().into_iter().for_each(remove);
}

/// The game is about to destroy a window.
pub fn remove(handle: Handle) {
    WINDOWS.lock().retain(|window| window.handle != handle);
    gamma::remove(handle);
    native::remove(handle);
    viewport::remove(handle);
}

/// Notes that a window has a new renderer or, with null, has lost it.
pub fn set_renderer(handle: Handle, renderer: Renderer) {
    match with(handle, |window| window.size).filter(|_| !renderer.is_null()) {
        Some(size) => viewport::follow(handle, renderer, size),
        None => viewport::remove(handle),
    }
}

/// Vulkan presents only to a real window, from which the pictures are read too.
pub fn prepare_for_vulkan() {
    if core().rules.private_display && (route() == Route::SdlOnServer || current().is_null()) {
        return video::use_server();
    }
    let when = if core().rules.private_display {
        "if another SDL window is already open"
    } else {
        "in a take from its first release"
    };
    let text = format!(
        "the game starts Vulkan, whose pictures Retake cannot read {when}. Choose OpenGL in the game's \
         options"
    );
    core().outbox.notice(NoticeKind::Graphics, &text);
    core().join();
    core().flush();
}

pub fn flags(handle: Handle) -> u64 {
    with(handle, |window| window.flags).unwrap_or(0)
}

pub fn set_flag(handle: Handle, flag: u64, is_set: bool) {
    with(handle, |window| window.flags = window.flags & !flag | if is_set { flag } else { 0 });
}

/// Makes a window with `real`, which takes the size and the flags to use.
pub fn create(asked: Size, flags: u64, real: impl Fn(Size, u64) -> Handle) -> Handle {
    static MADE: AtomicU32 = AtomicU32::new(0);
    note_sdl_window();
    let is_alone = WINDOWS.lock().is_empty();
    if is_alone {
        video::prepare_for_first_window(flags & OPENGL != 0);
    }
    if flags & VULKAN != 0 {
        prepare_for_vulkan();
    }
    let display = core().settings.rules.display;
    let fills = fills_display(flags) || flags & FULLSCREEN != 0 && is_closest_mode(display, asked);
    let wanted = if fills { display } else { asked };
    let for_a_desktop = if route() == Route::Sdl { 0 } else { MINIMISED | MAXIMISED };
    let make = || real(wanted, flags & !(FULLSCREEN | DESKTOP | HIGH_DENSITY | for_a_desktop));
    let has_format = flags & OPENGL != 0 && core().rules.one_display;
    let handle = as_system(|| if has_format { pixel_format::open_window(make) } else { make() });
    if handle.is_null() {
        return handle;
    }
    queue::install_filter();
    let size = window_size(handle);
    WINDOWS.lock().push(Window {
        handle,
        number: MADE.fetch_add(1, Relaxed) + 1,
        made_at: core().clock.now(),
        has_picture: false,
        own_size: None,
        flags,
        size,
        windowed_size: asked,
        canvas: (handle, size),
    });
    let greeting = [Change::Hover(true), Change::Focus(true)].map(Message::Window);
    if is_alone || !core().rules.as_seen {
        let messages = [Message::Shown].into_iter().chain(greeting).chain([Message::Exposed]);
        core().input.lock().messages.extend(messages);
    } else {
        [Message::Shown, Message::Exposed].iter().for_each(|it| queue::post_to(handle, it));
    }

    let driver = api::SDL_GetCurrentVideoDriver().bytes();
    if core().settings.live && matches!(driver, b"offscreen" | b"dummy") {
        core().outbox.notice(
            NoticeKind::Other,
            "there is no display to play on; set DISPLAY, or give --script",
        );
    }
    if flags & VULKAN == 0 || route() == Route::SdlOnServer {
        core().outbox.notice(NoticeKind::WayIn, "SDL");
    }
    core().workers.note_loop();
    core().join();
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
        if fills_display(how) { core().settings.rules.display } else { window.windowed_size }
    });
    if let Some(size) = wanted.filter(|&size| set_own_size(handle, size)) {
        core().input.lock().messages.push(Message::Window(Change::Resize(size)));
    }
}

/// The size that the desktop has given the window, if the game does not know of it.
pub fn resized_by_player() -> Option<Size> {
    let window = with(main(), |window| *window)?;
    Some(window_size(window.handle)).filter(|&size| size != window.size && size.is_valid())
}

/// Applies a resize that is in the take.
pub fn resize(size: Size) {
    if size.is_valid() && set_size(main(), size) {
        queue::post(&Message::Window(Change::Resize(size)));
    }
}

/// The same as [`set_size`], for a size that the game has chosen.
fn set_own_size(handle: Handle, wanted: Size) -> bool {
    let is_change = set_size(handle, wanted);
    with(handle, |window| window.own_size.take_if(|_| is_change));
    is_change
}

/// Says whether that was a change. SDL's renderer learns of it by the event, so that goes at once.
fn set_size(handle: Handle, wanted: Size) -> bool {
    if with(handle, |window| window.size).is_none_or(|size| size == wanted) {
        return false;
    }
    as_system(|| {
        if window_size(handle) != wanted {
            api::SDL_SetWindowSize(handle, wanted.width, wanted.height);
            if is_sdl3() {
                api3::SDL_SyncWindow(handle);
            }
        }
        // With no display only the game's own limits can have refused it.
        let size = if core().settings.live { wanted } else { window_size(handle) };
        with(handle, |window| window.size = size);
        viewport::resize(handle, size);
        native::resize(handle, size);
        refit_canvas(handle);
    });
    queue::post_to(if core().rules.as_seen { handle } else { current() }, &Message::Sized(wanted));
    true
}

/// With no display OpenGL draws on a buffer that keeps the size that its window was made with. So
/// after a resize it draws on a hidden window of the new size.
pub fn refit_canvas(handle: Handle) {
    let Some(Window { size, canvas: (mut canvas, old_size), .. }) = with(handle, |it| *it) else {
        return;
    };
    *WINDOW_SIZE.lock() = Some(size);
    let context = api::SDL_GL_GetCurrentContext();
    if core().settings.live
        || route() == Route::SdlOnServer
        || context.is_null()
        || (canvas == handle && size == old_size)
    {
        return;
    }
    let old = canvas;
    if size != old_size {
        let (title, Size { width, height }, flags) = (c"".into(), size, OPENGL | HIDDEN);
        canvas = if is_sdl3() {
            api3::SDL_CreateWindow(title, width, height, flags)
        } else {
            api2::SDL_CreateWindow(title, 0, 0, width, height, flags as u32)
        };
        with(handle, |window| window.canvas = (canvas, size));
    }
    api::SDL_GL_MakeCurrent(canvas, context);
    if old != canvas && old != handle {
        // SAFETY: the game never had it, and its window has another canvas now.
        unsafe { api::SDL_DestroyWindow(old) };
    }
}

patches! {
    real;

    fn SDL_SetWindowSize(handle: Handle, width: u32, height: u32) -> Status {
        let size = Size::new(width, height);
        with(handle, |window| window.windowed_size = size);
        if size.is_valid() && !fills_display(flags(handle)) && set_own_size(handle, size) && is_sdl3() {
            queue::post(&Message::Window(Change::Resize(size)));
        }
        Status::ok()
    }

    // SDL2's flags are the low half.
    fn SDL_GetWindowFlags(handle: Handle) -> u64 {
        let followed = if core().rules.one_display { BORDERLESS | RESIZABLE | VULKAN } else { 0 };
        let real = real() & (HIDDEN | BORDERLESS | RESIZABLE) & !followed;
        let asked = flags(handle) & (FULLSCREEN | DESKTOP | OPENGL | GRABBED | followed);
        let input = core().input.lock();
        let shown = real & HIDDEN == 0 && !is_sdl3();
        let states = [(shown, SHOWN_IN_SDL2), (input.focused, FOCUSED), (input.hovered, HOVERED)];
        states.iter().filter(|state| state.0).fold(real | asked, |flags, state| flags | state.1)
    }

    fn SDL_SetWindowGrab | SDL_SetWindowMouseGrab(handle: Handle, grab: Flag) -> Status {
        set_flag(handle, GRABBED, grab.is_set());
        as_system(real);
        Status::ok()
    }

    fn SDL_GetWindowGrab | SDL_GetWindowMouseGrab(handle: Handle) -> Flag {
        (flags(handle) & GRABBED != 0).into()
    }

    fn SDL_GetWindowPosition(handle: Handle, x: Out<c_int>, y: Out<c_int>) -> Status {
        x.set(0);
        y.set(0);
        Status::ok()
    }

    // In behaviour 1, gamma is in no picture.
    fn SDL_SetWindowBrightness(handle: Handle, brightness: f32) -> Status {
        Status::ok()
    }

    fn SDL_SetWindowGammaRamp(handle: Handle, red: Opaque, green: Opaque, blue: Opaque) -> Status {
        Status::ok()
    }

    fn SDL_SetWindowDisplayMode | SDL_SetWindowFullscreenMode(handle: Handle, mode: Opaque) -> Status {
        Status::ok()
    }
}

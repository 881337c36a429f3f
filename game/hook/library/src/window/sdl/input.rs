//! SDL's events, keyboard and mouse, answered from the take.

use super::{queue, windows};
use crate::os::{Opaque, Out, core};
use crate::sdl::clock::millis;
use crate::sdl::{EventFilter, EventPointer, Flag, Status, Window, api, coordinate, kind};
use retake_hook_core::input::Input;
use retake_hook_core::input::keyboard::{SCANCODES, us_keycode, us_scancode};
use retake_hook_core::thread::as_system;
use std::ffi::c_int;
use std::mem;
use std::sync::MutexGuard;

fn input() -> MutexGuard<'static, Input> {
    core().input.lock()
}

/// Does what works only where there is a display. The game must not be able to tell.
pub fn if_live<T>(real: impl FnOnce() -> T) {
    if core().settings.live {
        as_system(real);
    }
}

pub fn warp(x: i32, y: i32, real: impl FnOnce()) {
    input().warp_mouse(x, y);
    core().screen.lock().mouse = (x, y);
    // The private server's pointer stays in the window, whose cursor the player then gets.
    if queue::has_player() {
        as_system(real);
    }
}

fn keycode_of(scancode: u32) -> u32 {
    let scancode = scancode as u16;
    if core().rules.players_layout {
        input().layout.keycode(scancode)
    } else {
        us_keycode(scancode)
    }
}

fn scancode_of(keycode: u32) -> u32 {
    if core().rules.players_layout {
        input().layout.scancode(keycode)
    } else {
        us_scancode(keycode)
    }
    .into()
}

/// A cursor exists only where there is a display, and a game may insist on having one.
pub fn system_cursor(real: usize) -> usize {
    let blank = [0u8; 8];
    if real != 0 {
        return real;
    }
    // SAFETY: eight rows of eight bits are eight bytes.
    unsafe { api::SDL_CreateCursor(blank.as_ptr(), blank.as_ptr(), 8, 8, 0, 0) }.address()
}

fn capture_mouse(relative: Flag, real: impl FnOnce() -> Status) -> Status {
    if mem::replace(&mut input().mouse.relative, relative.is_set()) != relative.is_set() {
        if queue::has_player() {
            as_system(real);
        }
        queue::flush(kind::MOTION);
    }
    Status::ok()
}

patches! {
    real;

    fn SDL_PumpEvents | SDL_JoystickUpdate | SDL_GameControllerUpdate | SDL_UpdateJoysticks
        | SDL_UpdateGamepads() {
        core().idle();
        queue::pump();
    }

    fn SDL_PollEvent(event: EventPointer) -> Flag {
        queue::pump();
        let found = queue::take(event);
        if !found {
            core().idle();
        }
        found.into()
    }

    fn SDL_WaitEvent(event: EventPointer) -> Flag {
        queue::wait(event, None).into()
    }

    fn SDL_WaitEventTimeout(event: EventPointer, limit: i32) -> Flag {
        queue::wait(event, limit.try_into().ok().map(millis)).into()
    }

    fn SDL_PushEvent(event: EventPointer) -> Flag {
        queue::push(event)
    }

    fn SDL_SetEventFilter(filter: Option<EventFilter>, data: Opaque) {
        *queue::GAME_FILTER.lock() = (filter, data);
    }

    fn SDL_GetEventFilter(filter: Out<Option<EventFilter>>, data: Out<Opaque>) -> Flag {
        let current = *queue::GAME_FILTER.lock();
        filter.set(current.0);
        data.set(current.1);
        current.0.is_some().into()
    }

    fn SDL_GetKeyboardState(count: Out<c_int>) -> *const bool {
        count.set(SCANCODES as c_int);
        input().keyboard.held.as_ptr()
    }

    fn SDL_GetModState() -> u32 {
        input().keyboard.modifiers.into()
    }

    fn SDL_SetModState(modifiers: u16) {
        input().keyboard.modifiers = modifiers;
    }

    fn SDL_GetKeyboardFocus() -> Window {
        let focused = input().focused;
        if focused { windows::current() } else { Window::NULL }
    }

    fn SDL_GetMouseFocus() -> Window {
        let hovered = input().hovered;
        if hovered { windows::current() } else { Window::NULL }
    }

    fn SDL_GetMouseState | SDL_GetGlobalMouseState(x: Out<u32>, y: Out<u32>) -> u32 {
        let mouse = &input().mouse;
        x.set(coordinate(mouse.at.0));
        y.set(coordinate(mouse.at.1));
        mouse.buttons
    }

    fn SDL_GetRelativeMouseState(x: Out<u32>, y: Out<u32>) -> u32 {
        let mouse = &mut input().mouse;
        let travel = mem::take(&mut mouse.travel);
        x.set(coordinate(travel.0));
        y.set(coordinate(travel.1));
        mouse.buttons
    }

    fn SDL_CreateSystemCursor(shape: c_int) -> usize {
        system_cursor(real())
    }

    // The clipboard is input that a take does not hold.
    fn SDL_GetClipboardText() -> Opaque {
        api::SDL_strdup(c"".into())
    }

    fn SDL_HasClipboardText() -> Flag {
        false.into()
    }
}

pub mod two {
    use super::{Flag, Status, Window, capture_mouse, input, keycode_of, scancode_of, warp};

    patches! {
        real;

        fn SDL_GetKeyFromScancode(scancode: u32) -> u32 {
            keycode_of(scancode)
        }

        fn SDL_GetScancodeFromKey(keycode: u32) -> u32 {
            scancode_of(keycode)
        }

        fn SDL_WarpMouseInWindow(window: Window, x: i32, y: i32) {
            warp(x, y, real);
        }

        fn SDL_SetRelativeMouseMode(relative: Flag) -> Status {
            capture_mouse(relative, real)
        }

        fn SDL_GetRelativeMouseMode() -> Flag {
            input().mouse.relative.into()
        }
    }
}

pub mod three {
    use super::{Flag, Out, Status, Window};
    use super::{capture_mouse, input, keycode_of, scancode_of, warp};

    patches! {
        real;

        fn SDL_GetKeyFromScancode(scancode: u32, modifiers: u16, for_event: bool) -> u32 {
            keycode_of(scancode)
        }

        fn SDL_GetScancodeFromKey(keycode: u32, modifiers: Out<u16>) -> u32 {
            modifiers.set(0);
            scancode_of(keycode)
        }

        fn SDL_WarpMouseInWindow(window: Window, x: f32, y: f32) {
            warp(x as i32, y as i32, real);
        }

        fn SDL_SetWindowRelativeMouseMode(window: Window, relative: Flag) -> Status {
            capture_mouse(relative, real)
        }

        fn SDL_GetWindowRelativeMouseMode(window: Window) -> bool {
            input().mouse.relative
        }
    }
}

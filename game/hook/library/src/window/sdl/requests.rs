//! What a game asks of its desktop besides a window. SDL's answers would depend on the driver and
//! the machine, so every request succeeds, and every question has one answer.

use super::input::{if_live, warp};
use super::{queue, windows};
use crate::os::{Opaque, Out, Text};
use crate::sdl::{Flag, Status, Window, XRGB8888, api, api3, is_sdl3};
use retake_events::Size;
use retake_hook_core::thread::as_system;
use std::ffi::c_int;

fn set_flag(window: Window, flag: u64, is_set: bool, real: impl FnOnce() -> Status) -> Status {
    windows::set_flag(window, flag, is_set);
    as_system(real);
    Status::ok()
}

patches! {
    real;

    // None takes more than three integers or pointers.
    fn SDL_SetWindowInputFocus | SDL_FlashWindow | SDL_SetWindowModalFor | SDL_SetWindowModal
        | SDL_SetWindowParent | SDL_SetWindowFocusable | SDL_SetWindowMouseRect | SDL_CaptureMouse
        | SDL_SetWindowKeyboardGrab | SDL_SetWindowIcon | SDL_SetWindowAlwaysOnTop | SDL_RaiseWindow
        | SDL_SetWindowPosition | SDL_EnableScreenSaver | SDL_DisableScreenSaver(
        first: Opaque, second: Opaque, third: Opaque
    ) -> Status {
        as_system(real);
        Status::ok()
    }

    // What comes of these reaches the game as the player's doing.
    fn SDL_MaximizeWindow | SDL_MinimizeWindow | SDL_RestoreWindow | SDL_ShowWindowSystemMenu(
        window: Window, x: c_int, y: c_int
    ) -> Status {
        if queue::has_player() {
            as_system(real);
        }
        Status::ok()
    }

    // A test would call the game whenever the real mouse moves, and a video has no shape.
    fn SDL_SetWindowHitTest | SDL_SetWindowShape(window: Window) -> Status {
        Status::ok()
    }

    fn SDL_CreateShapedWindow(
        title: Text, x: c_int, y: c_int, width: u32, height: u32, flags: u32
    ) -> Window {
        let flags = flags | windows::BORDERLESS as u32;
        super::create_window2(title, [x, y], Size::new(width, height), flags)
    }

    fn SDL_OpenURL(address: Text) -> Status {
        if_live(real);
        Status::ok()
    }

    fn SDL_SetWindowBordered(window: Window, has_border: Flag) -> Status {
        set_flag(window, windows::BORDERLESS, !has_border.is_set(), real)
    }

    fn SDL_SetWindowResizable(window: Window, is_resizable: Flag) -> Status {
        set_flag(window, windows::RESIZABLE, is_resizable.is_set(), real)
    }

    fn SDL_GetGrabbedWindow() -> Window {
        let is_grabbed = |&window: &Window| windows::flags(window) & windows::GRABBED != 0;
        windows::all().into_iter().find(is_grabbed).unwrap_or_default()
    }

    // The game is told that its window is in the display's corner. SDL2 takes integers and SDL3
    // floats, which come in other registers.
    fn SDL_WarpMouseGlobal(x: i32, y: i32, exact_x: f32, exact_y: f32) -> Status {
        let (x, y) = if is_sdl3() { (exact_x as i32, exact_y as i32) } else { (x, y) };
        warp(x, y, || api::SDL_WarpMouseInWindow(windows::current(), x, y, exact_x, exact_y));
        Status::ok()
    }

    fn SDL_GetWindowBordersSize(
        window: Window, top: Out<c_int>, left: Out<c_int>, bottom: Out<c_int>, right: Out<c_int>
    ) -> Status {
        [top, left, bottom, right].into_iter().for_each(|side| side.set(0));
        Status::ok()
    }

    fn SDL_GetWindowICCProfile(window: Window) -> Opaque {
        Opaque::NULL
    }

    fn SDL_GetWindowPixelFormat(window: Window) -> u32 {
        XRGB8888
    }

    fn SDL_GetWindowPixelDensity(window: Window) -> f32 {
        1.0
    }

    fn SDL_GetDisplayOrientation | SDL_GetCurrentDisplayOrientation
        | SDL_GetNaturalDisplayOrientation() -> c_int {
        const LANDSCAPE: c_int = 1;
        LANDSCAPE
    }

    // The first display, and an unknown theme.
    fn SDL_GetPointDisplayIndex | SDL_GetRectDisplayIndex | SDL_GetSystemTheme() -> c_int {
        0
    }

    fn SDL_GetDisplayForPoint | SDL_GetDisplayForRect | SDL_GetDisplayForWindow() -> u32 {
        api3::SDL_GetPrimaryDisplay()
    }

    fn SDL_GetDisplays(count: Out<c_int>) -> *mut u32 {
        api::list_for_game(&[api3::SDL_GetPrimaryDisplay()], count)
    }

    fn SDL_GetKeyboards | SDL_GetMice(count: Out<c_int>) -> *mut u32 {
        api::list_for_game(&[1], count)
    }

    fn SDL_GetKeyboardNameForID | SDL_GetMouseNameForID() -> Text<'static> {
        crate::sdl::VIRTUAL_NAME.into()
    }

    fn SDL_HasKeyboard | SDL_HasMouse() -> bool {
        true
    }

    fn SDL_GetPowerInfo(seconds: Out<c_int>, percent: Out<c_int>) -> c_int {
        const NO_BATTERY: c_int = 2;
        seconds.set(-1);
        percent.set(-1);
        NO_BATTERY
    }
}

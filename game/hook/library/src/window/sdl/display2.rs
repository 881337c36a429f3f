//! How SDL2 makes windows, and the one display that it says there is.

use super::windows;
use crate::os::{Out, Text, core};
use crate::sdl::{Status, Window, XRGB8888, api, api2};
use retake_events::Size;
use std::ffi::c_int;

/// Sizes that old games look for in the list of modes, after the display's own.
const SMALLER_MODES: [Size; 3] = [Size::new(800, 600), Size::new(640, 480), Size::new(320, 240)];

/// `SDL_DisplayMode`.
#[repr(C)]
#[derive(Clone, Copy)]
struct Mode {
    format: u32,
    size: [u32; 2],
    refresh: u32,
    driver: usize,
}

fn mode(size: Size) -> Mode {
    let refresh = core().settings.rate.frames_in_a_second();
    Mode { format: XRGB8888, size: [size.width, size.height], refresh, driver: 0 }
}

fn display() -> Size {
    core().settings.rules.display
}

pub fn create_window(title: Text, [x, y]: [c_int; 2], size: Size, flags: u32) -> Window {
    windows::create(size, flags.into(), |Size { width, height }, flags| {
        api2::SDL_CreateWindow(title, x, y, width, height, flags as u32)
    })
}

patches! {
    real;

    fn SDL_CreateWindow(
        title: Text, x: c_int, y: c_int, width: u32, height: u32, flags: u32
    ) -> Window {
        create_window(title, [x, y], Size::new(width, height), flags)
    }

    fn SDL_SetWindowFullscreen(window: Window, flags: u32) -> Status {
        windows::set_fullscreen(window, u64::from(flags) & (windows::FULLSCREEN | windows::DESKTOP));
        Status::ok()
    }

    fn SDL_GetNumVideoDisplays() -> c_int {
        1
    }

    fn SDL_GetWindowDisplayIndex(window: Window) -> c_int {
        0
    }

    fn SDL_GetDisplayBounds | SDL_GetDisplayUsableBounds(index: c_int, out: Out<[u32; 4]>) -> Status {
        out.set([0, 0, display().width, display().height]);
        Status::of(index == 0)
    }

    fn SDL_GetDisplayDPI(index: c_int, diagonal: Out<f32>, across: Out<f32>, down: Out<f32>) -> Status {
        [diagonal, across, down].into_iter().for_each(|dots| dots.set(96.0));
        Status::of(index == 0)
    }

    fn SDL_GetDesktopDisplayMode | SDL_GetCurrentDisplayMode(index: c_int, out: Out<Mode>) -> Status {
        out.set(mode(display()));
        Status::of(index == 0)
    }

    fn SDL_GetWindowDisplayMode(window: Window, out: Out<Mode>) -> Status {
        out.set(mode(api::window_size(window)));
        Status::ok()
    }

    fn SDL_GetNumDisplayModes(index: c_int) -> c_int {
        1 + SMALLER_MODES.len() as c_int
    }

    fn SDL_GetDisplayMode(display_index: c_int, index: u32, out: Out<Mode>) -> Status {
        let size = [display()].into_iter().chain(SMALLER_MODES).nth(index as usize);
        Status::of(size.inspect(|&size| out.set(mode(size))).is_some())
    }

    // Full screen is a window, so any size will do. A game may pass one struct twice.
    fn SDL_GetClosestDisplayMode(
        index: c_int, wanted: Out<Mode>, out: Out<'static, Mode>
    ) -> Out<'static, Mode> {
        // SAFETY: the caller fills in what it wants.
        let Some(Mode { size: [width, height], .. }) = (unsafe { wanted.get() }) else {
            return Out::NULL;
        };
        out.set(mode(Size::new(width, height)));
        out
    }
}

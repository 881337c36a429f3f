//! How SDL3 makes windows, and what it says of a display.

use super::windows;
use crate::os::{Out, Text, core};
use crate::sdl::{Status, Window, XRGB8888, api, api3};
use retake_events::Size;
use std::ffi::{CStr, c_int};
use std::sync::OnceLock;

/// `SDL_DisplayMode`.
#[repr(C)]
#[derive(Clone, Copy)]
struct Mode {
    display: u32,
    format: u32,
    size: [u32; 2],
    density: f32,
    refresh: f32,
    exact_refresh: [u32; 2],
    internal: usize,
}

fn mode() -> &'static Mode {
    static MODE: OnceLock<Mode> = OnceLock::new();
    let (rate, Size { width, height }) = (core().settings.rate, core().settings.rules.display);
    MODE.get_or_init(|| Mode {
        display: api3::SDL_GetPrimaryDisplay(),
        format: XRGB8888,
        size: [width, height],
        density: 1.0,
        refresh: rate.fps() as f32,
        exact_refresh: [rate.numerator(), rate.denominator()],
        internal: 0,
    })
}

pub fn create_window(title: Text, size: Size, flags: u64) -> Window {
    windows::create(size, flags, |size, flags| {
        api3::SDL_CreateWindow(title, size.width, size.height, flags)
    })
}

patches! {
    real;

    fn SDL_CreateWindow(title: Text, width: u32, height: u32, flags: u64) -> Window {
        create_window(title, Size::new(width, height), flags)
    }

    fn SDL_CreateWindowWithProperties(properties: u32) -> Window {
        let number = |name: &CStr| api3::SDL_GetNumberProperty(properties, name.into(), 0);
        let switches = [
            (c"SDL.window.create.fullscreen", windows::FULLSCREEN),
            (c"SDL.window.create.opengl", windows::OPENGL),
            (c"SDL.window.create.hidden", windows::HIDDEN),
            (c"SDL.window.create.borderless", windows::BORDERLESS),
            (c"SDL.window.create.resizable", windows::RESIZABLE),
            (c"SDL.window.create.vulkan", windows::VULKAN),
        ];
        let on = switches.iter().filter(|(name, _)| number(name) != 0);
        let flags = on.fold(number(c"SDL.window.create.flags"), |all, it| all | it.1);
        let [width, height] = [c"SDL.window.create.width", c"SDL.window.create.height"].map(number);
        // SAFETY: nothing sets the property while the window is made.
        let title = unsafe {
            api3::SDL_GetStringProperty(properties, c"SDL.window.create.title".into(), c"".into())
        };
        create_window(title, Size::new(width as u32, height as u32), flags)
    }

    fn SDL_SetWindowFullscreen(window: Window, fullscreen: bool) -> Status {
        windows::set_fullscreen(window, if fullscreen { windows::FULLSCREEN } else { 0 });
        Status::ok()
    }

    fn SDL_GetDisplayBounds | SDL_GetDisplayUsableBounds(display: u32, out: Out<[u32; 4]>) -> Status {
        out.set([0, 0, mode().size[0], mode().size[1]]);
        Status::ok()
    }

    fn SDL_GetDesktopDisplayMode | SDL_GetCurrentDisplayMode(display: u32) -> &'static Mode {
        mode()
    }

    fn SDL_GetFullscreenDisplayModes(display: u32, count: Out<c_int>) -> *mut &'static Mode {
        api::list_for_game(&[mode()], count)
    }

    fn SDL_GetDisplayContentScale(display: u32) -> f32 {
        1.0
    }

    fn SDL_GetWindowDisplayScale(window: Window) -> f32 {
        1.0
    }
}

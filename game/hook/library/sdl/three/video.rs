//! How SDL3 makes windows and renderers, and what it says of a display.

use crate::os::{Handle, Text, give};
use crate::sdl::images::XRGB8888;
use crate::sdl::{Flag, Status, render, window};
use crate::world;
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
    let (rate, Size { width, height }) = (world::settings().rate, world::settings().rules.display);
    MODE.get_or_init(|| Mode {
        display: sdl!(SDL_GetPrimaryDisplay() -> u32),
        format: XRGB8888,
        size: [width, height],
        density: 1.0,
        refresh: rate.fps() as f32,
        exact_refresh: [rate.numerator(), rate.denominator()],
        internal: 0,
    })
}

fn create_window(title: Text, size: Size, flags: u64) -> Handle {
    window::create(
        size,
        flags,
        |size, flags| sdl!(SDL_CreateWindow(title, size.width, size.height, flags) -> Handle),
    )
}

fn create_renderer(window: Handle, vsync: bool) -> Handle {
    render::create(window, vsync, |name| sdl!(SDL_CreateRenderer(window, name.as_ptr()) -> Handle))
}

fn number(properties: u32, name: &CStr) -> u64 {
    sdl!(SDL_GetNumberProperty(properties, name.as_ptr(), 0i64) -> u64)
}

patches! {
    real;

    fn SDL_CreateWindow(title: Text, width: u32, height: u32, flags: u64) -> Handle {
        create_window(title, Size::new(width, height), flags)
    }

    fn SDL_CreateWindowWithProperties(properties: u32) -> Handle {
        let switches = [
            (c"SDL.window.create.fullscreen", window::FULLSCREEN),
            (c"SDL.window.create.opengl", window::OPENGL),
            (c"SDL.window.create.hidden", window::HIDDEN),
            (c"SDL.window.create.borderless", window::BORDERLESS),
            (c"SDL.window.create.resizable", window::RESIZABLE),
            (c"SDL.window.create.vulkan", window::VULKAN),
        ];
        let on = switches.iter().filter(|(name, _)| number(properties, name) != 0);
        let flags = on.fold(number(properties, c"SDL.window.create.flags"), |all, it| all | it.1);
        let side = |name| number(properties, name) as u32;
        let size = Size::new(side(c"SDL.window.create.width"), side(c"SDL.window.create.height"));
        let name = c"SDL.window.create.title".as_ptr();
        let title = sdl!(SDL_GetStringProperty(properties, name, c"".as_ptr()) -> Text);
        create_window(title, size, flags)
    }

    fn SDL_CreateRenderer(window: Handle, driver: Text) -> Handle {
        create_renderer(window, false)
    }

    fn SDL_CreateRendererWithProperties(properties: u32) -> Handle {
        let name = c"SDL.renderer.create.window".as_ptr();
        let window = sdl!(SDL_GetPointerProperty(properties, name, 0usize) -> Handle);
        let vsync = number(properties, c"SDL.renderer.create.present_vsync") != 0;
        if window.is_null() { real() } else { create_renderer(window, vsync) }
    }

    fn SDL_CreateWindowAndRenderer(
        title: Text, width: u32, height: u32, flags: u64, window: *mut Handle,
        renderer: *mut Handle
    ) -> Status {
        *window = create_window(title, Size::new(width, height), flags);
        *renderer = create_renderer(*window, false);
        Status::of(!(*renderer).is_null())
    }

    fn SDL_GetRendererName(renderer: Handle) -> Text {
        c"opengl".as_ptr()
    }

    fn SDL_SetWindowFullscreen(handle: Handle, fullscreen: Flag) -> Status {
        window::set_fullscreen(handle, if fullscreen.is_set() { window::FULLSCREEN } else { 0 });
        Status::ok()
    }

    fn SDL_GetDisplayBounds | SDL_GetDisplayUsableBounds(
        display: u32, bounds: *mut [u32; 4]
    ) -> Status {
        give(bounds, [0, 0, mode().size[0], mode().size[1]]);
        Status::ok()
    }

    fn SDL_GetDesktopDisplayMode | SDL_GetCurrentDisplayMode() -> *const Mode {
        mode()
    }

    fn SDL_GetFullscreenDisplayModes(display: u32, count: *mut c_int) -> *mut *const Mode {
        let list = sdl!(SDL_calloc(2usize, size_of::<Handle>()) -> *mut *const Mode);
        give(list, mode());
        give(count, 1);
        list
    }

    fn SDL_GetDisplayContentScale | SDL_GetWindowDisplayScale() -> f32 {
        1.0
    }
}

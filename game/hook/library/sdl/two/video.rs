//! How SDL2 makes windows and renderers, and the one display that it says there is.

use crate::os::{Handle, Text, bytes_of, give};
use crate::sdl::images::XRGB8888;
use crate::sdl::{Status, render, window};
use crate::world;
use retake_events::Size;
use std::ffi::{CStr, c_int};

const ANYWHERE: c_int = 0x1fff_0000;
const ACCELERATED: u32 = 0x2;
const VSYNC: u32 = 0x4;
const TARGET_TEXTURES: u32 = 0x8;

/// Sizes that old games look for in the list of modes, after the display's own.
const SMALLER_MODES: [Size; 3] = [Size::new(800, 600), Size::new(640, 480), Size::new(320, 240)];

#[repr(C)]
struct Mode {
    format: u32,
    size: [u32; 2],
    refresh: u32,
    driver: usize,
}

#[repr(C)]
struct RendererInfo {
    name: Text,
    flags: u32,
    format_count: u32,
    formats: [u32; 16],
    largest_texture: [c_int; 2],
}

fn mode(size: Size) -> Mode {
    let refresh = world::settings().rate.frames_in_a_second();
    Mode { format: XRGB8888, size: [size.width, size.height], refresh, driver: 0 }
}

fn display() -> Size {
    world::settings().rules.display
}

fn create_window(title: Text, at: [c_int; 2], size: Size, flags: u32) -> Handle {
    window::create(
        size,
        flags.into(),
        |Size { width, height }, flags| sdl!(SDL_CreateWindow(title, at[0], at[1], width, height, flags) -> Handle),
    )
}

fn create_renderer(window: Handle, flags: u32) -> Handle {
    let is_named = |index: c_int, name: &CStr| {
        // SAFETY: all zeros is a value of the struct, and SDL leaves its name null or a C string.
        unsafe {
            let mut info: RendererInfo = std::mem::zeroed();
            sdl!(SDL_GetRenderDriverInfo(index, &raw mut info) -> Status);
            bytes_of(info.name) == name.to_bytes()
        }
    };
    // SDL stops batching for a game that chose its driver, but this game did not.
    sdl!(SDL_SetHintWithPriority(c"SDL_RENDER_BATCHING".as_ptr(), c"1".as_ptr(), 0) -> c_int);
    render::create(window, flags & VSYNC != 0, |name| {
        let index =
            (0..sdl!(SDL_GetNumRenderDrivers() -> c_int)).find(|&index| is_named(index, name));
        index.map(|index| sdl!(SDL_CreateRenderer(window, index, 0) -> Handle)).unwrap_or_default()
    })
}

patches! {
    real;

    fn SDL_CreateWindow(
        title: Text, x: c_int, y: c_int, width: u32, height: u32, flags: u32
    ) -> Handle {
        create_window(title, [x, y], Size::new(width, height), flags)
    }

    fn SDL_CreateRenderer(window: Handle, driver: c_int, flags: u32) -> Handle {
        create_renderer(window, flags)
    }

    fn SDL_CreateWindowAndRenderer(
        width: u32, height: u32, flags: u32, window: *mut Handle, renderer: *mut Handle
    ) -> Status {
        *window = create_window(c"".as_ptr(), [ANYWHERE; 2], Size::new(width, height), flags);
        *renderer = create_renderer(*window, 0);
        Status::of(!(*renderer).is_null())
    }

    fn SDL_GetRendererInfo(renderer: Handle, info: *mut RendererInfo) -> Status {
        const ARGB8888: u32 = 0x1636_2004;
        const ABGR8888: u32 = 0x1676_2004;
        let Some(vsync) = render::vsync_of(renderer) else { return real() };
        let mut formats = [0; 16];
        formats[..3].copy_from_slice(&[ARGB8888, ABGR8888, XRGB8888]);
        let flags = ACCELERATED | TARGET_TEXTURES | if vsync { VSYNC } else { 0 };
        let (name, largest_texture) = (c"opengl".as_ptr(), [8192; 2]);
        give(info, RendererInfo { name, flags, format_count: 3, formats, largest_texture });
        Status::ok()
    }

    fn SDL_SetWindowFullscreen(handle: Handle, flags: u32) -> Status {
        window::set_fullscreen(handle, u64::from(flags) & (window::FULLSCREEN | window::DESKTOP));
        Status::ok()
    }

    fn SDL_GetNumVideoDisplays() -> c_int {
        1
    }

    fn SDL_GetWindowDisplayIndex() -> c_int {
        0
    }

    fn SDL_GetDisplayBounds | SDL_GetDisplayUsableBounds(
        index: c_int, bounds: *mut [u32; 4]
    ) -> Status {
        give(bounds, [0, 0, display().width, display().height]);
        Status::of(index == 0)
    }

    fn SDL_GetDisplayDPI(
        index: c_int, diagonal: *mut f32, across: *mut f32, down: *mut f32
    ) -> Status {
        [diagonal, across, down].into_iter().for_each(|dots| give(dots, 96.0));
        Status::of(index == 0)
    }

    fn SDL_GetDesktopDisplayMode | SDL_GetCurrentDisplayMode(
        index: c_int, out: *mut Mode
    ) -> Status {
        give(out, mode(display()));
        Status::of(index == 0)
    }

    fn SDL_GetWindowDisplayMode(handle: Handle, out: *mut Mode) -> Status {
        give(out, mode(window::size(handle)));
        Status::ok()
    }

    fn SDL_GetNumDisplayModes() -> c_int {
        1 + SMALLER_MODES.len() as c_int
    }

    fn SDL_GetDisplayMode(display_index: c_int, index: u32, out: *mut Mode) -> Status {
        let size = [display()].into_iter().chain(SMALLER_MODES).nth(index as usize);
        size.into_iter().for_each(|size| give(out, mode(size)));
        Status::of(size.is_some())
    }

    // Full screen is a window, so any size will do.
    fn SDL_GetClosestDisplayMode(index: c_int, wanted: *const Mode, out: *mut Mode) -> *mut Mode {
        let [width, height] = (*wanted).size;
        give(out, mode(Size::new(width, height)));
        out
    }
}

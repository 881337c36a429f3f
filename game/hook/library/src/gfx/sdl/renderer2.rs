//! How SDL2 makes a renderer, and what it says of one.

use super::renderer;
use crate::os::{Opaque, Out};
use crate::sdl::api2::{self, RendererInfo};
use crate::sdl::{ARGB8888, Renderer, Status, Window, XRGB8888, api};
use crate::window::sdl::create_window2;
use retake_events::Size;
use std::ffi::{CStr, c_int};

const ANYWHERE: c_int = 0x1fff_0000;
const ACCELERATED: u32 = 0x2;
const VSYNC: u32 = 0x4;
const TARGET_TEXTURES: u32 = 0x8;

fn create(window: Window, flags: u32) -> Renderer {
    let is_named = |index: c_int, name: &CStr| {
        let mut info = RendererInfo::default();
        api2::SDL_GetRenderDriverInfo(index, (&mut info).into());
        info.name.get() == Some(name)
    };
    // SDL stops batching for a game that chose its driver, but this game did not.
    api::SDL_SetHintWithPriority(c"SDL_RENDER_BATCHING".into(), c"1".into(), 0);
    renderer::create(window, flags & VSYNC != 0, |name| {
        let index = (0..api2::SDL_GetNumRenderDrivers()).find(|&index| is_named(index, name));
        index.map(|index| api2::SDL_CreateRenderer(window, index, 0)).unwrap_or_default()
    })
}

patches! {
    real;

    fn SDL_CreateRenderer(window: Window, driver: c_int, flags: u32) -> Renderer {
        create(window, flags)
    }

    fn SDL_CreateWindowAndRenderer(
        width: u32, height: u32, flags: u32, window_out: Out<Window>, renderer_out: Out<Renderer>
    ) -> Status {
        let window = create_window2(c"".into(), [ANYWHERE; 2], Size::new(width, height), flags);
        let renderer = create(window, 0);
        window_out.set(window);
        renderer_out.set(renderer);
        Status::of(!renderer.is_null())
    }

    fn SDL_GetRendererInfo(renderer: Renderer, info: Out<RendererInfo>) -> Status {
        const ABGR8888: u32 = 0x1676_2004;
        let Some(vsync) = renderer::vsync_of(renderer) else { return real() };
        let mut formats = [0; 16];
        formats[..3].copy_from_slice(&[ARGB8888, ABGR8888, XRGB8888]);
        let flags = ACCELERATED | TARGET_TEXTURES | if vsync { VSYNC } else { 0 };
        let (name, largest_texture) = (c"opengl".into(), [8192; 2]);
        info.set(RendererInfo { name, flags, format_count: 3, formats, largest_texture });
        Status::ok()
    }

    fn SDL_RenderReadPixels(
        renderer: Renderer, area: Opaque, format: u32, pixels: Opaque, pitch: c_int
    ) -> Status {
        renderer::read_back(renderer, real)
    }
}

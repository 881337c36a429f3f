//! How SDL3 makes a renderer or a GPU device, and what it says of one.

use super::renderer;
use crate::os::{Opaque, Out, Text};
use crate::sdl::{Renderer, Status, Surface, Window, api3};
use crate::window::sdl::{create_window3, windows};
use retake_events::Size;
use retake_hook_core::thread::as_system;

fn create(window: Window, vsync: bool) -> Renderer {
    renderer::create(window, vsync, |name| api3::SDL_CreateRenderer(window, name.into()))
}

patches! {
    real;

    fn SDL_CreateRenderer(window: Window, driver: Text) -> Renderer {
        create(window, false)
    }

    fn SDL_CreateRendererWithProperties(properties: u32) -> Renderer {
        let name = c"SDL.renderer.create.window".into();
        // SAFETY: the property of that name is a window.
        let window = unsafe { api3::SDL_GetPointerProperty(properties, name, Window::NULL) };
        let name = c"SDL.renderer.create.present_vsync".into();
        let vsync = api3::SDL_GetNumberProperty(properties, name, 0) != 0;
        if window.is_null() { real() } else { create(window, vsync) }
    }

    fn SDL_CreateWindowAndRenderer(
        title: Text, width: u32, height: u32, flags: u64, window_out: Out<Window>,
        renderer_out: Out<Renderer>
    ) -> Status {
        let window = create_window3(title, Size::new(width, height), flags);
        let renderer = create(window, false);
        window_out.set(window);
        renderer_out.set(renderer);
        Status::of(!renderer.is_null())
    }

    fn SDL_GetRendererName(renderer: Renderer) -> Text<'static> {
        c"opengl".into()
    }

    fn SDL_RenderReadPixels(renderer: Renderer, area: Opaque) -> Surface {
        renderer::read_back(renderer, real)
    }

    fn SDL_CreateGPUDevice(formats: u32, debug: bool, driver: Text) -> Opaque {
        windows::prepare_for_vulkan();
        as_system(real)
    }

    fn SDL_CreateGPUDeviceWithProperties(properties: u32) -> Opaque {
        windows::prepare_for_vulkan();
        as_system(real)
    }
}

//! Telling a background from a sprite. After one, it does not matter what drawing was skipped.

use crate::os::{Opaque, Out, core};
use crate::sdl::{ARGB8888, Pixels, Plane, Renderer, Status, Surface, Texture, api, is_sdl3};
use crate::window::sdl::with_viewport;
use retake_hook_core::thread::as_system;

const BLEND: u32 = 1;

mod c {
    use super::{Opaque, Out, Renderer, Status, Surface, Texture};

    functions! {
        crate::sdl::original;
        safe fn SDL_GetTextureAlphaMod(texture: Texture, alpha: Out<u8>) -> Status;
        safe fn SDL_SetTextureBlendMode(texture: Texture, mode: u32) -> Status;
        safe fn SDL_SetRenderTarget(renderer: Renderer, texture: Texture) -> Status;
        /// SDL2 fills the pixels in. SDL3 takes only the first two, and returns a surface.
        unsafe fn SDL_RenderReadPixels(renderer: Renderer, area: Opaque, format: u32, out: *mut u32, pitch: i32) -> Surface;
    }
}

/// Whether a call that fills this area, or all, leaves nothing of what was there. That may be slow to
/// find out for a texture that is blended, so it then takes a call that `is_drawn`.
pub fn covers(
    (renderer, texture): (Renderer, Texture),
    area: Option<[f32; 4]>,
    is_drawn: bool,
) -> bool {
    let spans = |[x, y, width, height]: [f32; 4]| {
        let Plane { width: across, height: down, .. } =
            Pixels::for_texture(api::SDL_GetRenderTarget(renderer), None, 0, 0).plane;
        let extent =
            with_viewport(renderer, |it| it.extent()).unwrap_or([across as f32, down as f32]);
        x.max(y) <= 0.0 && extent[0] > 0.0 && x + width >= extent[0] && y + height >= extent[1]
    };
    let is_opaque = || {
        let (mut mode, mut alpha) = (BLEND, 0);
        if texture.is_null() {
            api::SDL_GetRenderDrawBlendMode(renderer, (&mut mode).into());
            api::SDL_GetRenderDrawColor(
                renderer,
                Out::NULL,
                Out::NULL,
                Out::NULL,
                (&mut alpha).into(),
            );
        } else {
            api::SDL_GetTextureBlendMode(texture, (&mut mode).into());
            c::SDL_GetTextureAlphaMod(texture, (&mut alpha).into());
        }
        let is_solid =
            || texture.is_null() || is_drawn && as_system(|| has_no_holes(renderer, texture));
        mode == 0 || mode == BLEND && alpha == u8::MAX && is_solid()
    };
    area.is_none_or(spans) && core().scene.lock().has_plain_view(renderer.address()) && is_opaque()
}

/// Whether all of a blended texture's pixels are opaque. Only a copy of it can be read.
fn has_no_holes(renderer: Renderer, texture: Texture) -> bool {
    const TARGET: i32 = 2;
    let whole = Pixels::for_texture(texture, None, 0, 0).plane;
    let copy = api::SDL_CreateTexture(renderer, ARGB8888, TARGET, whole.width, whole.height);
    let before = api::SDL_GetRenderTarget(renderer);
    if copy.is_null() {
        return false;
    }
    c::SDL_SetRenderTarget(renderer, copy);
    c::SDL_SetTextureBlendMode(texture, 0);
    api::SDL_RenderCopy(renderer, texture, None, None);
    c::SDL_SetTextureBlendMode(texture, BLEND);
    let mut pixels = vec![0u32; whole.width as usize * whole.height as usize];
    let (out, pitch) = (pixels.as_mut_ptr(), 4 * whole.width);
    // SAFETY: `pixels` has room for all of the copy, and nothing else has that or the surface.
    unsafe {
        let surface = c::SDL_RenderReadPixels(renderer, Opaque::NULL, ARGB8888, out, pitch);
        if let Some(Pixels { format, plane }) = is_sdl3().then(|| Pixels::of(surface)).flatten() {
            let (start, width, height) = (plane.start as *const u8, whole.width, whole.height);
            api::SDL_ConvertPixels(
                width,
                height,
                format,
                start,
                plane.pitch,
                ARGB8888,
                out.cast(),
                pitch,
            );
            api::SDL_FreeSurface(surface);
        }
        c::SDL_SetRenderTarget(renderer, before);
        api::SDL_DestroyTexture(copy);
    }
    pixels.iter().all(|pixel| pixel >> 24 == 0xff)
}

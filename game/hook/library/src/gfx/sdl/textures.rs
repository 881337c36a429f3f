//! Hashing the pixels that a game puts in textures, and which texture it draws with.

use super::surfaces::{Pixels, Plane};
use crate::gfx::Hashed;
use crate::os::{Opaque, Out, core};
use crate::sdl::{Renderer, Status, Surface, Texture, api2, is_sdl3};
use retake_hook_core::Lock;
use std::collections::BTreeMap;
use std::ffi::c_int;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

type Area<'a> = Option<&'a [c_int; 4]>;

/// Textures that the game is writing to.
static LOCKED: Lock<Vec<(Texture, Pixels)>> = Lock::new(Vec::new());
/// A texture's address differs from run to run, so it is known by what it was made from, or else
/// by its place in the order of making.
static IDENTITIES: Lock<BTreeMap<Texture, u64>> = Lock::new(BTreeMap::new());

fn known_by(content: Option<u64>, texture: Texture) -> Texture {
    static MADE: AtomicU64 = AtomicU64::new(1);
    if !texture.is_null() {
        IDENTITIES.lock().insert(texture, content.unwrap_or_else(|| MADE.fetch_add(1, Relaxed)));
    }
    texture
}

impl Hashed for Texture {
    fn hash(self) {
        core().drawn.word(IDENTITIES.lock().get(&self).copied().unwrap_or(0));
    }
}

/// Pixels for a rectangle of a texture, or for all of it.
fn pixels_for(texture: Texture, area: Area, start: usize, pitch: c_int) -> Pixels {
    let (mut format, mut width, mut height) = (0, 0, 0);
    if !is_sdl3() {
        let (format, width, height) =
            ((&mut format).into(), (&mut width).into(), (&mut height).into());
        api2::SDL_QueryTexture(texture, format, Out::NULL, width, height);
    } else if !texture.is_null() {
        // SAFETY: SDL3's texture begins with its format, width and height.
        let fields = unsafe { *(texture.address() as *const [c_int; 3]) };
        (format, width, height) = (fields[0] as u32, fields[1], fields[2]);
    }
    if let Some(area) = area {
        (width, height) = (area[2].min(width), area[3].min(height));
    }
    Pixels { format, plane: Plane { width, height, pitch, start } }
}

patches! {
    real;

    fn SDL_CreateTextureFromSurface(renderer: Renderer, surface: Surface) -> Texture {
        // SAFETY: SDL is about to read the same pixels.
        let content = Pixels::of(surface).and_then(|pixels| unsafe { pixels.hash() });
        known_by(content, real())
    }

    fn SDL_CreateTexture(
        renderer: Renderer, format: u32, access: c_int, width: c_int, height: c_int
    ) -> Texture {
        known_by(None, real())
    }

    fn SDL_CreateTextureWithProperties(renderer: Renderer, properties: u32) -> Texture {
        known_by(None, real())
    }

    fn SDL_UpdateTexture(texture: Texture, area: Area, pixels: Opaque, pitch: c_int) -> Status {
        // SAFETY: SDL is about to read the same pixels.
        unsafe { pixels_for(texture, area, pixels.address(), pitch).hash() };
        real()
    }

    fn SDL_UpdateYUVTexture(
        texture: Texture, area: Area, y: Opaque, y_pitch: c_int, u: Opaque, u_pitch: c_int,
        v: Opaque, v_pitch: c_int
    ) -> Status {
        // SAFETY: SDL is about to read the same pixels.
        unsafe { pixels_for(texture, area, y.address(), y_pitch).hash() };
        real()
    }

    fn SDL_LockTexture(texture: Texture, area: Area, pixels: Out<usize>, pitch: Out<c_int>) -> Status {
        let status = real();
        // SAFETY: SDL has set them both.
        let given = status.is_ok().then(|| unsafe { pixels.get().zip(pitch.get()) }).flatten();
        if let Some((start, pitch)) = given {
            let pixels = pixels_for(texture, area, start, pitch);
            LOCKED.lock().push((texture, pixels));
        }
        status
    }

    fn SDL_UnlockTexture(texture: Texture) {
        for (_, pixels) in LOCKED.lock().extract_if(.., |it| it.0 == texture) {
            // SAFETY: they are there until the texture is unlocked.
            unsafe { pixels.hash() };
        }
        real();
    }

    fn SDL_DestroyTexture(texture: Texture) {
        IDENTITIES.lock().remove(&texture);
        LOCKED.lock().retain(|locked| locked.0 != texture);
        real();
    }
}

//! Hashing the pixels that a game puts in textures, and which texture it draws with.

use super::hash;
use crate::gfx::Hashed;
use crate::os::{Opaque, Out, core};
use crate::sdl::{Area, Pixels, Renderer, Status, Surface, Texture};
use retake_hook_core::Lock;
use std::collections::BTreeMap;
use std::ffi::c_int;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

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

patches! {
    real;

    fn SDL_CreateTextureFromSurface(renderer: Renderer, surface: Surface) -> Texture {
        // SAFETY: SDL is about to read the same pixels.
        let content = Pixels::of(surface).and_then(|pixels| unsafe { hash(pixels) });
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
        unsafe { hash(Pixels::for_texture(texture, area, pixels.address(), pitch)) };
        real()
    }

    fn SDL_UpdateYUVTexture(
        texture: Texture, area: Area, y: Opaque, y_pitch: c_int, u: Opaque, u_pitch: c_int,
        v: Opaque, v_pitch: c_int
    ) -> Status {
        // SAFETY: SDL is about to read the same pixels.
        unsafe { hash(Pixels::for_texture(texture, area, y.address(), y_pitch)) };
        real()
    }

    fn SDL_LockTexture(texture: Texture, area: Area, pixels: Out<usize>, pitch: Out<c_int>) -> Status {
        let status = real();
        // SAFETY: SDL has set them both.
        let given = status.is_ok().then(|| unsafe { pixels.get().zip(pitch.get()) }).flatten();
        if let Some((start, pitch)) = given {
            let pixels = Pixels::for_texture(texture, area, start, pitch);
            LOCKED.lock().push((texture, pixels));
        }
        status
    }

    fn SDL_UnlockTexture(texture: Texture) {
        for (_, pixels) in LOCKED.lock().extract_if(.., |it| it.0 == texture) {
            // SAFETY: they are there until the texture is unlocked.
            unsafe { hash(pixels) };
        }
        real();
    }

    fn SDL_DestroyTexture(texture: Texture) {
        IDENTITIES.lock().remove(&texture);
        LOCKED.lock().retain(|locked| locked.0 != texture);
        real();
    }
}

//! What a game puts in its textures, and how it has them drawn. It counts once one is shown.

use super::draws::{Word, level};
use super::images;
use crate::os::{Opaque, Out, Text, core};
use crate::sdl::{Area, Flag, Pixels, Renderer, Status, Surface, Texture, api};
use retake_hook_core::Lock;
use retake_hook_core::scene::{Paint, stir};
use std::ffi::c_int;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A texture, the part of it that is locked unless that is all, and where its pixels go.
type Locked = (Texture, Option<[c_int; 4]>, Pixels);

/// Textures that the game is writing to.
static LOCKED: Lock<Vec<Locked>> = Lock::new(Vec::new());
/// The filter that the game has chosen for new textures. The environment's choice does not count.
static USUAL_FILTER: AtomicU64 = AtomicU64::new(0);

fn set(texture: Texture, what: Paint, value: u64) {
    core().scene.lock().set_paint(texture.address(), what, value);
}

fn create(texture: Texture, content: u64) -> Texture {
    // Asking SDL about no texture would replace the error that the game is about to read.
    if texture.is_null() {
        return texture;
    }
    let Pixels { plane, .. } = Pixels::for_texture(texture, None, 0, 0);
    let content = stir([content, plane.width.word(), plane.height.word()]);
    core().scene.lock().create(texture.address(), content);
    set(texture, Paint::Filter, USUAL_FILTER.load(Relaxed));
    texture
}

fn update(texture: Texture, area: Area, pixels: u64) {
    let Pixels { plane, .. } = Pixels::for_texture(texture, None, 0, 0);
    core()
        .own_pixels
        .note_update(area.map_or(plane.width, |it| it[2]), area.map_or(plane.height, |it| it[3]));
    match area.filter(|&&area| area != [0, 0, plane.width, plane.height]) {
        Some(_) => core().scene.lock().update(texture.address(), stir([area.word(), pixels])),
        None => core().scene.lock().replace(texture.address(), pixels),
    }
}

fn note_hint(name: Text, value: Text) {
    if name.bytes() == b"SDL_RENDER_SCALE_QUALITY" {
        let is_nearest = matches!(&*value.bytes().to_ascii_lowercase(), b"" | b"0" | b"nearest");
        USUAL_FILTER.store(if is_nearest { 0 } else { 2 }, Relaxed);
    }
}

patches! {
    real;

    // The texture takes over how the surface is blended.
    fn SDL_CreateTextureFromSurface(renderer: Renderer, surface: Surface) -> Texture {
        let texture = create(real(), images::hash_surface(surface));
        if !texture.is_null() {
            let (mut mode, mut tint) = (0, [255; 4]);
            let [red, green, blue, alpha] = tint.each_mut().map(Out::from);
            api::SDL_GetSurfaceBlendMode(surface, (&mut mode).into());
            api::SDL_GetSurfaceColorMod(surface, red, green, blue);
            api::SDL_GetSurfaceAlphaMod(surface, alpha);
            set(texture, Paint::Colour, level([tint[0], tint[1], tint[2]]));
            set(texture, Paint::Alpha, level([tint[3]]));
            set(texture, Paint::Blend, mode.word() + 1);
        }
        texture
    }

    fn SDL_CreateTexture(
        renderer: Renderer, format: u32, access: c_int, width: c_int, height: c_int
    ) -> Texture {
        create(real(), 0)
    }

    fn SDL_CreateTextureWithProperties(renderer: Renderer, properties: u32) -> Texture {
        create(real(), 0)
    }

    fn SDL_DestroyTexture(texture: Texture) {
        core().scene.lock().destroy(texture.address());
        super::renderer::forget_texture(texture);
        LOCKED.lock().retain(|locked| locked.0 != texture);
        real();
    }

    fn SDL_UpdateTexture(texture: Texture, area: Area, pixels: Opaque, pitch: c_int) -> Status {
        let pixels = Pixels::for_texture(texture, area, pixels.address(), pitch);
        // SAFETY: SDL is about to read the same pixels.
        update(texture, area, unsafe { images::hash_with_planes(pixels) });
        real()
    }

    fn SDL_UpdateYUVTexture(
        texture: Texture, area: Area, y: usize, y_pitch: c_int, u: usize, u_pitch: c_int, v: usize,
        v_pitch: c_int
    ) -> Status {
        let (luma, chroma) = (Pixels::for_texture(texture, area, y, y_pitch), [(u, u_pitch), (v, v_pitch)]);
        // SAFETY: SDL is about to read the same pixels.
        update(texture, area, stir(unsafe { [images::hash(luma), images::hash_chroma(luma, &chroma)] }));
        real()
    }

    fn SDL_UpdateNVTexture(
        texture: Texture, area: Area, y: usize, y_pitch: c_int, uv: usize, uv_pitch: c_int
    ) -> Status {
        let (luma, chroma) = (Pixels::for_texture(texture, area, y, y_pitch), [(uv, uv_pitch)]);
        // SAFETY: SDL is about to read the same pixels.
        update(texture, area, stir(unsafe { [images::hash(luma), images::hash_chroma(luma, &chroma)] }));
        real()
    }

    fn SDL_LockTexture(texture: Texture, area: Area, pixels: Out<usize>, pitch: Out<c_int>) -> Status {
        let status = real();
        // SAFETY: SDL has set them both.
        let given = status.is_ok().then(|| unsafe { pixels.get().zip(pitch.get()) }).flatten();
        let pixels = given.map(|(start, pitch)| Pixels::for_texture(texture, area, start, pitch));
        LOCKED.lock().extend(pixels.map(|pixels| (texture, area.copied(), pixels)));
        status
    }

    fn SDL_LockTextureToSurface(texture: Texture, area: Area, surface: Out<Surface>) -> Status {
        let status = real();
        // SAFETY: SDL has set it.
        let pixels = status.is_ok().then(|| unsafe { surface.get() }).flatten().and_then(Pixels::of);
        LOCKED.lock().extend(pixels.map(|pixels| (texture, area.copied(), pixels)));
        status
    }

    fn SDL_UnlockTexture(texture: Texture) {
        for (_, area, pixels) in LOCKED.lock().extract_if(.., |it| it.0 == texture) {
            // Only a lock of everything has the planes after it.
            let hash = if area.is_some() { images::hash } else { images::hash_with_planes };
            // SAFETY: they are there until the texture is unlocked.
            update(texture, area.as_ref(), unsafe { hash(pixels) });
        }
        real();
    }

    fn SDL_SetTextureColorMod(texture: Texture, red: u8, green: u8, blue: u8) -> Status {
        set(texture, Paint::Colour, level([red, green, blue]));
        real()
    }

    fn SDL_SetTextureColorModFloat(texture: Texture, red: f32, green: f32, blue: f32) -> Status {
        set(texture, Paint::Colour, level([red, green, blue].map(|it| 255.0 * it)));
        real()
    }

    fn SDL_SetTextureAlphaMod(texture: Texture, alpha: u8) -> Status {
        set(texture, Paint::Alpha, level([alpha]));
        real()
    }

    fn SDL_SetTextureAlphaModFloat(texture: Texture, alpha: f32) -> Status {
        set(texture, Paint::Alpha, level([255.0 * alpha]));
        real()
    }

    fn SDL_SetTextureBlendMode(texture: Texture, mode: u32) -> Status {
        set(texture, Paint::Blend, mode.word() + 1);
        real()
    }

    fn SDL_SetTextureScaleMode(texture: Texture, mode: u32) -> Status {
        set(texture, Paint::Filter, mode.word() + 1);
        real()
    }

    fn SDL_SetDefaultTextureScaleMode(renderer: Renderer, mode: u32) -> Status {
        USUAL_FILTER.store(mode.word() + 1, Relaxed);
        real()
    }

    fn SDL_SetHint | SDL_SetHintWithPriority(name: Text, value: Text, priority: c_int) -> Flag {
        note_hint(name, value);
        real()
    }

    // The game is about to draw with it in OpenGL.
    fn SDL_GL_BindTexture(texture: Texture, width: Opaque, height: Opaque) -> Status {
        core().skipping.iter().for_each(|it| it.lock().give_up());
        core().drawn.word(core().scene.lock().content(texture.address()));
        real()
    }
}

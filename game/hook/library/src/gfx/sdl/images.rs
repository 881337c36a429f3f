//! Hashing the images that a game hands to SDL.

use crate::os::{Opaque, Out, core, items};
use crate::sdl::{Flag, Pixels, Plane, Status, Surface, Texture, is_sdl3};
use retake_hook_core::Meaning;
use retake_hook_core::blit::Colour;
use retake_hook_core::scene::stir;
use std::ffi::c_int;

const YV12: u32 = u32::from_le_bytes(*b"YV12");
const IYUV: u32 = u32::from_le_bytes(*b"IYUV");
const NV12: u32 = u32::from_le_bytes(*b"NV12");
const NV21: u32 = u32::from_le_bytes(*b"NV21");

/// `SDL_Palette`.
#[repr(C)]
struct Palette {
    count: c_int,
    colours: *const Colour,
}

mod c {
    use super::{Flag, Opaque, Out, Palette, Status, Surface, Texture};

    functions! {
        crate::sdl::original;
        safe fn SDL_GetSurfacePalette(surface: Surface) -> *const Palette;
        /// From SDL 3.4.
        safe fn SDL_GetTexturePalette(texture: Texture) -> *const Palette;
        /// From SDL 2.0.9.
        safe fn SDL_HasColorKey | SDL_SurfaceHasColorKey(surface: Surface) -> Flag;
        safe fn SDL_GetColorKey | SDL_GetSurfaceColorKey(surface: Surface, key: Out<u32>) -> Status;
        safe fn SDL_LockSurface(surface: Surface) -> Status;
        safe fn SDL_UnlockSurface(surface: Surface) -> Opaque;
    }
}

/// # Safety
/// The palette is null or is still there.
unsafe fn colours<'a>(palette: *const Palette) -> Option<&'a [Colour]> {
    // SAFETY: the caller's promise, and a palette has that many colours.
    unsafe { palette.as_ref().map(|it| items(it.colours, it.count)) }
}

/// What a format's number says: its kind, its order, its bits and its bytes.
fn meaning<'a>(format: u32) -> Meaning<'a> {
    let [_, kind_and_order, bits, bytes] = format.to_be_bytes();
    let is_packed = format >> 28 == 1;
    let unused = match (bits, bytes, kind_and_order >> 4) {
        _ if !is_packed => 0,
        (12, 2, _) => 0xf000_f000,
        (15, 2, _) => 0x8000_8000,
        // RGBX and BGRX, and then XRGB and XBGR.
        (24, 4, 2 | 6) => 0xff,
        (24, 4, _) => 0xff00_0000,
        _ => 0,
    };
    let bits = match format {
        YV12 | IYUV | NV12 | NV21 => 8,
        _ if !is_packed => 16,
        _ if bits < 8 => bits.into(),
        _ => 8 * usize::from(bytes),
    };
    Meaning { bits, starts_high: kind_and_order >> 4 == 2, unused, palette: None, key: None }
}

/// # Safety
/// The pixels are null or are still there.
unsafe fn hash_plane(Plane { width, height, pitch, start }: Plane, meaning: Meaning) -> u64 {
    let Ok(width @ 1..) = usize::try_from(width) else { return 0 };
    if start == 0 || core().drawn.has_read_back() {
        return 0;
    }
    let row = |y: c_int| {
        let start = start.wrapping_add_signed(y as isize * pitch as isize) as *const u8;
        // SAFETY: the caller's promise.
        unsafe { items(start, (width * meaning.bits).div_ceil(8)) }
    };
    meaning.hash((0..height).map(row), 0..width)
}

/// The hash of the pixels or, in a format with planes, of the first plane.
///
/// # Safety
/// The pixels are null or are still there.
pub unsafe fn hash(pixels: Pixels) -> u64 {
    // SAFETY: the caller's promise.
    unsafe { hash_plane(pixels.plane, meaning(pixels.format)) }
}

/// The hash of the planes of colour that go with a plane of brightness, each by its start and pitch.
///
/// # Safety
/// They are null or are still there.
pub unsafe fn hash_chroma(luma: Pixels, planes: &[(usize, c_int)]) -> u64 {
    let [width, height] = [luma.plane.width, luma.plane.height].map(|side| (side + 1) / 2);
    // A lone plane has both colours, in turn.
    let width = width * 2 / planes.len() as c_int;
    let plane = |&(start, pitch)| Pixels { plane: Plane { width, height, pitch, start }, ..luma };
    // SAFETY: the caller's promise.
    stir(planes.iter().map(|it| unsafe { hash(plane(it)) }))
}

/// The hash of pixels and of any planes that follow them.
///
/// # Safety
/// All of those are still there.
pub unsafe fn hash_with_planes(pixels: Pixels) -> u64 {
    let Plane { height, pitch, start, .. } = pixels.plane;
    let after = |start: usize, rows: c_int, pitch: c_int| {
        start.wrapping_add_signed(rows as isize * pitch as isize)
    };
    let (second, half) = (after(start, height, pitch), (pitch + 1) / 2);
    // SAFETY: the caller's promise.
    unsafe {
        let chroma = match pixels.format {
            _ if start == 0 => 0,
            YV12 | IYUV => hash_chroma(
                pixels,
                &[(second, half), (after(second, (height + 1) / 2, half), half)],
            ),
            NV12 | NV21 => hash_chroma(pixels, &[(second, 2 * half)]),
            _ => 0,
        };
        stir([hash(pixels), chroma])
    }
}

/// The hash of a surface's pixels, as its palette and its colour key have them.
pub fn hash_surface(surface: Surface) -> u64 {
    // A surface that is run-length encoded has its pixels only while it is locked.
    let is_encoded = Pixels::of(surface).is_some_and(|pixels| pixels.plane.start == 0);
    let is_locked = is_encoded && c::SDL_LockSurface(surface).is_ok();
    let Some(Pixels { format, plane }) = Pixels::of(surface) else { return 0 };
    let mut key = 0;
    let may_have_key = !c::SDL_HasColorKey::exists() || c::SDL_HasColorKey(surface).is_set();
    let key =
        (may_have_key && c::SDL_GetColorKey(surface, (&mut key).into()).is_ok()).then_some(key);
    // SAFETY: the game has just given the surface. In SDL2, its second word points to a format, and
    // the second word of that to the palette.
    let hash = unsafe {
        let second_word = |address: usize| *(address as *const usize).add(1);
        let palette = if is_sdl3() {
            c::SDL_GetSurfacePalette(surface)
        } else {
            second_word(second_word(surface.address())) as *const Palette
        };
        hash_plane(plane, Meaning { palette: colours(palette), key, ..meaning(format) })
    };
    if is_locked {
        c::SDL_UnlockSurface(surface);
    }
    stir([hash, format.into()])
}

/// SDL3 can keep a texture's palette apart from its pixels, and the game can change it at any time.
pub fn hash_palette(texture: Texture) -> u64 {
    static EXISTS: std::sync::OnceLock<bool> = std::sync::OnceLock::new();
    let may_have_one = *EXISTS.get_or_init(c::SDL_GetTexturePalette::exists) && !texture.is_null();
    // SAFETY: the texture keeps its palette.
    let palette = may_have_one.then(|| unsafe { colours(c::SDL_GetTexturePalette(texture)) });
    stir(palette.flatten().into_iter().flatten().map(|&colour| u32::from_le_bytes(colour).into()))
}

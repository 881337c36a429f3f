//! Surfaces and textures: tracing the pixels that a game puts in them, and keeping a surface as the
//! picture.

use super::{Status, is_sdl3};
use crate::os::Handle;
use crate::trace::{self, Traced};
use crate::{Shared, picture};
use retake_events::Size;
use retake_wire::{Channels, Layout};
use std::collections::BTreeMap;
use std::ffi::c_int;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Blue first in memory, with the fourth byte unused.
pub const XRGB8888: u32 = 0x1616_1804;

/// Textures that the game is writing to.
static LOCKED: Shared<Vec<(Handle, Surface)>> = Shared::new(Vec::new());

static IDENTITIES: Shared<BTreeMap<Handle, u64>> = Shared::new(BTreeMap::new());

/// An `SDL_Texture`, or null. Its address differs from run to run, so it is traced by what it was
/// made from, or else by its place in the order of making.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Texture(Handle);

impl Texture {
    fn known_by(content: Option<u64>, texture: Handle) -> Handle {
        static MADE: AtomicU64 = AtomicU64::new(1);
        if !texture.is_null() {
            IDENTITIES
                .lock()
                .insert(texture, content.unwrap_or_else(|| MADE.fetch_add(1, Relaxed)));
        }
        texture
    }
}

impl Traced for Texture {
    unsafe fn trace(self) {
        trace::word(IDENTITIES.lock().get(&self.0).copied().unwrap_or(0));
    }
}

/// Pixels in the game's memory.
#[derive(Clone, Copy)]
pub struct Surface {
    format: u32,
    width: c_int,
    height: c_int,
    pitch: c_int,
    pixels: *const u8,
}

/// What `SDL_Surface` has after its format.
#[repr(C)]
struct Plane {
    width: c_int,
    height: c_int,
    pitch: c_int,
    pixels: *const u8,
}

impl Surface {
    /// From an `SDL_Surface`, or null.
    pub fn new(surface: Handle) -> Option<Self> {
        if surface.is_null() {
            return None;
        }
        // SAFETY: these are the public fields of each version's surface. SDL2's format is a
        // pointer to a struct that begins with it.
        let (format, Plane { width, height, pitch, pixels }) = unsafe {
            if is_sdl3() {
                (
                    surface.byte_add(4).cast::<u32>().read(),
                    surface.byte_add(8).cast::<Plane>().read(),
                )
            } else {
                (
                    **surface.byte_add(8).cast::<*const u32>(),
                    surface.byte_add(16).cast::<Plane>().read(),
                )
            }
        };
        Some(Self { format, width, height, pitch, pixels })
    }

    /// Pixels for a rectangle of a texture, or for all of it.
    fn for_texture(
        texture: Handle,
        area: Option<&[c_int; 4]>,
        pixels: *const u8,
        pitch: c_int,
    ) -> Self {
        let mut facts = [0; 3];
        if !is_sdl3() {
            let [format, width, height] = facts.each_mut().map(std::ptr::from_mut);
            sdl!(SDL_QueryTexture(texture, format, Handle::default(), width, height) -> Status);
        } else if !texture.is_null() {
            // SAFETY: SDL3's texture begins with its format, width and height.
            facts = unsafe { texture.cast::<[c_int; 3]>().read() };
        }
        let [width, height] = area
            .map_or([facts[1], facts[2]], |area| [area[2].min(facts[1]), area[3].min(facts[2])]);
        Self { format: facts[0] as u32, width, height, pitch, pixels }
    }

    pub fn trace(self) -> Option<u64> {
        // A packed format ends in its bytes a pixel; of a planar one this takes the first plane.
        let bytes = if self.format >> 28 == 1 { self.format as u8 } else { 1 };
        let row = (self.width * c_int::from(bytes)).min(self.pitch);
        // SAFETY: the game or SDL gave these as the pixels' layout.
        unsafe { trace::image(self.pixels, row, self.height, self.pitch) }
    }

    pub fn keep(self) {
        let Self { format, width, height, pitch, pixels } = self;
        let layout = Layout::packed(Size::new(width as u32, height as u32), Channels::Bgra);
        picture::keep(layout, |out| {
            let out = out.as_mut_ptr();
            let stride = layout.stride;
            sdl!(SDL_ConvertPixels(width, height, format, pixels, pitch, XRGB8888, out, stride));
        });
    }
}

patches! {
    real;

    fn SDL_CreateTextureFromSurface(renderer: Handle, surface: Handle) -> Handle {
        let content = Surface::new(surface).and_then(Surface::trace);
        Texture::known_by(content, real())
    }

    fn SDL_CreateTexture | SDL_CreateTextureWithProperties(
        renderer: Handle, format: u32, access: c_int, width: c_int, height: c_int
    ) -> Handle {
        Texture::known_by(None, real())
    }

    fn SDL_UpdateTexture | SDL_UpdateYUVTexture(
        texture: Handle, area: *const [c_int; 4], pixels: *const u8, pitch: c_int, u: Handle,
        u_pitch: c_int, v: Handle, v_pitch: c_int
    ) -> Status {
        Surface::for_texture(texture, area.as_ref(), pixels, pitch).trace();
        real()
    }

    fn SDL_LockTexture(
        texture: Handle, area: *const [c_int; 4], pixels: *const *const u8, pitch: *const c_int
    ) -> Status {
        let status = real();
        if status.is_ok() {
            let surface = Surface::for_texture(texture, area.as_ref(), *pixels, *pitch);
            LOCKED.lock().push((texture, surface));
        }
        status
    }

    fn SDL_UnlockTexture(texture: Handle) {
        LOCKED.lock().extract_if(.., |it| it.0 == texture).for_each(|it| _ = it.1.trace());
        real();
    }

    fn SDL_DestroyTexture(texture: Handle) {
        IDENTITIES.lock().remove(&texture);
        LOCKED.lock().retain(|locked| locked.0 != texture);
        real();
    }
}

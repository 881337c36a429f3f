//! Pixels that the game draws itself, and the window's surface.

use crate::gfx::Rows;
use crate::os::{Opaque, core};
use crate::sdl::{Status, Surface, Window, XRGB8888, api, is_sdl3};
use retake_events::{Channels, Layout, Size};
use retake_hook_core::thread::as_system;
use retake_hook_core::{Lock, Vsync};
use std::ffi::c_int;

/// The window's surface as the game last got it. Asking SDL for it may replace it.
static WINDOW_SURFACE: Lock<Surface> = Lock::new(Surface::NULL);

pub fn forget() {
    *WINDOW_SURFACE.lock() = Surface::NULL;
}

/// Where an image is in the game's memory, and how it is laid out.
#[derive(Clone, Copy)]
pub struct Pixels {
    pub format: u32,
    pub plane: Plane,
}

/// What `SDL_Surface` has after its format.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Plane {
    pub width: c_int,
    pub height: c_int,
    pub pitch: c_int,
    pub start: usize,
}

impl Pixels {
    pub fn of(surface: Surface) -> Option<Self> {
        let fields = Some(surface.address() as *const u8).filter(|_| !surface.is_null())?;
        // SAFETY: these are the public fields of each version's surface. SDL2's format is a
        // pointer to a struct that begins with it.
        let (format, plane) = unsafe {
            if is_sdl3() {
                (*fields.add(4).cast::<u32>(), *fields.add(8).cast())
            } else {
                (**fields.add(8).cast::<*const u32>(), *fields.add(16).cast())
            }
        };
        Some(Self { format, plane })
    }

    /// Adds them to the check, and gives their own hash if they count.
    ///
    /// # Safety
    /// The pixels are still there.
    pub unsafe fn hash(self) -> Option<u64> {
        let Self { format, plane: Plane { width, height, pitch, start } } = self;
        // A packed format ends in its bytes a pixel; of a planar one this takes the first plane.
        let size = if format >> 28 == 1 { format as u8 } else { 1 };
        let bytes = (width * c_int::from(size)).min(pitch);
        let unused = if core().rules.one_sdl2 { unused_bits(format) } else { 0 };
        // SAFETY: the caller's promise.
        unsafe { Rows { start: start as *const u8, bytes, count: height, pitch, unused }.hash() }
    }

    /// Keeps them as the picture.
    ///
    /// # Safety
    /// The pixels are still there.
    pub unsafe fn keep(self) {
        let Self { format, plane: Plane { width, height, pitch, start } } = self;
        let layout = Layout::packed(Size::new(width as u32, height as u32), Channels::Bgra);
        let (from, stride) = (start as *const u8, layout.stride as c_int);
        core().pictures.keep(layout, |out| {
            let out = out.as_mut_ptr();
            // SAFETY: the caller's promise, and the layout has the same size.
            unsafe {
                api::SDL_ConvertPixels(width, height, format, from, pitch, XRGB8888, out, stride)
            };
        });
    }
}

/// Each SDL leaves something else in the byte that a format of 32 bits with no alpha has to spare.
fn unused_bits(format: u32) -> u32 {
    const XBGR8888: u32 = 0x1656_1804;
    const RGBX8888: u32 = 0x1626_1804;
    const BGRX8888: u32 = 0x1666_1804;
    match format {
        XRGB8888 | XBGR8888 => 0xff00_0000,
        RGBX8888 | BGRX8888 => 0xff,
        _ => 0,
    }
}

fn present(real: impl FnOnce() -> Status) -> Status {
    let Some(pixels) = Pixels::of(*WINDOW_SURFACE.lock()) else { return real() };
    // SAFETY: the game is presenting these pixels, which SDL is about to read.
    unsafe {
        pixels.hash();
        core().present(Vsync::Off, || pixels.keep(), || _ = real());
    }
    Status::ok()
}

patches! {
    real;

    fn SDL_GetWindowSurface(window: Window) -> Surface {
        let surface = as_system(real);
        *WINDOW_SURFACE.lock() = surface;
        surface
    }

    fn SDL_UpdateWindowSurface(window: Window) -> Status {
        present(real)
    }

    fn SDL_UpdateWindowSurfaceRects(window: Window, rectangles: Opaque, count: c_int) -> Status {
        present(real)
    }
}

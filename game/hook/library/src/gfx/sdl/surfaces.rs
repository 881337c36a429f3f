//! A window's surface, on which the game draws by itself.

use super::{first_check, images};
use crate::os::{core, items};
use crate::sdl::{Pixels, Plane, Status, Surface, Window, XRGB8888, api};
use crate::window::sdl::windows;
use retake_events::{Channels, Layout, Size};
use retake_hook_core::scene::stir;
use retake_hook_core::thread::as_system;
use retake_hook_core::{Lock, Vsync};
use std::collections::BTreeMap;
use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The left, top, width and height.
type Rectangle = [c_int; 4];

pub const EVERYTHING: &[Rectangle] = &[[0, 0, c_int::MAX, c_int::MAX]];

/// Each window's surface as the game last got it. Asking SDL for it may replace it.
static SURFACES: Lock<BTreeMap<Window, Surface>> = Lock::new(BTreeMap::new());

pub fn forget() {
    SURFACES.lock().clear();
}

pub fn forget_window(window: Window) {
    SURFACES.lock().remove(&window);
}

/// Under the first rules all windows have the surface that was asked for last.
fn owner(window: Window) -> Window {
    if core().rules.as_seen { window } else { Window::NULL }
}

/// Keeps some parts of an image as those of the picture.
///
/// # Safety
/// The pixels are still there.
pub unsafe fn keep(pixels: Pixels, parts: &[Rectangle]) {
    let size = Size::new(pixels.plane.width as u32, pixels.plane.height as u32);
    let layout = Layout::packed(size, Channels::Bgra);
    core().pictures.keep(layout, |out| {
        for (Pixels { format, plane }, [x, y]) in parts.iter().filter_map(|&it| pixels.within(it)) {
            let Plane { width, height, pitch, start } = plane;
            let out = out[y as usize * layout.stride as usize + 4 * x as usize..].as_mut_ptr();
            let (from, stride) = (start as *const u8, layout.stride as c_int);
            // SAFETY: the caller's promise, and the part lies within both.
            unsafe {
                api::SDL_ConvertPixels(width, height, format, from, pitch, XRGB8888, out, stride)
            };
        }
    });
}

/// # Safety
/// The pixels are still there.
unsafe fn check(pixels: Pixels, parts: &[Rectangle]) {
    if !core().rules.wide_sdl_hash {
        // SAFETY: the caller's promise.
        unsafe { first_check::hash(pixels) };
        return;
    }
    let hashes = parts.iter().filter_map(|&it| pixels.within(it)).map(|(part, [x, y])| {
        // SAFETY: the caller's promise.
        stir([x as u64, y as u64, unsafe { images::hash(part) }])
    });
    // Their order may follow addresses, and changes no picture.
    core().drawn.word(hashes.fold(0, u64::wrapping_add));
}

fn present(window: Window, parts: &[Rectangle], real: impl FnOnce() -> Status) -> Status {
    static HAS_MISSED: AtomicBool = AtomicBool::new(false);
    let surface = SURFACES.lock().get(&owner(window)).copied();
    let Some(pixels) = surface.and_then(Pixels::of) else { return real() };
    let parts = if core().rules.as_seen { parts } else { EVERYTHING };
    // Live play skips presents when it is behind, and the player would never get those parts.
    let has_missed = HAS_MISSED.swap(true, Relaxed);
    let show = || {
        HAS_MISSED.store(false, Relaxed);
        _ = if has_missed { api::SDL_UpdateWindowSurface(window) } else { real() };
    };
    // SAFETY: the game is presenting these pixels, which SDL is about to read.
    unsafe {
        windows::present(window, Vsync::Off, || check(pixels, parts), || keep(pixels, parts), show)
    };
    Status::ok()
}

patches! {
    real;

    fn SDL_GetWindowSurface(window: Window) -> Surface {
        let surface = as_system(real);
        SURFACES.lock().insert(owner(window), surface);
        surface
    }

    fn SDL_DestroyWindowSurface(window: Window) -> Status {
        forget_window(window);
        real()
    }

    fn SDL_UpdateWindowSurface(window: Window) -> Status {
        present(window, EVERYTHING, real)
    }

    fn SDL_UpdateWindowSurfaceRects(window: Window, parts: *const Rectangle, count: c_int) -> Status {
        // SAFETY: the caller has that many.
        present(window, unsafe { items(parts, count) }, real)
    }
}

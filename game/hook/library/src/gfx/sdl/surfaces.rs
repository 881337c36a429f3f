//! A window's surface, on which the game draws by itself.

use super::{first_check, images};
use crate::os::{core, items};
use crate::sdl::{Pixels, Plane, Status, Surface, Window, XRGB8888, api, is_sdl3};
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
static SURFACES: Lock<BTreeMap<Window, Surfaces>> = Lock::new(BTreeMap::new());

/// The format of SDL's surface depends on the display. If it is not the usual one, the game gets a
/// surface that is.
#[derive(Clone, Copy)]
struct Surfaces {
    games: Surface,
    real: Surface,
}

mod c {
    use super::{Surface, c_int};

    functions! {
        crate::sdl::original;
        safe fn SDL_CreateRGBSurfaceWithFormat(
            flags: u32, width: c_int, height: c_int, bits: c_int, format: u32,
        ) -> Surface;
        safe fn SDL_CreateSurface(width: c_int, height: c_int, format: u32) -> Surface;
    }
}

impl Surfaces {
    /// For what SDL has just given, with the game's last surface if that still fits.
    fn new(real: Surface, last: Option<Self>) -> Self {
        let size = |surface| Pixels::of(surface).map(|it| (it.plane.width, it.plane.height));
        let is_odd =
            core().rules.one_display && Pixels::of(real).is_some_and(|it| it.format != XRGB8888);
        let games = match (size(real).filter(|_| is_odd), last.and_then(Self::own)) {
            (None, _) => real,
            (wanted, Some(own)) if size(own) == wanted => return Self { games: own, real },
            (Some((width, height)), _) if is_sdl3() => {
                c::SDL_CreateSurface(width, height, XRGB8888)
            }
            (Some((width, height)), _) => {
                c::SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, XRGB8888)
            }
        };
        last.into_iter().for_each(Self::free);
        Self { games, real }
    }

    fn own(self) -> Option<Surface> {
        (self.games != self.real).then_some(self.games)
    }

    fn free(self) {
        // SAFETY: it is the hook's, and ends when SDL's own would.
        self.own().inspect(|&surface| unsafe { api::SDL_FreeSurface(surface) });
    }

    fn update_real(self) {
        if let Some((from, to)) = self.own().and_then(Pixels::of).zip(Pixels::of(self.real)) {
            // SAFETY: both are there until the game asks again, and they have one size.
            unsafe { convert(from, to) };
        }
    }
}

pub fn forget() {
    std::mem::take(&mut *SURFACES.lock()).into_values().for_each(Surfaces::free);
}

pub fn forget_window(window: Window) {
    SURFACES.lock().remove(&window).into_iter().for_each(Surfaces::free);
}

/// Rows that have gaps between them go one at a time, because SDL3 would copy the gaps too.
///
/// # Safety
/// Both are there, and have one size.
unsafe fn convert(from: Pixels, to: Pixels) {
    let Plane { width, height, .. } = from.plane;
    let [read, written] = [from, to].map(|it| width * c_int::from(it.format as u8));
    let has_gaps = [read, written] != [from.plane.pitch, to.plane.pitch];
    let (calls, rows) = if has_gaps { (height, 1) } else { (1, height) };
    for y in 0..calls as usize {
        let [row, out] =
            [from, to].map(|it| (it.plane.start + y * it.plane.pitch as usize) as *mut u8);
        // SAFETY: the caller's promise.
        unsafe {
            api::SDL_ConvertPixels(width, rows, from.format, row, read, to.format, out, written)
        };
    }
}

/// In behaviour 1 all windows have the surface that was asked for last.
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
    core().pictures.note_ways(&[]);
    core().pictures.keep(layout, |out| {
        let (pitch, start) = (layout.stride as c_int, out.as_mut_ptr().expose_provenance());
        let picture = Pixels { format: XRGB8888, plane: Plane { pitch, start, ..pixels.plane } };
        for ((from, _), (to, _)) in
            parts.iter().filter_map(|&it| pixels.within(it).zip(picture.within(it)))
        {
            // SAFETY: the caller's promise, and the part lies within both.
            unsafe { convert(from, to) };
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
    let Some(surfaces) = SURFACES.lock().get(&owner(window)).copied() else { return real() };
    let Some(pixels) = Pixels::of(surfaces.games) else { return real() };
    let parts = if core().rules.as_seen { parts } else { EVERYTHING };
    // Live play skips presents when it is behind, and the player would never get those parts.
    let has_missed = HAS_MISSED.swap(true, Relaxed);
    // A later present may be of only some parts, so each is kept.
    core().skipping.iter().for_each(|it| it.lock().need_picture(core().clock.now()));
    let show = || {
        if core().skipping.is_some() {
            return;
        }
        HAS_MISSED.store(false, Relaxed);
        surfaces.update_real();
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
        let (real, mut all) = (as_system(real), SURFACES.lock());
        let surfaces = as_system(|| Surfaces::new(real, all.get(&owner(window)).copied()));
        all.insert(owner(window), surfaces);
        surfaces.games
    }

    // SDL lets a game free its window's surface, and does nothing.
    fn SDL_FreeSurface | SDL_DestroySurface(surface: Surface) {
        if SURFACES.lock().values().all(|it| it.own() != Some(surface)) {
            real();
        }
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

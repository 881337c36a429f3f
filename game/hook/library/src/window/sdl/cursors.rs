//! Mouse cursors. SDL can make one only where there is a display, so the game gets numbers of the
//! hook's. The one that is in use goes into the video and, in live play, to the real SDL.

use crate::os::{core, items};
use crate::sdl::{ARGB8888, Pixels, Plane, Status, Surface, api, is_sdl3};
use retake_events::Size;
use retake_hook_core::Lock;
use retake_hook_core::screen::Shape;
use retake_hook_core::thread::as_system;
use retake_wire::CursorImage;
use std::collections::BTreeMap;
use std::ffi::c_int;

/// An `SDL_Cursor`, which no game may look into.
type Handle = usize;

const DEFAULT: Handle = 0x7e7a_0000;

static STATE: Lock<State> = Lock::new(State::NEW);

mod c {
    use super::{Handle, Surface, c_int};

    functions! {
        crate::sdl::original;
        /// SDL3's takes no flags.
        safe fn SDL_ConvertSurfaceFormat | SDL_ConvertSurface(from: Surface, format: u32, flags: u32) -> Surface;
        unsafe fn SDL_CreateRGBSurfaceWithFormatFrom(
            pixels: *const u32, width: u32, height: u32, bits: c_int, pitch: u32, format: u32,
        ) -> Surface;
        unsafe fn SDL_CreateSurfaceFrom(
            width: u32, height: u32, format: u32, pixels: *const u32, pitch: u32,
        ) -> Surface;
        safe fn SDL_CreateColorCursor(surface: Surface, x: u32, y: u32) -> Handle;
        safe fn SDL_CreateSystemCursor(shape: c_int) -> Handle;
        unsafe fn SDL_SetCursor(cursor: Handle);
        unsafe fn SDL_FreeCursor | SDL_DestroyCursor(cursor: Handle);
    }
}

#[derive(Clone)]
enum Cursor {
    System(c_int),
    /// Its colours are not multiplied by their alpha.
    Image(CursorImage),
}

struct State {
    cursors: BTreeMap<Handle, Cursor>,
    last: Handle,
    current: Handle,
    is_shown: bool,
    /// The one that the player sees, if the hook has made one.
    real: Handle,
}

impl State {
    const NEW: Self =
        Self { cursors: BTreeMap::new(), last: DEFAULT, current: DEFAULT, is_shown: true, real: 0 };

    fn cursor(&self) -> Cursor {
        self.cursors.get(&self.current).cloned().unwrap_or(Cursor::System(0))
    }

    fn show_in_video(&self) {
        core().screen.lock().set_cursor(self.is_shown.then(|| self.cursor().for_video()));
    }

    fn select(&mut self, handle: Handle) {
        let is_known = handle == DEFAULT || self.cursors.contains_key(&handle);
        if is_known && std::mem::replace(&mut self.current, handle) != handle {
            self.show_in_video();
            self.show_to_player();
        }
    }

    fn show_to_player(&mut self) {
        if !core().settings.live || only_watches() {
            return;
        }
        let new = as_system(|| self.cursor().make_real());
        let old = std::mem::replace(&mut self.real, new);
        // SAFETY: both are null or came from SDL, which frees only a cursor that it still has.
        as_system(|| unsafe {
            c::SDL_SetCursor(new);
            if old != new {
                c::SDL_FreeCursor(old);
            }
        });
    }
}

impl Cursor {
    /// Bits from the left of each byte. Black is 1 in `bits`, and it shows even where `mask` has 0.
    fn of_bits(bits: &[u8], mask: &[u8], size: Size, [x, y]: [u32; 2]) -> Self {
        let pixel = |(bits, mask): (&u8, &u8), at: u32| match (bits << at >> 7, mask << at >> 7) {
            (1, _) => 0xff00_0000,
            (_, 1) => 0xffff_ffff,
            _ => 0,
        };
        let pixels = bits.iter().zip(mask).flat_map(|bytes| (0..8).map(move |at| pixel(bytes, at)));
        Self::Image(CursorImage { size, x, y, pixels: pixels.collect() })
    }

    fn of_surface(surface: Surface, [x, y]: [u32; 2]) -> Option<Self> {
        let copy = as_system(|| c::SDL_ConvertSurfaceFormat(surface, ARGB8888, 0));
        let Plane { width, height, pitch, start } = Pixels::of(copy)?.plane;
        // SAFETY: the copy has these rows, and nobody else has the copy.
        let pixels = unsafe {
            let row = |y| items((start + (y * pitch) as usize) as *const u32, width);
            let pixels = (0..height).flat_map(row).copied().collect();
            as_system(|| api::SDL_FreeSurface(copy));
            pixels
        };
        Some(Self::Image(CursorImage {
            size: Size::new(width as u32, height as u32),
            x,
            y,
            pixels,
        }))
    }

    fn for_video(self) -> CursorImage {
        match self {
            Self::System(1) => Shape::Beam.image(),
            Self::System(3) => Shape::Cross.image(),
            Self::System(11) => Shape::Hand.image(),
            Self::System(_) => Shape::Arrow.image(),
            Self::Image(mut image) => {
                for pixel in &mut image.pixels {
                    let [alpha, red, green, blue] = pixel.to_be_bytes().map(u32::from);
                    let [red, green, blue] = [red, green, blue].map(|it| (it * alpha + 127) / 255);
                    *pixel = alpha << 24 | red << 16 | green << 8 | blue;
                }
                image
            }
        }
    }

    fn make_real(self) -> Handle {
        match self {
            Self::System(shape) => c::SDL_CreateSystemCursor(shape),
            Self::Image(image) => real_cursor(image),
        }
    }
}

/// Has SDL make a cursor, which is null if there is no display.
pub fn real_cursor(
    CursorImage { size: Size { width, height }, x, y, pixels }: CursorImage,
) -> Handle {
    let (start, pitch) = (pixels.as_ptr(), 4 * width);
    // SAFETY: the image has its pixels, and the cursor copies the surface.
    unsafe {
        let surface = if is_sdl3() {
            c::SDL_CreateSurfaceFrom(width, height, ARGB8888, start, pitch)
        } else {
            c::SDL_CreateRGBSurfaceWithFormatFrom(start, width, height, 32, pitch, ARGB8888)
        };
        let cursor = c::SDL_CreateColorCursor(surface, x, y);
        api::SDL_FreeSurface(surface);
        cursor
    }
}

/// In behaviour 1 the game gets SDL's own cursors, and the hook only watches them.
fn only_watches() -> bool {
    !core().rules.one_display
}

/// SDL is about to close everything.
pub fn forget() {
    let mut state = STATE.lock();
    *state = State { last: state.last, ..State::NEW };
    state.show_in_video();
}

fn create(cursor: Option<Cursor>, real: impl FnOnce() -> Handle) -> Handle {
    let real = only_watches().then(real);
    let Some(cursor) = cursor else { return real.unwrap_or(0) };
    let mut state = STATE.lock();
    state.last += size_of::<u128>();
    let handle = real.unwrap_or(state.last);
    state.cursors.insert(handle, cursor);
    handle
}

/// Says whether it was shown before.
fn set_shown(shown: Option<bool>, real: impl FnOnce()) -> bool {
    if only_watches() || core().settings.live {
        as_system(real);
    }
    let mut state = STATE.lock();
    let before = state.is_shown;
    if shown == Some(!before) {
        state.is_shown = !before;
        state.show_in_video();
    }
    before
}

patches! {
    real;

    fn SDL_CreateCursor(
        bits: *const u8, mask: *const u8, width: c_int, height: c_int, x: u32, y: u32
    ) -> Handle {
        let size = Size::new((width.max(0) as u32).next_multiple_of(8), height.max(0) as u32);
        // SAFETY: the caller has a bit in each for every pixel.
        let [bits, mask] = [bits, mask].map(|start| unsafe { items(start, size.pixels() / 8) });
        let is_whole = size.is_valid() && bits.len().min(mask.len()) > 0;
        create(is_whole.then(|| Cursor::of_bits(bits, mask, size, [x, y])), real)
    }

    fn SDL_CreateColorCursor(surface: Surface, x: u32, y: u32) -> Handle {
        create(Cursor::of_surface(surface, [x, y]), real)
    }

    // It keeps its first picture.
    fn SDL_CreateAnimatedCursor(pictures: Option<&Surface>, count: c_int, x: u32, y: u32) -> Handle {
        let first = pictures.filter(|_| count > 0);
        create(first.and_then(|&surface| Cursor::of_surface(surface, [x, y])), real)
    }

    fn SDL_CreateSystemCursor(shape: c_int) -> Handle {
        create(Some(Cursor::System(shape)), || super::input::system_cursor(real()))
    }

    fn SDL_GetDefaultCursor() -> Handle {
        if only_watches() { create(Some(Cursor::System(0)), real) } else { DEFAULT }
    }

    fn SDL_GetCursor() -> Handle {
        if only_watches() { real() } else { STATE.lock().current }
    }

    fn SDL_SetCursor(cursor: Handle) -> Status {
        STATE.lock().select(cursor);
        if only_watches() { real() } else { Status::ok() }
    }

    fn SDL_FreeCursor | SDL_DestroyCursor(cursor: Handle) {
        only_watches().then(real);
        let mut state = STATE.lock();
        if state.cursors.remove(&cursor).is_some() && state.current == cursor {
            state.select(DEFAULT);
        }
    }

    // SDL2 takes 1 to show, 0 to hide and less to ask. SDL3 has no argument.
    fn SDL_ShowCursor(toggle: c_int) -> c_int {
        let shown = if is_sdl3() { Some(true) } else { (toggle >= 0).then_some(toggle != 0) };
        let mut answer = 0;
        let was_shown = set_shown(shown, || answer = real());
        if only_watches() { answer } else { (was_shown || is_sdl3()).into() }
    }

    fn SDL_HideCursor() -> bool {
        set_shown(Some(false), || _ = real());
        true
    }

    fn SDL_CursorVisible() -> bool {
        STATE.lock().is_shown
    }
}

//! OpenGL: reading the picture, and discarding the drawing that nobody will see.

/// Calls the driver's own function, as `call!` does.
macro_rules! gl {
    ($($call:tt)*) => { call!($crate::gl::driver, $($call)*) };
}

mod calls;
mod textures;
mod uploads;
mod vertices;

use crate::os::modules::Library;
use crate::os::{self, Handle, Text, bytes_of};
use crate::picture::{self, Target};
use retake_events::Size;
use retake_wire::{Channels, Layout};
use std::cell::Cell;
use std::ffi::CStr;

const READ_FRAMEBUFFER: u32 = 0x8ca8;

thread_local! {
    static CONTEXT: Cell<Context> = const { Cell::new(Context::NEW) };
}

/// What the hook follows of the current context.
#[derive(Clone, Copy)]
struct Context {
    target: Target,
    discarding: bool,
    /// Whether calls go into a display list, to be drawn later.
    listing: bool,
}

impl Context {
    const NEW: Self = Self { target: Target::Window, discarding: false, listing: false };
}

fn driver(name: &CStr) -> Handle {
    // The address is kept, and SDL would unload these along with the game's last window.
    for library in ["libEGL.so", "libGL.so", "libGLESv2.so"] {
        Library::find(|module| module.is_named(&[library]));
    }
    let linked = os::next(name);
    if linked.is_null() { sdl!(SDL_GL_GetProcAddress(name.as_ptr()) -> Handle) } else { linked }
}

/// What to give a game that looks a function up, where the driver would give `real`.
pub fn stand_in_for(name: &[u8], real: Handle) -> Handle {
    let ours = calls::STAND_INS.iter().find(|(known, _)| known.as_bytes() == name);
    ours.filter(|_| !real.is_null() && crate::world::is_active()).map_or(real, |ours| ours.1)
}

pub fn begin_context() {
    CONTEXT.set(Context::NEW);
    textures::forget();
}

/// Says whether the coming drawing call is wanted. If it is not, the driver discards whatever
/// reaches it, for the calls that cannot just be left out.
fn prepare_to_draw() -> bool {
    const RASTERIZER_DISCARD: u32 = 0x8c89;
    let context = CONTEXT.get();
    if context.listing {
        return true;
    }
    let discarding = !picture::is_wanted(context.target);
    if discarding != context.discarding {
        CONTEXT.set(Context { discarding, ..context });
        if discarding {
            gl!(glEnable(RASTERIZER_DISCARD))
        } else {
            gl!(glDisable(RASTERIZER_DISCARD))
        }
    }
    !discarding
}

fn integer(name: u32) -> u32 {
    let mut value = 0u32;
    gl!(glGetIntegerv(name, &raw mut value));
    value
}

fn is_embedded() -> bool {
    const VERSION: u32 = 0x1f02;
    // SAFETY: the version is a C string, or null if there is no context.
    unsafe { bytes_of(gl!(glGetString(VERSION) -> Text)) }.starts_with(b"OpenGL ES")
}

/// Keeps the window's back buffer as the picture, and leaves the context as it was.
pub fn read(size: Size) {
    const READ_FRAMEBUFFER_BINDING: u32 = 0x8caa;
    const PACK_BUFFER: u32 = 0x88eb;
    const PACK_BUFFER_BINDING: u32 = 0x88ed;
    /// The row length, the rows and pixels to skip, and the alignment.
    const PACKING: [(u32, u32); 4] = [(0xd02, 0), (0xd03, 0), (0xd04, 0), (0xd05, 4)];
    const UNSIGNED_BYTE: u32 = 0x1401;
    const RGBA: u32 = 0x1908;
    const BGRA: u32 = 0x80e1;

    let (channels, format) =
        if is_embedded() { (Channels::Rgba, RGBA) } else { (Channels::Bgra, BGRA) };
    let set = |framebuffer: u32, buffer: u32, packing: [(u32, u32); 4]| {
        gl!(glBindFramebuffer(READ_FRAMEBUFFER, framebuffer));
        gl!(glBindBuffer(PACK_BUFFER, buffer));
        packing.into_iter().for_each(|(name, value)| gl!(glPixelStorei(name, value)));
    };
    let (framebuffer, buffer) = (integer(READ_FRAMEBUFFER_BINDING), integer(PACK_BUFFER_BINDING));
    let packing = PACKING.map(|(name, _)| (name, integer(name)));
    set(0, 0, PACKING);
    picture::keep(Layout { bottom_up: true, ..Layout::packed(size, channels) }, |out| {
        gl!(glReadPixels(0, 0, size.width, size.height, format, UNSIGNED_BYTE, out.as_mut_ptr()));
    });
    set(framebuffer, buffer, packing);
}

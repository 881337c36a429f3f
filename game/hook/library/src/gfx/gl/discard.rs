//! Discarding the drawing that nobody will see.

use super::api::{glDisable, glEnable};
use crate::os::modules::{self, Owner};
use crate::os::{active, core};
use crate::window::x11::{self, Source};
use retake_hook_core::Target;
use std::cell::Cell;
use std::sync::Once;

const RASTERIZER_DISCARD: u32 = 0x8c89;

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

pub fn forget() {
    CONTEXT.set(Context::NEW);
}

pub fn set_listing(listing: bool) {
    CONTEXT.set(Context { listing, ..CONTEXT.get() });
}

pub fn set_framebuffer(framebuffer: u32) {
    let target = match active() {
        _ if framebuffer == 0 => Target::Window,
        Some(core) => core.targets.lock().begin(framebuffer.into()),
        None => Target::Texture,
    };
    CONTEXT.set(Context { target, ..CONTEXT.get() });
}

/// Says whether the coming drawing call is wanted. If it is not, the driver discards whatever
/// reaches it, for the calls that cannot just be left out.
pub fn prepare_to_draw() -> bool {
    static LOOK_FOR_READS: Once = Once::new();
    LOOK_FOR_READS.call_once(|| {
        if modules::any(|it| it.owner() == Owner::Game && it.mentions(c"glReadPixels")) {
            core().expect_read_back();
        }
    });
    x11::note_source(Source::HashedCalls);
    let context = CONTEXT.get();
    if context.listing {
        return true;
    }
    let discarding = !core().wants_drawing(context.target);
    if discarding != context.discarding {
        CONTEXT.set(Context { discarding, ..context });
        if discarding { glEnable(RASTERIZER_DISCARD) } else { glDisable(RASTERIZER_DISCARD) }
    }
    if discarding {
        core().note_undrawn();
    }
    !discarding
}

/// Has the driver discard what some work draws.
pub fn discarding(work: impl FnOnce()) {
    glEnable(RASTERIZER_DISCARD);
    work();
    if !CONTEXT.get().discarding {
        glDisable(RASTERIZER_DISCARD);
    }
}

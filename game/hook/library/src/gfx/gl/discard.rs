//! Discarding the drawing that nobody will see.

use super::api::{RASTERIZER_DISCARD, driver, glDisable, glEnable};
use super::redraw;
use super::skipped::{self, Effect};
use crate::os::modules::{self, Owner};
use crate::os::{active, core};
use crate::window::x11::{self, Source};
use retake_hook_core::Target;
use std::cell::Cell;
use std::sync::Once;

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
    /// Whether the game keeps the vertices that it draws, and whether it wants nothing else of them.
    feeds_back: bool,
    game_discards: bool,
}

impl Context {
    const NEW: Self = Self {
        target: Target::Window,
        discarding: false,
        listing: false,
        feeds_back: false,
        game_discards: false,
    };
}

pub fn forget() {
    CONTEXT.set(Context::NEW);
}

pub fn set_listing(listing: bool) {
    CONTEXT.set(Context { listing, ..CONTEXT.get() });
}

/// The game itself is turning a switch on or off.
pub fn note_switch(name: u32, is_on: bool) {
    if name == RASTERIZER_DISCARD && skipped::is_followed() {
        CONTEXT.set(Context { discarding: false, game_discards: is_on, ..CONTEXT.get() });
    }
}

fn set_discarding(discarding: bool) {
    let context = CONTEXT.replace(Context { discarding, ..CONTEXT.get() });
    if discarding != context.discarding {
        if discarding { glEnable(RASTERIZER_DISCARD) } else { glDisable(RASTERIZER_DISCARD) }
    }
}

/// The game is about to present, or to draw on something else. What follows may be wanted, and may
/// be drawn by a call that the hook does not know.
pub fn end_picture() {
    if skipped::is_followed() {
        skipped::change_target();
        set_discarding(false);
    }
}

pub fn set_framebuffer(framebuffer: u32) {
    end_picture();
    let target = match active() {
        _ if framebuffer == 0 => Target::Window,
        Some(core) => core.targets.lock().begin(framebuffer.into()),
        None => Target::Texture,
    };
    CONTEXT.set(Context { target, ..CONTEXT.get() });
}

/// Says whether the coming drawing call is wanted. If it is not, the driver discards whatever
/// reaches it, for the calls that cannot just be left out.
pub fn prepare_to(effect: Effect) -> bool {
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
    redraw::prepare_to_draw();
    if context.feeds_back {
        skipped::note_use(super::samplers::in_use);
    }
    if context.game_discards {
        return true;
    }
    core().own_pixels.note_call();
    let discarding = !core().wants_drawing(context.target);
    set_discarding(discarding);
    if discarding {
        core().note_undrawn();
        skipped::skip(effect);
    } else {
        skipped::draw(effect);
    }
    !discarding || context.feeds_back
}

/// Has the driver discard what some work draws.
pub fn discarding(work: impl FnOnce()) {
    glEnable(RASTERIZER_DISCARD);
    work();
    if !CONTEXT.get().discarding {
        glDisable(RASTERIZER_DISCARD);
    }
}

stand_ins! {
    #[unsafe(no_mangle)] real = driver;

    fn glBeginTransformFeedback(mode: u32) {
        CONTEXT.set(Context { feeds_back: skipped::is_followed(), ..CONTEXT.get() });
        real();
    }

    fn glEndTransformFeedback() {
        CONTEXT.set(Context { feeds_back: false, ..CONTEXT.get() });
        real();
    }
}

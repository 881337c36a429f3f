//! The pixel format of an OpenGL window. Each display offers other formats, so the game gets the
//! nearest that there is, and is told that it has what it asked for.

use crate::os::Out;
use crate::sdl::{Status, Window, is_sdl3};
use retake_hook_core::Lock;
use std::collections::BTreeMap;
use std::ffi::c_int;

const RED: c_int = 0;
const BLUE: c_int = 2;
const ALPHA: c_int = 3;
const BUFFER: c_int = 4;
const DOUBLE_BUFFER: c_int = 5;
const DEPTH: c_int = 6;
const STENCIL: c_int = 7;
const FIRST_ACCUMULATOR: c_int = 8;
const LAST_ACCUMULATOR: c_int = 11;
const SAMPLE_BUFFERS: c_int = 13;
const SAMPLES: c_int = 14;
const ACCELERATED: c_int = 15;

static ASKED: Lock<BTreeMap<c_int, c_int>> = Lock::new(BTreeMap::new());

mod c {
    functions! {
        crate::sdl::original;
        safe fn SDL_GL_SetAttribute(name: super::c_int, value: super::c_int) -> super::Status;
    }
}

fn srgb() -> c_int {
    if is_sdl3() { 22 } else { 23 }
}

fn asked(name: c_int) -> Option<c_int> {
    ASKED.lock().get(&name).copied()
}

fn is_asked(name: c_int) -> bool {
    asked(name).is_some_and(|value| value > 0)
}

/// What the game is told of its format. It is that of a usual graphics card.
fn told(name: c_int) -> Option<c_int> {
    let has_depth = asked(DEPTH).is_none_or(|bits| bits > 0) || is_asked(STENCIL);
    Some(match name {
        RED..=BLUE => asked(name).unwrap_or(0).max(8),
        ALPHA => 8 * c_int::from(is_asked(ALPHA)),
        BUFFER => 24 + told(ALPHA)?,
        DEPTH => asked(DEPTH).unwrap_or(0).max(24) * c_int::from(has_depth),
        STENCIL => 8 * c_int::from(has_depth),
        DOUBLE_BUFFER | ACCELERATED => asked(name).map_or(1, c_int::abs),
        SAMPLE_BUFFERS => (is_asked(SAMPLE_BUFFERS) || is_asked(SAMPLES)).into(),
        FIRST_ACCUMULATOR..=LAST_ACCUMULATOR | SAMPLES => asked(name).unwrap_or(0),
        _ if name == srgb() => is_asked(name).into(),
        _ => return None,
    })
}

pub fn forget() {
    ASKED.lock().clear();
}

/// Whether the game wants what only a window in X has: sRGB, or an accumulation buffer.
pub fn needs_a_real_window() -> bool {
    accumulates() || is_asked(srgb())
}

pub fn accumulates() -> bool {
    (FIRST_ACCUMULATOR..=LAST_ACCUMULATOR).any(is_asked)
}

/// Makes a window with `make`, with fewer and fewer samples until one opens.
pub fn open_window(make: impl Fn() -> Window) -> Window {
    // SDL forgets them if the hook starts its video again.
    for (&name, &value) in ASKED.lock().iter() {
        c::SDL_GL_SetAttribute(name, value);
    }
    // With no display SDL would get the least that it asks for, such as 16 bits of depth.
    for name in (RED..=BLUE).chain([DEPTH, STENCIL]) {
        c::SDL_GL_SetAttribute(
            name,
            told(name).unwrap_or(0).min(if name == DEPTH { 24 } else { 8 }),
        );
    }
    c::SDL_GL_SetAttribute(ACCELERATED, -1);
    let mut samples = asked(SAMPLES).unwrap_or(0).max(told(SAMPLE_BUFFERS).unwrap_or(0));
    loop {
        let window = make();
        if !window.is_null() || samples <= 0 {
            return window;
        }
        samples /= 2;
        c::SDL_GL_SetAttribute(SAMPLE_BUFFERS, (samples > 0).into());
        c::SDL_GL_SetAttribute(SAMPLES, samples);
    }
}

patches! {
    real;

    fn SDL_GL_SetAttribute(name: c_int, value: c_int) -> Status {
        let status = real();
        if status.is_ok() {
            ASKED.lock().insert(name, value);
        }
        status
    }

    fn SDL_GL_ResetAttributes() {
        forget();
        real();
    }

    fn SDL_GL_GetAttribute(name: c_int, out: Out<c_int>) -> Status {
        let Some(value) = told(name) else { return real() };
        out.set(value);
        Status::ok()
    }
}

//! Hashing the state that shapes a drawing call. Only what holds as it draws counts, so an engine
//! may probe its driver in between.

use super::redraw::next;
use super::{discard, is_hashed};
use crate::os::{core, items};
use bytemuck::NoUninit;
use std::ops::RangeInclusive;
use xxhash_rust::xxh64::xxh64;

/// What a game turns on without asking its driver: culling, lighting, colour materials, fog, the
/// tests of depth, stencil, alpha and scissor, blending, texturing and the lights.
const SWITCHES: [u32; 10] = [0xb44, 0xb50, 0xb57, 0xb60, 0xb71, 0xb90, 0xbc0, 0xc11, 0xbe2, 0xde1];
const LIGHTS: RangeInclusive<u32> = 0x4000..=0x4007;

fn set<T: NoUninit>(group: &str, which: [u32; 2], values: &[T]) {
    if is_hashed() {
        let slot = xxh64(group.as_bytes(), bytemuck::cast(which));
        core().drawn.set(slot, xxh64(bytemuck::cast_slice(values), slot));
    }
}

fn switch(name: u32, on: bool) {
    discard::note_switch(name, on);
    if SWITCHES.contains(&name) || LIGHTS.contains(&name) {
        set("switch", [name, 0], &[on]);
    }
}

/// How many numbers a light, a material or the fog has under a name.
fn length_of(name: u32) -> usize {
    match name {
        0x1200..=0x1203 | 0x1600 | 0x1602 | 0xb53 | 0xb66 => 4,
        0x1204 => 3,
        _ => 1,
    }
}

macro_rules! settings {
    ($real:ident; plain { $($name:ident($($value:ident: $type:ty),*);)* } $($others:tt)*) => {
        stand_ins! {
            #[unsafe(no_mangle)] $real = next;
            $(fn $name($($value: $type),*) {
                set(stringify!($name), [0; 2], &[$(f64::from($value)),*]);
                $real();
            })*
            $($others)*
        }
    };
}

settings! {
    real;

    plain {
        glViewport(x: i32, y: i32, width: i32, height: i32);
        glScissor(x: i32, y: i32, width: i32, height: i32);
        glBlendFunc(source: u32, destination: u32);
        glBlendFuncSeparate(source: u32, destination: u32, source_alpha: u32, destination_alpha: u32);
        glBlendEquation(mode: u32);
        glBlendColor(red: f32, green: f32, blue: f32, alpha: f32);
        glColorMask(red: u8, green: u8, blue: u8, alpha: u8);
        glAlphaFunc(test: u32, limit: f32);
        glDepthFunc(test: u32);
        glDepthMask(writes: u8);
        glStencilFunc(test: u32, value: i32, mask: u32);
        glStencilOp(fails: u32, is_hidden: u32, passes: u32);
        glCullFace(side: u32);
        glFrontFace(way: u32);
        glPolygonMode(side: u32, mode: u32);
        glShadeModel(model: u32);
        glLineWidth(width: f32);
        glPointSize(size: f32);
        glPixelZoom(x: f32, y: f32);
    }

    fn glEnable(name: u32) {
        switch(name, true);
        real();
    }

    fn glDisable(name: u32) {
        switch(name, false);
        real();
    }

    fn glLightfv | glMaterialfv(owner: u32, name: u32, values: *const f32) {
        // SAFETY: the caller has that many.
        set("lighting", [owner, name], unsafe { items(values, length_of(name)) });
        real();
    }

    fn glLightf | glMaterialf(owner: u32, name: u32, value: f32) {
        set("lighting", [owner, name], &[value]);
        real();
    }

    fn glFogfv | glLightModelfv(name: u32, values: *const f32) {
        // SAFETY: the caller has that many.
        set("scene", [0, name], unsafe { items(values, length_of(name)) });
        real();
    }

    fn glFogf(name: u32, value: f32) {
        set("scene", [0, name], &[value]);
        real();
    }
}

//! The drawing calls that are not in the check. They matter only where some drawing is skipped, or
//! all is made larger.

use super::api::driver;
use super::discard::prepare_to;
use super::redraw;
use super::skipped::{self, Effect};
use crate::os::{Opaque, may_be_game};

/// Gets ready for one. If it is not wanted, the driver discards it.
pub fn prepare(effect: Effect) {
    if skipped::is_followed() || may_be_game() && redraw::is_on() {
        prepare_to(effect);
    }
}

macro_rules! draws {
    ($real:ident; $($($name:ident)|+ ($($argument:ident: $type:ty),*) => $effect:expr;)*) => {
        stand_ins! {
            #[unsafe(no_mangle)] $real = driver;
            $(fn $($name)|+ ($($argument: $type),*) {
                prepare($effect);
                $real();
            })*
        }
    };
}

draws! {
    real;

    glClearBufferfi(buffer: u32, index: i32, depth: f32, stencil: i32) => Effect::Clears(0x500);
    glClearBufferiv | glClearBufferuiv(buffer: u32, index: i32, value: Opaque) => Effect::of_clearing(buffer);
    glDrawArraysInstancedARB | glDrawArraysInstancedEXT(
        mode: u32, first: i32, count: i32, instances: i32
    ) => Effect::Draws;
    glDrawArraysInstancedBaseInstance(
        mode: u32, first: i32, count: i32, instances: i32, first_instance: u32
    ) => Effect::Draws;
    glDrawElementsInstancedARB | glDrawElementsInstancedEXT(
        mode: u32, count: i32, kind: u32, indices: Opaque, instances: i32
    ) => Effect::Draws;
    glDrawElementsInstancedBaseInstance(
        mode: u32, count: i32, kind: u32, indices: Opaque, instances: i32, first_instance: u32
    ) => Effect::Draws;
    glDrawElementsInstancedBaseVertexBaseInstance(
        mode: u32, count: i32, kind: u32, indices: Opaque, instances: i32, base: i32, first_instance: u32
    ) => Effect::Draws;
    glDrawRangeElementsBaseVertex(
        mode: u32, start: u32, end: u32, count: i32, kind: u32, indices: Opaque, base: i32
    ) => Effect::Draws;
    glMultiDrawElementsBaseVertex(
        mode: u32, counts: Opaque, kind: u32, indices: Opaque, draws: i32, bases: Opaque
    ) => Effect::Draws;
    glDrawArraysIndirect(mode: u32, what: Opaque) => Effect::Draws;
    glDrawElementsIndirect(mode: u32, kind: u32, what: Opaque) => Effect::Draws;
    glMultiDrawArraysIndirect(mode: u32, what: Opaque, draws: i32, stride: i32) => Effect::Draws;
    glMultiDrawElementsIndirect(mode: u32, kind: u32, what: Opaque, draws: i32, stride: i32) => Effect::Draws;
}

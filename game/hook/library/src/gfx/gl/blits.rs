//! Copies between framebuffers, which a driver never discards. With one of these sdl12-compat shows
//! every picture, and in software that costs more than all the rest of a replay.

use super::discard::prepare_to;
use super::redraw::next;
use super::skipped::{self, Effect};
use crate::os::{core, may_be_game};

stand_ins! {
    #[unsafe(no_mangle)] real = next;

    fn glBlitFramebuffer | glBlitFramebufferEXT(
        left: i32, bottom: i32, right: i32, top: i32, to_left: i32, to_bottom: i32, to_right: i32,
        to_top: i32, buffers: u32, filter: u32
    ) {
        let may_leave_out = || core().rules.draws_for_reads || skipped::is_followed();
        let effect = Effect::Blits([to_left, to_bottom, to_right, to_top], buffers);
        if !may_be_game() || !may_leave_out() || prepare_to(effect) {
            real();
        }
    }
}

//! Copies between framebuffers, which a driver never discards. With one of these sdl12-compat shows
//! every picture, and in software that costs more than all the rest of a replay.

use super::api::driver;
use super::discard::prepare_to_draw;
use crate::os::{core, may_be_game};

stand_ins! {
    #[unsafe(no_mangle)] real = driver;

    fn glBlitFramebuffer | glBlitFramebufferEXT(
        left: i32, bottom: i32, right: i32, top: i32, to_left: i32, to_bottom: i32, to_right: i32,
        to_top: i32, buffers: u32, filter: u32
    ) {
        if !may_be_game() || !core().rules.draws_for_reads || prepare_to_draw() {
            real();
        }
    }
}

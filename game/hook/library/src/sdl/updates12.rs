//! SDL 1.2's updates of parts of the screen. sdl12-compat presents them only as the clock moves, so a
//! game that spins on them would be slow to move it.

use crate::os::modules::Library;
use crate::os::{self, Address, Opaque, items};
use std::ffi::{CStr, c_int};

/// Left, top, width and height.
type Rectangle = [u16; 4];

fn sdl12(name: &CStr) -> Option<Address> {
    Library::next_in(&["libSDL-1.2"], name)
}

stand_ins! {
    #[unsafe(no_mangle)] real = sdl12;

    fn SDL_UpdateRects(screen: Opaque, count: c_int, parts: *const Rectangle) {
        if os::may_be_game() {
            // SAFETY: these are the call's own arguments.
            let parts = unsafe { items(parts, count) };
            os::core().note_update(parts.iter().map(|it| u64::from(it[2]) * u64::from(it[3])).sum());
        }
        real();
    }
}

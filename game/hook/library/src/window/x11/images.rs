//! Images that a game puts in its window. One that spins on them would be slow to move the clock.

use crate::os::modules::Library;
use crate::os::{self, Address, Opaque};
use std::ffi::{CStr, c_int, c_uint, c_ulong};

fn xlib(name: &CStr) -> Option<Address> {
    Library::next_in(&["libX11.", "libXext."], name)
}

fn note(width: c_uint, height: c_uint) {
    if os::may_be_game() {
        os::core().note_update(u64::from(width) * u64::from(height));
    }
}

stand_ins! {
    #[unsafe(no_mangle)] real = xlib;

    fn XPutImage(
        display: Opaque, window: c_ulong, pen: Opaque, image: Opaque,
        from_x: c_int, from_y: c_int, x: c_int, y: c_int, width: c_uint, height: c_uint
    ) -> c_int {
        note(width, height);
        real()
    }

    fn XShmPutImage(
        display: Opaque, window: c_ulong, pen: Opaque, image: Opaque,
        from_x: c_int, from_y: c_int, x: c_int, y: c_int, width: c_uint, height: c_uint, tells: c_int
    ) -> c_int {
        note(width, height);
        real()
    }
}

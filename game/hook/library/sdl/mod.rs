//! Standing in for SDL. What SDL2 and SDL3 share is here, under both names where it was renamed;
//! what differs is in [`two`] and [`three`].

/// Calls SDL's own function, as `call!` does.
macro_rules! sdl {
    ($($call:tt)*) => { call!($crate::sdl::original, $($call)*) };
}

/// Calls a function that SDL3 renamed.
macro_rules! either {
    ($two:ident | $three:ident $($call:tt)*) => {
        if is_sdl3() { sdl!($three $($call)*) } else { sdl!($two $($call)*) }
    };
}

/// Defines stand-ins for SDL's table, as `stand_ins!` does.
macro_rules! patches {
    ($real:ident; $($functions:tt)*) => {
        stand_ins! { #[inline(never)] $real = $crate::sdl::original; $($functions)* }
    };
}

mod clock;
mod devices;
mod draws;
mod events;
mod images;
mod pads;
mod render;
mod setup;
mod table;
mod three;
mod two;
mod window;

pub use devices::{play, poll_devices};
pub use table::{is_sdl3, original};
pub use window::resize as resize_window;

use std::ffi::c_int;

type Patches = &'static [(&'static str, crate::os::Handle)];

const SHARED: [Patches; 8] = [
    clock::STAND_INS,
    draws::STAND_INS,
    events::STAND_INS,
    images::STAND_INS,
    pads::STAND_INS,
    render::STAND_INS,
    setup::STAND_INS,
    window::STAND_INS,
];

/// A yes or no: an `int` in SDL2, and in SDL3 a `bool`, of which only the low byte is set.
#[repr(transparent)]
#[derive(Clone, Copy)]
struct Flag(c_int);

impl From<bool> for Flag {
    fn from(yes: bool) -> Self {
        Self(yes.into())
    }
}

impl Flag {
    fn is_set(self) -> bool {
        if is_sdl3() { self.0 as u8 != 0 } else { self.0 != 0 }
    }
}

/// How a call went: in SDL2 zero is success, and in SDL3 `true` is.
#[repr(transparent)]
#[derive(Clone, Copy)]
struct Status(c_int);

impl Status {
    fn of(ok: bool) -> Self {
        Self(c_int::from(ok) - c_int::from(!is_sdl3()))
    }

    fn ok() -> Self {
        Self::of(true)
    }

    fn is_ok(self) -> bool {
        if is_sdl3() { Flag(self.0).is_set() } else { self.0 >= 0 }
    }
}

/// What the game is told of a driver or a device, whichever is really there.
const VIRTUAL_NAME: &std::ffi::CStr = c"Retake";

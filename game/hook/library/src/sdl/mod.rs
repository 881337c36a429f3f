//! Reaching SDL, for the back ends that stand in for parts of it. What SDL2 and SDL3 share is in
//! [`api`], under both names where it was renamed; what differs is in [`api2`] and [`api3`].

/// Defines stand-ins for SDL's table, as `stand_ins!` does. None leaves anything on the stack.
macro_rules! patches {
    ($real:ident; $(fn $($name:ident)|+ ($($arguments:tt)*) $(-> $result:ty)? $body:block)*) => {
        stand_ins! {
            #[inline(never)] $real = $crate::sdl::original;
            $(fn $($name)|+ ($($arguments)*) $(-> $result)? {
                $crate::os::stack::leaving_no_trace(#[inline(never)] move || $(-> $result)? { $body })
            })*
        }
    };
}

mod pixels;
mod table;
mod types;
mod updates12;

pub mod api;
pub mod api2;
pub mod api3;
pub mod clock;

pub use pixels::{Area, Pixels, Plane};
pub use table::{Table, Version, is_compat, is_sdl3, original};
pub use types::*;

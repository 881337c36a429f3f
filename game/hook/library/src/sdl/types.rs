//! SDL's types, as far as its two versions share them.

use super::table::is_sdl3;
use crate::os::Opaque;
use std::ffi::{CStr, c_int};

/// What the game is told of a driver or a device, whichever is really there.
pub const VIRTUAL_NAME: &CStr = c"Retake";

/// Only SDL2 has it.
pub const INIT_TIMER: u32 = 0x1;
pub const INIT_AUDIO: u32 = 0x10;
pub const INIT_GAMEPADS: u32 = 0x2000;
/// The priority of a hint that beats the environment's.
pub const OVERRIDE: c_int = 2;
/// Blue first in memory, with the fourth byte unused.
pub const XRGB8888: u32 = 0x1616_1804;
/// The same, with alpha there.
pub const ARGB8888: u32 = 0x1636_2004;

/// Declares pointers to SDL's objects. One is null or came from SDL, so using it is safe. The call
/// that destroys the object is the `unsafe` one: nothing may keep the pointer after it.
macro_rules! handles {
    ($($name:ident),*) => {$(
        #[repr(transparent)]
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
        pub struct $name(Opaque);

        #[allow(dead_code)]
        impl $name {
            pub const NULL: Self = Self(Opaque::NULL);

            pub fn is_null(self) -> bool {
                self.0.is_null()
            }

            pub fn address(self) -> usize {
                self.0.address()
            }
        }
    )*};
}

handles!(Window, Renderer, Texture, Surface, GlContext, Joystick, Gamepad, AudioStream, Stream);

/// A yes or no: an `int` in SDL2, and in SDL3 a `bool`, of which only the low byte is set.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Flag(c_int);

impl From<bool> for Flag {
    fn from(yes: bool) -> Self {
        Self(yes.into())
    }
}

impl Flag {
    pub fn is_set(self) -> bool {
        if is_sdl3() { self.0 as u8 != 0 } else { self.0 != 0 }
    }
}

/// How a call went: in SDL2 zero is success, and in SDL3 `true` is. A function that returns nothing
/// in SDL2 and this in SDL3 may be declared with it, as long as only SDL3's result is read.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Status(pub c_int);

impl Status {
    pub fn of(ok: bool) -> Self {
        Self(c_int::from(ok) - c_int::from(!is_sdl3()))
    }

    pub fn ok() -> Self {
        Self::of(true)
    }

    pub fn is_ok(self) -> bool {
        if is_sdl3() { Flag(self.0).is_set() } else { self.0 >= 0 }
    }
}

/// An `SDL_Event` as words, of which SDL2 uses the first 14.
#[repr(C, align(8))]
#[derive(Clone, Copy, Default)]
pub struct Event(pub [u32; 32]);

/// Points to an `SDL_Event` of the version in use, or is null.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct EventPointer<'a>(*mut u32, std::marker::PhantomData<&'a std::cell::Cell<Event>>);

impl<'a> From<&'a mut Event> for EventPointer<'a> {
    fn from(event: &'a mut Event) -> Self {
        Self(event.0.as_mut_ptr(), std::marker::PhantomData)
    }
}

impl EventPointer<'_> {
    pub const NULL: Self = Self(std::ptr::null_mut(), std::marker::PhantomData);

    fn words() -> usize {
        if is_sdl3() { 32 } else { 14 }
    }

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    pub fn read(self) -> Event {
        let mut event = Event::default();
        if !self.is_null() {
            // SAFETY: it points to a whole event.
            unsafe { event.0.as_mut_ptr().copy_from(self.0, Self::words()) };
        }
        event
    }

    pub fn write(self, event: &Event) {
        if !self.is_null() {
            // SAFETY: it points to a whole event.
            unsafe { self.0.copy_from(event.0.as_ptr(), Self::words()) };
        }
    }

    /// # Safety
    /// It points into an array that has an event at that distance.
    pub unsafe fn add(self, index: usize) -> Self {
        Self(self.0.wrapping_add(index * Self::words()), self.1)
    }
}

impl Event {
    /// `fields` are the words after the type and the time.
    pub fn new(kind: u32, fields: &[u32]) -> Self {
        let mut event = Self::default();
        event.0[0] = kind;
        event.0[if is_sdl3() { 4 } else { 2 }..][..fields.len()].copy_from_slice(fields);
        event
    }

    pub fn kind(&self) -> u32 {
        self.0[0]
    }

    pub fn set_time(&mut self, time: std::time::Duration) {
        if is_sdl3() {
            let nanos = time.as_nanos() as u64;
            self.0[2..4].copy_from_slice(&[nanos as u32, (nanos >> 32) as u32]);
        } else {
            self.0[1] = time.as_millis() as u32;
        }
    }
}

/// A filter or a watcher of events. It came from the game, with its data.
pub type EventFilter = extern "C" fn(Opaque, EventPointer) -> Flag;

/// The types of event that the two versions number alike.
pub mod kind {
    pub const QUIT: u32 = 0x100;
    pub const KEY_DOWN: u32 = 0x300;
    pub const KEY_UP: u32 = 0x301;
    pub const TEXT: u32 = 0x303;
    pub const MOTION: u32 = 0x400;
    pub const BUTTON_DOWN: u32 = 0x401;
    pub const BUTTON_UP: u32 = 0x402;
    pub const WHEEL: u32 = 0x403;
    pub const LAST: u32 = 0xffff;
}

/// The bits of a position: an integer in SDL2, and a float in SDL3.
pub fn coordinate(pixels: i32) -> u32 {
    if is_sdl3() { (pixels as f32).to_bits() } else { pixels as u32 }
}

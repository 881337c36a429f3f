//! The game's event queue. It is SDL's own, so peeking, flushing and watching work as ever, but a
//! filter keeps real events out of it: only the take's input and the game's own events get in.

use super::clock::millis;
use super::{Flag, is_sdl3, three, two, window};
use crate::input::keyboard::{SCANCODES, us_keycode, us_scancode};
use crate::input::recorder::RECORDER;
use crate::input::{INPUT, Message};
use crate::os::{Handle, give};
use crate::time::{self, Waiter};
use crate::{Shared, session, world};
use retake_events::MouseMove;
use std::cell::Cell;
use std::ffi::c_int;
use std::ptr;
use std::time::Duration;

/// An `SDL_Event`, of which SDL2 uses the first 56 bytes.
#[repr(C, align(8))]
#[derive(Clone, Copy, Default)]
pub struct RawEvent(pub [u32; 32]);

type Filter = unsafe extern "C" fn(Handle, *mut u32) -> Flag;

pub const QUIT: u32 = 0x100;
pub const KEY_DOWN: u32 = 0x300;
pub const KEY_UP: u32 = 0x301;
pub const TEXT: u32 = 0x303;
pub const MOTION: u32 = 0x400;
pub const BUTTON_DOWN: u32 = 0x401;
pub const BUTTON_UP: u32 = 0x402;
pub const WHEEL: u32 = 0x403;

static GAME_FILTER: Shared<(Option<Filter>, Handle)> = Shared::new((None, ptr::null_mut()));

thread_local! {
    /// Whether the event that is on its way to the filter is one to let in.
    static ADMITTING: Cell<bool> = const { Cell::new(false) };
}

impl RawEvent {
    /// `fields` are the words after the type and the time.
    pub fn new(kind: u32, fields: &[u32]) -> Self {
        let mut event = Self::default();
        event.0[0] = kind;
        event.0[if is_sdl3() { 4 } else { 2 }..][..fields.len()].copy_from_slice(fields);
        event
    }
}

unsafe extern "C" fn filter(_: Handle, event: *mut u32) -> Flag {
    // SAFETY: SDL passes a whole event, whose time is at the place that its version puts it.
    unsafe {
        if !ADMITTING.replace(false) {
            let decode = if is_sdl3() { three::decode } else { two::decode };
            if let Some(message) = world::is_live().then(|| decode(event)).flatten() {
                RECORDER.lock().note(message);
            }
            return false.into();
        }
        if is_sdl3() {
            give(event.add(2).cast(), time::now().as_nanos() as u64);
        } else {
            give(event.add(1), time::now().as_millis() as u32);
        }
        let (filter, data) = *GAME_FILTER.lock();
        filter.map_or(true.into(), |filter| world::call_back(|| filter(data, event)))
    }
}

/// SDL drops its filter whenever it stops its events, and empties the queue on getting one.
pub fn install_filter() {
    let (mut installed, mut data): (Handle, Handle) = Default::default();
    sdl!(SDL_GetEventFilter(&raw mut installed, &raw mut data) -> Flag);
    if installed.is_null() {
        sdl!(SDL_SetEventFilter(filter as Filter, data));
    }
}

fn admit<T>(push: impl FnOnce() -> T) -> T {
    ADMITTING.set(true);
    let result = push();
    ADMITTING.set(false);
    result
}

pub fn is_enabled(kind: u32) -> bool {
    const QUERY: c_int = -1;
    if is_sdl3() {
        sdl!(SDL_EventEnabled(kind) -> bool)
    } else {
        sdl!(SDL_EventState(kind, QUERY) -> u8) != 0
    }
}

/// Puts a message in the game's queue now.
pub fn post(message: &Message) {
    let encode = if is_sdl3() { three::encode } else { two::encode };
    for mut event in
        encode(message, window::id()).into_iter().filter(|event| is_enabled(event.0[0]))
    {
        admit(|| sdl!(SDL_PushEvent(&raw mut event) -> c_int));
    }
}

pub fn pump() {
    let messages = INPUT.lock().pump();
    messages.iter().for_each(post);
}

/// Moves the next event to `event`, or if that is null only says whether there is one.
pub fn take(event: Handle) -> bool {
    const PEEK: c_int = 1;
    const GET: c_int = 2;
    let action = if event.is_null() { PEEK } else { GET };
    sdl!(SDL_PeepEvents(event, 1, action, 0u32, 0xffffu32) -> c_int) > 0
}

fn wait_for_event(event: Handle, limit: Option<Duration>) -> bool {
    let deadline = limit.map(|limit| time::now() + limit);
    crate::picture::note_sleep(limit.unwrap_or(Duration::MAX));
    loop {
        pump();
        if take(event) {
            return true;
        }
        if deadline.is_some_and(|deadline| deadline <= time::now()) {
            time::idle();
            return false;
        }
        // Input comes between frames; a timer or a thread may push an event sooner.
        let next = [deadline, session::next_boundary()].into_iter().flatten().min();
        Waiter::enter(ptr::null_mut(), next).wait(|| take(ptr::null_mut()));
    }
}

pub fn warp_mouse(x: i32, y: i32) {
    let input = &mut *INPUT.lock();
    if input.mouse.at != (x, y) {
        let message = input.mouse.moved(MouseMove { x, y, dx: 0, dy: 0 });
        input.messages.extend((!input.mouse.relative).then_some(message));
    }
}

/// `real` works only where there is a display, and the game must not be able to tell.
pub fn capture_mouse<T>(relative: bool, real: impl FnOnce() -> T) {
    if std::mem::replace(&mut INPUT.lock().mouse.relative, relative) != relative {
        if world::is_live() {
            world::as_system(real);
        }
        sdl!(SDL_FlushEvent(MOTION));
    }
}

patches! {
    real;

    fn SDL_PumpEvents | SDL_JoystickUpdate | SDL_GameControllerUpdate | SDL_UpdateJoysticks
        | SDL_UpdateGamepads() {
        time::idle();
        pump();
    }

    fn SDL_PollEvent(event: Handle) -> Flag {
        pump();
        let found = take(event);
        if !found {
            time::idle();
        }
        found.into()
    }

    fn SDL_WaitEvent(event: Handle) -> Flag {
        wait_for_event(event, None).into()
    }

    fn SDL_WaitEventTimeout(event: Handle, limit: i32) -> Flag {
        wait_for_event(event, limit.try_into().ok().map(millis)).into()
    }

    fn SDL_PushEvent(event: Handle) -> c_int {
        admit(real)
    }

    fn SDL_SetEventFilter(filter: Option<Filter>, data: Handle) {
        *GAME_FILTER.lock() = (filter, data);
    }

    fn SDL_GetEventFilter(filter: *mut Option<Filter>, data: *mut Handle) -> Flag {
        let current = *GAME_FILTER.lock();
        give(filter, current.0);
        give(data, current.1);
        current.0.is_some().into()
    }

    fn SDL_GetKeyboardState(count: *mut c_int) -> *const bool {
        give(count, SCANCODES as c_int);
        INPUT.lock().keyboard.held.as_ptr()
    }

    fn SDL_GetModState() -> u32 {
        INPUT.lock().keyboard.modifiers.into()
    }

    fn SDL_SetModState(modifiers: u16) {
        INPUT.lock().keyboard.modifiers = modifiers;
    }

    fn SDL_GetKeyFromScancode(scancode: u16) -> u32 {
        us_keycode(scancode)
    }

    fn SDL_GetScancodeFromKey(keycode: u32, modifiers: *mut u16) -> u32 {
        if is_sdl3() {
            give(modifiers, 0);
        }
        us_scancode(keycode).into()
    }

    fn SDL_GetKeyboardFocus() -> Handle {
        let focused = INPUT.lock().focused;
        if focused { window::handle() } else { ptr::null_mut() }
    }

    fn SDL_GetMouseFocus() -> Handle {
        let hovered = INPUT.lock().hovered;
        if hovered { window::handle() } else { ptr::null_mut() }
    }

    fn SDL_GetMouseState | SDL_GetGlobalMouseState(x: *mut u32, y: *mut u32) -> u32 {
        let mouse = &INPUT.lock().mouse;
        give(x, coordinate(mouse.at.0));
        give(y, coordinate(mouse.at.1));
        mouse.buttons
    }

    fn SDL_GetRelativeMouseState(x: *mut u32, y: *mut u32) -> u32 {
        let mouse = &mut INPUT.lock().mouse;
        let travel = std::mem::take(&mut mouse.travel);
        give(x, coordinate(travel.0));
        give(y, coordinate(travel.1));
        mouse.buttons
    }

    fn SDL_GetRelativeMouseMode | SDL_GetWindowRelativeMouseMode() -> Flag {
        INPUT.lock().mouse.relative.into()
    }

    // A cursor exists only where there is a display, and a game may insist on having one.
    fn SDL_CreateSystemCursor(shape: c_int) -> Handle {
        let cursor = real();
        let blank = [0u8; 8];
        if !cursor.is_null() {
            return cursor;
        }
        sdl!(SDL_CreateCursor(blank.as_ptr(), blank.as_ptr(), 8, 8, 0, 0) -> Handle)
    }

    // The clipboard is input that a take does not hold.
    fn SDL_GetClipboardText() -> Handle {
        sdl!(SDL_strdup(c"".as_ptr()) -> Handle)
    }

    fn SDL_HasClipboardText() -> Flag {
        false.into()
    }
}

/// The bits of a position: an integer in SDL2, and a float in SDL3.
pub fn coordinate(pixels: i32) -> u32 {
    if is_sdl3() { (pixels as f32).to_bits() } else { pixels as u32 }
}

//! The player's real keyboard, mouse and pads, in live play.

use super::{events2, events3};
use crate::os::{Opaque, items};
use crate::sdl::kind::{BUTTON_DOWN, BUTTON_UP, KEY_DOWN, KEY_UP, MOTION, QUIT, WHEEL};
use crate::sdl::{EventFilter, EventPointer, Gamepad, INIT_GAMEPADS, Joystick, Window};
use crate::sdl::{api, api2, api3, is_compat, is_sdl3};
use retake_events::{Event, Pad, PadAxis, PadButton};
use retake_hook_core::Lock;
use retake_hook_core::input::pads::{AXES, BUTTONS};
use retake_hook_core::input::{Layout, Message, Recorder};
use std::ffi::c_int;
use std::mem::replace;
use std::sync::LazyLock;

/// A stick at rest jitters in its low bits, which would fill the take.
const AXIS_STEP: i16 = 256;

static RECORDER: LazyLock<Lock<Recorder>> = LazyLock::new(Lock::default);
static LAYOUT: LazyLock<Lock<Layout>> = LazyLock::new(Lock::default);
/// Nothing until SDL's gamepads have been started.
static PADS: Lock<Option<Vec<RealPad>>> = Lock::new(None);

struct RealPad {
    number: u8,
    id: i32,
    joystick: Joystick,
    /// Null if SDL has no mapping for it; then its axes and buttons keep their own numbers.
    gamepad: Gamepad,
    axes: [i16; AXES],
    buttons: [bool; BUTTONS],
}

/// SDL is about to close the pads.
pub fn forget() {
    *PADS.lock() = None;
}

/// Gives SDL a filter that [notes](note) real events, unless it has one.
pub fn install_filter(filter: EventFilter) {
    let mut installed = None;
    api::SDL_GetEventFilter((&mut installed).into(), (&mut Opaque::default()).into());
    if installed.is_none() {
        api::SDL_SetEventFilter(filter, Opaque::NULL);
    }
}

/// Takes note of an event that SDL is showing to its filter.
pub fn note(event: EventPointer) {
    let event = event.read();
    let mut message = if is_sdl3() {
        // SAFETY: SDL keeps the event's text until the filter returns.
        unsafe { events3::decode(&event) }
    } else {
        events2::decode(&event)
    };
    // sdl2-compat has already scaled it to a renderer's logical size.
    if let Some(Message::Motion { motion, .. }) = message.as_mut().filter(|_| is_compat()) {
        api2::SDL_GetMouseState((&mut motion.x).into(), (&mut motion.y).into());
        api2::SDL_GetRelativeMouseState((&mut motion.dx).into(), (&mut motion.dy).into());
    }
    message.into_iter().for_each(note_message);
}

pub fn note_message(message: Message) {
    RECORDER.lock().note(message);
}

pub fn is_enabled(kind: u32) -> bool {
    const QUERY: c_int = -1;
    if is_sdl3() { api3::SDL_EventEnabled(kind) } else { api2::SDL_EventState(kind, QUERY) != 0 }
}

fn set_enabled(kind: u32, on: bool) {
    if is_sdl3() {
        api3::SDL_SetEventEnabled(kind, on);
    } else {
        api2::SDL_EventState(kind, on.into());
    }
}

/// What the keyboard, the mouse and the desktop have done since the last call. `at` is where the
/// game has the mouse. The keyboard's layout is read only with a key, or if this `is_thorough`.
pub fn poll_desktop(filter: EventFilter, at: (i32, i32), is_thorough: bool) -> Vec<Event> {
    PADS.lock().get_or_insert_with(|| {
        api::SDL_InitSubSystem(INIT_GAMEPADS);
        install_filter(filter);
        Vec::new()
    });
    // A game that only asks for the state of the keys may have turned their events off.
    let kinds = [QUIT, KEY_DOWN, KEY_UP, MOTION, BUTTON_DOWN, BUTTON_UP, WHEEL];
    let disabled = kinds.map(|kind| Some(kind).filter(|&kind| !is_enabled(kind)));
    disabled.iter().flatten().for_each(|&kind| set_enabled(kind, true));
    api::SDL_PumpEvents();
    disabled.iter().flatten().for_each(|&kind| set_enabled(kind, false));
    let mut events = RECORDER.lock().take(at);
    if is_thorough || events.iter().any(|event| matches!(event, Event::Key(_))) {
        let layout = Layout::read(|scancode| api::SDL_GetKeyFromScancode(scancode.into(), 0, true));
        if replace(&mut *LAYOUT.lock(), layout.clone()) != layout {
            events.insert(0, layout.event());
        }
    }
    events
}

/// Adds what the pads have done since the last call.
pub fn poll_pads(events: &mut Vec<Event>) {
    if let Some(pads) = &mut *PADS.lock() {
        plug(pads, events);
        pads.iter_mut().for_each(|pad| pad.poll(events));
    }
}

/// The joystick that a take knows by this number.
pub fn joystick(number: u8) -> Option<Joystick> {
    PADS.lock().iter().flatten().find(|pad| pad.number == number).map(|pad| pad.joystick)
}

/// Each pad's id, and what SDL opens it by.
fn list_pads() -> Vec<(i32, c_int)> {
    if !is_sdl3() {
        let has_ids = api2::SDL_JoystickGetDeviceInstanceID::exists();
        let id = |index| if has_ids { api2::SDL_JoystickGetDeviceInstanceID(index) } else { index };
        return (0..api2::SDL_NumJoysticks()).map(|index| (id(index), index)).collect();
    }
    let mut count = 0;
    let list = api3::SDL_GetJoysticks((&mut count).into());
    // SAFETY: SDL gave the list and its length, for the caller to free.
    unsafe {
        let pads = items(list, count).iter().map(|&id| (id, id)).collect();
        api::SDL_free(list.cast());
        pads
    }
}

fn plug(pads: &mut Vec<RealPad>, events: &mut Vec<Event>) {
    let listed = list_pads();
    for pad in pads.extract_if(.., |pad| listed.iter().all(|&(id, _)| id != pad.id)) {
        // SAFETY: the pad has left the list, which alone kept these.
        unsafe {
            api::SDL_GameControllerClose(pad.gamepad);
            api::SDL_JoystickClose(pad.joystick);
        }
        events.push(Event::Pad(Pad { pad: pad.number, connected: false }));
    }
    for (id, which) in listed {
        let free = (0..=u8::MAX).find(|&number| pads.iter().all(|pad| pad.number != number));
        if let Some(number) = free.filter(|_| pads.iter().all(|pad| pad.id != id)) {
            let joystick = api::SDL_JoystickOpen(which);
            let mapped = api::SDL_IsGameController(which).is_set();
            let gamepad = if mapped { api::SDL_GameControllerOpen(which) } else { Gamepad::NULL };
            let (axes, buttons) = ([0; AXES], [false; BUTTONS]);
            pads.push(RealPad { number, id, joystick, gamepad, axes, buttons });
            events.push(Event::Pad(Pad { pad: number, connected: true }));
        }
    }
}

impl RealPad {
    fn poll(&mut self, events: &mut Vec<Event>) {
        let Self { number: pad, joystick, gamepad, .. } = *self;
        for (axis, known) in (0u8..).zip(&mut self.axes) {
            let value = if gamepad.is_null() {
                api::SDL_JoystickGetAxis(joystick, axis.into())
            } else {
                api::SDL_GameControllerGetAxis(gamepad, axis.into())
            };
            let value = if value == i16::MAX { value } else { value - value % AXIS_STEP };
            if replace(known, value) != value {
                events.push(Event::PadAxis(PadAxis { pad, axis, value }));
            }
        }
        for (button, known) in (0u8..).zip(&mut self.buttons) {
            let down = if gamepad.is_null() {
                api::SDL_JoystickGetButton(joystick, button.into())
            } else {
                api::SDL_GameControllerGetButton(gamepad, button.into())
            } != 0;
            if replace(known, down) != down {
                events.push(Event::PadButton(PadButton { pad, button, down }));
            }
        }
    }
}

mod c {
    use super::c_int;
    use crate::sdl::Window;

    functions! {
        crate::sdl::original;
        safe fn SDL_GetWindowDisplayIndex | SDL_GetDisplayForWindow(window: Window) -> c_int;
        /// SDL2 fills the mode in, and SDL3 returns its own. Each has the rate in one of six words.
        safe fn SDL_GetDesktopDisplayMode(display: c_int, mode: &mut [u32; 6]) -> *const [u32; 6];
    }
}

/// That of the display that a window is on, in hertz, or 0 if SDL does not know it.
pub fn refresh_rate(window: Window) -> u32 {
    let mut mode = [0; 6];
    let own = c::SDL_GetDesktopDisplayMode(c::SDL_GetWindowDisplayIndex(window), &mut mode);
    if !is_sdl3() {
        return mode[3];
    }
    // SAFETY: SDL3 has given a mode, or null.
    unsafe { own.as_ref() }.map_or(0, |mode| f32::from_bits(mode[5]).round() as u32)
}

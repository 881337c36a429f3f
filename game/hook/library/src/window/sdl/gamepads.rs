//! SDL's joysticks and gamepads, answered from the take. One handle serves as both.

use super::player;
use crate::os::{Out, Text, core};
use crate::sdl::{Event, Flag, Joystick, Status, api, is_sdl3};
use retake_hook_core::input::pads::Change::{self, Added, Axis, Button, Hat, Removed};
use retake_hook_core::input::pads::{AXES, BUTTONS, Pad};
use std::ffi::{CStr, c_int};

const NAME: &CStr = c"Retake gamepad";
const GUID: [u64; 2] = [0xff, u64::from_le_bytes(*b"Retake\0\0")];

/// What the handles point into. To SDL's own functions it looks like a joystick that is not valid,
/// so those that have no stand-in, such as rumble, fail cleanly.
static BLANK: [u64; 4096] = [0; 4096];
const HANDLES: usize = 2048;

/// What the game has for an `SDL_Joystick` or an `SDL_Gamepad`, or null.
#[repr(transparent)]
#[derive(Clone, Copy, Default, PartialEq)]
struct Handle(usize);

fn handle(pad: &Pad) -> Handle {
    Handle((&raw const BLANK[pad.id as usize % HANDLES]).expose_provenance())
}

fn ask<T: Default>(of: Handle, question: impl FnOnce(&mut Pad) -> T) -> T {
    let pads = &mut core().input.lock().pads;
    pads.connected.iter_mut().find(|pad| handle(pad) == of).map(question).unwrap_or_default()
}

/// SDL2 names a pad that is not open by its place in the list, and SDL3 by its id.
fn ask_listed<T: Default>(which: c_int, question: impl FnOnce(&mut Pad) -> T) -> T {
    let pads = &mut core().input.lock().pads;
    let pad = if is_sdl3() { pads.with_id(which) } else { pads.connected.get_mut(which as usize) };
    pad.map(question).unwrap_or_default()
}

/// SDL's own joystick behind a handle, which only live play has.
fn device(of: Handle) -> Joystick {
    ask(of, |pad| Some(pad.number)).and_then(player::joystick).unwrap_or_default()
}

/// Pads that are there from the start come with frame 0.
fn ids() -> Vec<i32> {
    core().join();
    core().input.lock().pads.connected.iter().map(|pad| pad.id).collect()
}

patches! {
    real;

    fn SDL_NumJoysticks() -> c_int {
        ids().len() as c_int
    }

    fn SDL_HasJoystick | SDL_HasGamepad() -> Flag {
        (!ids().is_empty()).into()
    }

    fn SDL_GetJoysticks | SDL_GetGamepads(count: Out<c_int>) -> *mut i32 {
        api::list_for_game(&ids(), count)
    }

    fn SDL_IsGameController | SDL_IsGamepad(which: c_int) -> Flag {
        ask_listed(which, |_| true).into()
    }

    fn SDL_JoystickGetDeviceInstanceID(which: c_int) -> i32 {
        ask_listed(which, |pad| Some(pad.id)).unwrap_or(-1)
    }

    fn SDL_JoystickOpen | SDL_OpenJoystick(which: c_int) -> Handle {
        ask_listed(which, |pad| {
            pad.open = true;
            handle(pad)
        })
    }

    fn SDL_GameControllerOpen | SDL_OpenGamepad(which: c_int) -> Handle {
        ask_listed(which, |pad| {
            (pad.open, pad.mapped) = (true, true);
            handle(pad)
        })
    }

    fn SDL_JoystickClose | SDL_CloseJoystick | SDL_GameControllerClose | SDL_CloseGamepad(
        pad: Handle
    ) {}

    fn SDL_JoystickFromInstanceID | SDL_GetJoystickFromID | SDL_GameControllerFromInstanceID
        | SDL_GetGamepadFromID(id: i32) -> Handle {
        let pads = &mut core().input.lock().pads;
        pads.with_id(id).filter(|pad| pad.open).map(|pad| handle(pad)).unwrap_or_default()
    }

    fn SDL_GameControllerGetJoystick | SDL_GetGamepadJoystick(pad: Handle) -> Handle {
        pad
    }

    fn SDL_JoystickInstanceID | SDL_GetJoystickID | SDL_GetGamepadID(pad: Handle) -> i32 {
        // A game asks this of a pad that has just been pulled out, too.
        let index = pad.0.wrapping_sub(BLANK.as_ptr().addr()) / size_of::<u64>();
        if index < HANDLES { index as i32 } else { Status::of(false).0 }
    }

    fn SDL_JoystickGetAttached | SDL_JoystickConnected
        | SDL_GameControllerGetAttached | SDL_GamepadConnected(pad: Handle) -> Flag {
        ask(pad, |_| true).into()
    }

    fn SDL_GameControllerHasAxis | SDL_GamepadHasAxis | SDL_GameControllerHasButton
        | SDL_GamepadHasButton(pad: Handle, part: c_int) -> Flag {
        ask(pad, |_| true).into()
    }

    fn SDL_JoystickName | SDL_GameControllerName | SDL_GetJoystickName | SDL_GetGamepadName(
        pad: Handle
    ) -> Text<'static> {
        NAME.into()
    }

    fn SDL_JoystickNameForIndex | SDL_GameControllerNameForIndex | SDL_GetJoystickNameForID
        | SDL_GetGamepadNameForID(which: c_int) -> Text<'static> {
        NAME.into()
    }

    fn SDL_JoystickGetGUID | SDL_GetJoystickGUID(pad: Handle) -> Guid {
        Guid(GUID)
    }

    fn SDL_JoystickGetDeviceGUID | SDL_GetJoystickGUIDForID(which: c_int) -> Guid {
        Guid(GUID)
    }

    fn SDL_JoystickNumAxes | SDL_GetNumJoystickAxes(pad: Handle) -> c_int {
        AXES as c_int
    }

    fn SDL_JoystickNumButtons | SDL_GetNumJoystickButtons(pad: Handle) -> c_int {
        BUTTONS as c_int
    }

    fn SDL_JoystickNumHats | SDL_GetNumJoystickHats(pad: Handle) -> c_int {
        1
    }

    fn SDL_JoystickNumBalls | SDL_GetNumJoystickBalls | SDL_JoystickIsHaptic(
        pad: Handle
    ) -> c_int {
        0
    }

    fn SDL_NumHaptics() -> c_int {
        0
    }

    fn SDL_JoystickGetAxis | SDL_GetJoystickAxis | SDL_GameControllerGetAxis | SDL_GetGamepadAxis(
        pad: Handle, axis: u32
    ) -> i16 {
        ask(pad, |pad| pad.axes.get(axis as usize).copied().unwrap_or(0))
    }

    fn SDL_JoystickGetButton | SDL_GetJoystickButton | SDL_GameControllerGetButton
        | SDL_GetGamepadButton(pad: Handle, button: u32) -> bool {
        ask(pad, |pad| pad.buttons.get(button as usize) == Some(&true))
    }

    // A virtual joystick is a device like any other: it moves the game by way of the take.
    fn SDL_JoystickSetVirtualAxis | SDL_SetJoystickVirtualAxis(
        pad: Handle, axis: c_int, value: i16,
    ) -> Status {
        api::SDL_JoystickSetVirtualAxis(device(pad), axis, value);
        Status::ok()
    }

    fn SDL_JoystickSetVirtualButton | SDL_SetJoystickVirtualButton(
        pad: Handle, button: c_int, down: u8,
    ) -> Status {
        api::SDL_JoystickSetVirtualButton(device(pad), button, down);
        Status::ok()
    }

    fn SDL_JoystickGetHat | SDL_GetJoystickHat(pad: Handle, hat: c_int) -> u8 {
        ask(pad, |pad| if hat == 0 { pad.hat() } else { 0 })
    }
}

#[repr(C)]
struct Guid([u64; 2]);

/// The type and fields of a pad's event, which the two versions number alike.
pub fn encode(id: i32, mapped: bool, change: Change) -> Event {
    let kind = |joystick, gamepad| if mapped { gamepad } else { joystick };
    let (id, event) = (id as u32, Event::new);
    match change {
        Axis(axis, value) => event(kind(0x600, 0x650), &[id, axis.into(), (value as u16).into()]),
        Hat(value) => event(0x602, &[id, u32::from(value) << 8]),
        Button(button, true) => event(kind(0x603, 0x651), &[id, u32::from(button) | 1 << 8]),
        Button(button, false) => event(kind(0x604, 0x652), &[id, button.into()]),
        Added(index) => event(kind(0x605, 0x653), &[if is_sdl3() { id } else { index as u32 }]),
        Removed => event(kind(0x606, 0x654), &[id]),
    }
}

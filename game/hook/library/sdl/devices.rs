//! The player's real keyboard, mouse, pads and speaker, in live play.

use super::events::{self, BUTTON_DOWN, BUTTON_UP, KEY_DOWN, KEY_UP, MOTION, QUIT, WHEEL};
use super::setup::{AUDIO, GAMEPADS};
use super::{Flag, Status, is_sdl3, three, two, window};
use crate::input::pads::{AXES, BUTTONS};
use crate::input::recorder::RECORDER;
use crate::os::{Handle, items};
use crate::{Shared, session};
use retake_events::{Event, Pad, PadAxis, PadButton, SampleRate, Window};
use retake_wire::NoticeKind;
use std::ffi::c_int;
use std::mem::replace;
use std::time::Duration;

/// How much silence goes before the sound when the speaker has run dry, and how far the speaker may
/// lag before sound is dropped.
const PREFILL: Duration = Duration::from_millis(40);
const LONGEST_LAG: Duration = Duration::from_millis(150);
/// A stick at rest jitters in its low bits, which would fill the take.
const AXIS_STEP: i16 = 256;

static PADS: Shared<Option<Vec<RealPad>>> = Shared::new(None);
static SPEAKER: Shared<Speaker> = Shared::new(Speaker::Off);

struct RealPad {
    number: u8,
    id: i32,
    joystick: Handle,
    /// Null if SDL has no mapping for it; then its axes and buttons keep their own numbers.
    gamepad: Handle,
    axes: [i16; AXES],
    buttons: [bool; BUTTONS],
}

#[derive(Clone, Copy, PartialEq)]
enum Speaker {
    Off,
    Started,
    /// An SDL2 device or an SDL3 stream, which is zero if none would open.
    Open(usize, SampleRate),
}

/// SDL is about to close them all.
pub fn forget() {
    *PADS.lock() = None;
    *SPEAKER.lock() = Speaker::Off;
}

/// What the player has done since the last frame.
pub fn poll_devices() -> Vec<Event> {
    let mut pads = PADS.lock();
    let pads = pads.get_or_insert_with(|| {
        sdl!(SDL_InitSubSystem(GAMEPADS) -> Status);
        events::install_filter();
        Vec::new()
    });

    // A game that only asks for the state of the keys may have turned their events off.
    let kinds = [QUIT, KEY_DOWN, KEY_UP, MOTION, BUTTON_DOWN, BUTTON_UP, WHEEL];
    let disabled = kinds.map(|kind| Some(kind).filter(|&kind| !events::is_enabled(kind)));
    let enable = |on: c_int| {
        disabled
            .iter()
            .flatten()
            .for_each(|&kind| either!(SDL_EventState | SDL_SetEventEnabled(kind, on)));
    };
    enable(1);
    sdl!(SDL_PumpEvents());
    enable(0);

    let mut events = RECORDER.lock().take();
    events.extend(window::resized_by_player().map(|size| Event::Window(Window::Resize(size))));
    plug(pads, &mut events);
    pads.iter_mut().for_each(|pad| pad.poll(&mut events));
    events
}

/// The joystick that a take knows by this number.
pub fn joystick(number: u8) -> Option<Handle> {
    PADS.lock().iter().flatten().find(|pad| pad.number == number).map(|pad| pad.joystick)
}

/// Each pad's id, and what SDL opens it by.
fn list_pads() -> Vec<(i32, c_int)> {
    if !is_sdl3() {
        let indices = 0..sdl!(SDL_NumJoysticks() -> c_int);
        return indices
            .map(|index| (sdl!(SDL_JoystickGetDeviceInstanceID(index) -> i32), index))
            .collect();
    }
    let mut count = 0;
    let list = sdl!(SDL_GetJoysticks(&raw mut count) -> *const i32);
    // SAFETY: SDL gave the list and its length.
    let pads = unsafe { items::<i32>(list, count) }.iter().map(|&id| (id, id)).collect();
    sdl!(SDL_free(list));
    pads
}

fn plug(pads: &mut Vec<RealPad>, events: &mut Vec<Event>) {
    let listed = list_pads();
    for pad in pads.extract_if(.., |pad| listed.iter().all(|&(id, _)| id != pad.id)) {
        either!(SDL_GameControllerClose | SDL_CloseGamepad(pad.gamepad));
        either!(SDL_JoystickClose | SDL_CloseJoystick(pad.joystick));
        events.push(Event::Pad(Pad { pad: pad.number, connected: false }));
    }
    for (id, which) in listed {
        let free = (0..=u8::MAX).find(|&number| pads.iter().all(|pad| pad.number != number));
        if let Some(number) = free.filter(|_| pads.iter().all(|pad| pad.id != id)) {
            let joystick = either!(SDL_JoystickOpen | SDL_OpenJoystick(which) -> Handle);
            let mapped = either!(SDL_IsGameController | SDL_IsGamepad(which) -> Flag).is_set();
            let open = || either!(SDL_GameControllerOpen | SDL_OpenGamepad(which) -> Handle);
            let gamepad = mapped.then(open).unwrap_or_default();
            pads.push(RealPad {
                number,
                id,
                joystick,
                gamepad,
                axes: [0; AXES],
                buttons: [false; BUTTONS],
            });
            events.push(Event::Pad(Pad { pad: number, connected: true }));
        }
    }
}

impl RealPad {
    fn poll(&mut self, events: &mut Vec<Event>) {
        let Self { number: pad, joystick, gamepad, .. } = *self;
        for (axis, known) in (0..).zip(&mut self.axes) {
            let index = c_int::from(axis);
            let value = if gamepad.is_null() {
                either!(SDL_JoystickGetAxis | SDL_GetJoystickAxis(joystick, index) -> i16)
            } else {
                either!(SDL_GameControllerGetAxis | SDL_GetGamepadAxis(gamepad, index) -> i16)
            };
            let value = if value == i16::MAX { value } else { value - value % AXIS_STEP };
            if replace(known, value) != value {
                events.push(Event::PadAxis(PadAxis { pad, axis, value }));
            }
        }
        for (button, known) in (0..).zip(&mut self.buttons) {
            let index = c_int::from(button);
            let down = if gamepad.is_null() {
                either!(SDL_JoystickGetButton | SDL_GetJoystickButton(joystick, index) -> u8)
            } else {
                either!(SDL_GameControllerGetButton | SDL_GetGamepadButton(gamepad, index) -> u8)
            } != 0;
            if replace(known, down) != down {
                events.push(Event::PadButton(PadButton { pad, button, down }));
            }
        }
    }
}

/// Starts SDL's sound. With no sound server it starts a silent driver, since the game must find
/// sound working here just as it will in a replay.
pub fn start_speaker() {
    const OVERRIDE: c_int = 2;
    let mut speaker = SPEAKER.lock();
    if *speaker == Speaker::Off && !sdl!(SDL_InitSubSystem(AUDIO) -> Status).is_ok() {
        let hint = if is_sdl3() { c"SDL_AUDIO_DRIVER" } else { c"SDL_AUDIODRIVER" };
        sdl!(SDL_SetHintWithPriority(hint.as_ptr(), c"dummy".as_ptr(), OVERRIDE) -> Flag);
        sdl!(SDL_InitSubSystem(AUDIO) -> Status);
        note_silence();
    }
    if *speaker == Speaker::Off {
        *speaker = Speaker::Started;
    }
}

fn note_silence() {
    session::notice(
        NoticeKind::Other,
        "no sound device would open, so play is silent; the video will have its sound",
    );
}

/// Lets the player hear a frame's sound.
pub fn play(rate: SampleRate, samples: &[f32]) {
    start_speaker();
    let mut speaker = SPEAKER.lock();
    let device = match *speaker {
        Speaker::Open(device, open_rate) if open_rate == rate => device,
        before => {
            if let Speaker::Open(device, _) = before {
                either!(SDL_CloseAudioDevice | SDL_DestroyAudioStream(device));
            }
            let device =
                if is_sdl3() { three::open_speaker(rate) } else { two::open_speaker(rate) };
            *speaker = Speaker::Open(device, rate);
            device
        }
    };
    if device == 0 {
        return note_silence();
    }
    let queue = |samples: &[f32]| {
        let (start, bytes) = (samples.as_ptr(), size_of_val(samples));
        either!(SDL_QueueAudio | SDL_PutAudioStreamData(device, start, bytes) -> Status)
    };
    let samples_in = |time: Duration| (time.as_secs_f64() * f64::from(rate.0)) as usize * 2;
    let queued = either!(SDL_GetQueuedAudioSize | SDL_GetAudioStreamQueued(device) -> u32) as usize
        / size_of::<f32>();
    if queued == 0 {
        queue(&vec![0.0; samples_in(PREFILL)]);
    }
    if queued < samples_in(LONGEST_LAG) {
        queue(samples);
    }
}

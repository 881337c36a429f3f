//! SDL3's events as bytes, its main loop, and its ways to move the mouse and to set a timer.

use crate::input::Message;
use crate::os::{Handle, Text, bytes_of};
use crate::sdl::clock::millis;
use crate::sdl::events::{
    self, BUTTON_DOWN, BUTTON_UP, KEY_DOWN, KEY_UP, MOTION, QUIT, RawEvent, TEXT, WHEEL, coordinate,
};
use crate::sdl::{Flag, Status, pads, window};
use crate::time::{self, timers};
use crate::{Shared, session, world};
use retake_events::{MouseButton, MouseMove, Wheel, Window};
use std::collections::BTreeSet;
use std::ffi::{CString, c_int};

const SHOWN: u32 = 0x202;
const EXPOSED: u32 = 0x204;
const RESIZED: u32 = 0x206;
const PIXEL_SIZE_CHANGED: u32 = 0x207;
const ENTER: u32 = 0x20c;
const LEAVE: u32 = 0x20d;
const FOCUS_GAINED: u32 = 0x20e;
const FOCUS_LOST: u32 = 0x20f;
const CLOSE: u32 = 0x210;

/// An event points to its text, which must outlast it.
static TEXTS: Shared<BTreeSet<CString>> = Shared::new(BTreeSet::new());
/// The fractions of a pixel or a notch that have not yet added up to one.
static REMAINDERS: Shared<[f32; 4]> = Shared::new([0.0; 4]);

pub fn encode(message: &Message, window: u32) -> Vec<RawEvent> {
    let event = RawEvent::new;
    vec![match *message {
        Message::Key { scancode, keycode, modifiers, down, repeat } => {
            let state = u32::from(down) | u32::from(repeat) << 8;
            event(
                if down { KEY_DOWN } else { KEY_UP },
                &[window, 0, scancode.into(), keycode, modifiers.into(), state],
            )
        }
        Message::Text(ref text) if sdl!(SDL_TextInputActive(window::handle()) -> bool) => {
            let (text, mut texts) =
                (CString::new(text.as_bytes()).unwrap_or_default(), TEXTS.lock());
            texts.insert(text.clone());
            let address = texts.get(&text).map_or(0, |text| text.as_ptr().expose_provenance());
            event(TEXT, &[window, 0, address as u32, (address >> 32) as u32])
        }
        Message::Text(_) => return Vec::new(),
        Message::Motion { motion: MouseMove { x, y, dx, dy }, buttons } => {
            let [x, y, dx, dy] = [x, y, dx, dy].map(coordinate);
            event(MOTION, &[window, 0, buttons, x, y, dx, dy])
        }
        Message::Click { button: MouseButton { button, down }, clicks, at: (x, y) } => {
            let state = u32::from_le_bytes([button, down.into(), clicks, 0]);
            event(
                if down { BUTTON_DOWN } else { BUTTON_UP },
                &[window, 0, state, coordinate(x), coordinate(y)],
            )
        }
        Message::Wheel { turn: Wheel { dx, dy }, at: (x, y) } => {
            let [across, away, x, y] = [dx, dy, x, y].map(coordinate);
            event(WHEEL, &[window, 0, across, away, 0, x, y, dx as u32, dy as u32])
        }
        Message::Pad { id, mapped, change } => pads::encode(id, mapped, change),
        Message::Window(Window::Focus(has)) => {
            event(if has { FOCUS_GAINED } else { FOCUS_LOST }, &[window])
        }
        Message::Window(Window::Hover(has)) => event(if has { ENTER } else { LEAVE }, &[window]),
        Message::Window(Window::Resize(size)) => event(RESIZED, &[window, size.width, size.height]),
        Message::Window(_) => event(CLOSE, &[window]),
        Message::Sized(size) => event(PIXEL_SIZE_CHANGED, &[window, size.width, size.height]),
        Message::Shown => event(SHOWN, &[window]),
        Message::Exposed => event(EXPOSED, &[window]),
        Message::Quit => event(QUIT, &[]),
    }]
}

/// What a real event says, as far as a take holds it.
///
/// # Safety
/// `event` points to an `SDL_Event`.
pub unsafe fn decode(event: *const u32) -> Option<Message> {
    // SAFETY: the caller's promise.
    let [kind, _, _, _, _, _, a, b, c, d, e] = unsafe { event.cast::<[u32; 11]>().read() };
    let whole = |which: usize, bits| {
        let remainder = &mut REMAINDERS.lock()[which];
        let sum = *remainder + f32::from_bits(bits);
        *remainder = sum.fract();
        sum as i32
    };
    Some(match kind {
        KEY_DOWN | KEY_UP => {
            let (down, repeat) = (kind == KEY_DOWN, d & 0xff00 != 0);
            Message::Key { scancode: a as u16, keycode: b, modifiers: 0, down, repeat }
        }
        // SAFETY: a text event points to a C string after its window.
        TEXT => Message::Text(
            String::from_utf8_lossy(unsafe { bytes_of(*event.add(6).cast::<Text>()) }).into(),
        ),
        MOTION => {
            let [x, y] = [b, c].map(|bits| f32::from_bits(bits) as i32);
            Message::Motion {
                motion: MouseMove { x, y, dx: whole(0, d), dy: whole(1, e) },
                buttons: 0,
            }
        }
        BUTTON_DOWN | BUTTON_UP => {
            let button = MouseButton { button: a as u8, down: kind == BUTTON_DOWN };
            Message::Click { button, clicks: 1, at: (0, 0) }
        }
        WHEEL => Message::Wheel { turn: Wheel { dx: whole(2, a), dy: whole(3, b) }, at: (0, 0) },
        QUIT => Message::Window(Window::Close),
        ENTER | LEAVE => Message::Window(Window::Hover(kind == ENTER)),
        FOCUS_GAINED | FOCUS_LOST => Message::Window(Window::Focus(kind == FOCUS_GAINED)),
        _ => return None,
    })
}

/// `SDL_AppResult`.
type Verdict = c_int;
const CONTINUE: Verdict = 0;
const SUCCESS: Verdict = 1;

patches! {
    real;

    fn SDL_WarpMouseInWindow(window: Handle, x: f32, y: f32) {
        events::warp_mouse(x as i32, y as i32);
        if world::is_live() {
            world::as_system(real);
        }
    }

    fn SDL_SetWindowRelativeMouseMode(window: Handle, relative: Flag) -> Status {
        events::capture_mouse(relative.is_set(), real);
        Status::ok()
    }

    fn SDL_AddTimer(
        interval: u32, callback: extern "C" fn(Handle, u32, u32
    ) -> u32, data: Handle) -> u32 {
        timers::add(millis(interval), move |id, interval| {
            millis(callback(data, id, interval.as_millis() as u32))
        })
    }

    // SDL's own loop reads the devices and the clock without going through its table.
    fn SDL_EnterAppMainCallbacks(
        count: c_int,
        arguments: Handle,
        start: extern "C" fn(*mut Handle, c_int, Handle) -> Verdict,
        iterate: extern "C" fn(Handle) -> Verdict,
        handle: extern "C" fn(Handle, *mut RawEvent) -> Verdict,
        quit: extern "C" fn(Handle, Verdict),
    ) -> c_int {
        let (mut state, mut event) = (Handle::default(), RawEvent::default());
        let mut verdict = start(&raw mut state, count, arguments);
        while verdict == CONTINUE {
            let frame_end = session::next_boundary();
            events::pump();
            while verdict == CONTINUE && events::take((&raw mut event).cast()) {
                verdict = handle(state, &raw mut event);
            }
            if verdict == CONTINUE {
                verdict = iterate(state);
                time::sleep(frame_end.map_or(millis(1), |end| end.saturating_sub(time::now())));
            }
        }
        quit(state, verdict);
        (verdict != SUCCESS).into()
    }

    fn SDL_srand(seed: u64) {
        seed_generator(seed);
    }
}

/// Seeded with 0, or never, SDL3's generator would read the real clock.
pub fn seed_generator(seed: u64) {
    sdl!(SDL_srand(if seed == 0 { world::settings().seed | 1 } else { seed }));
}

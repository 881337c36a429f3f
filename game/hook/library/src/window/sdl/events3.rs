//! SDL3's events, to and from messages.

use super::gamepads;
use crate::sdl::kind::{BUTTON_DOWN, BUTTON_UP, KEY_DOWN, KEY_UP, MOTION, QUIT, TEXT, WHEEL};
use crate::sdl::{Event, coordinate};
use retake_events::{MouseButton, MouseMove, Wheel, Window};
use retake_hook_core::Lock;
use retake_hook_core::input::Message;
use std::collections::BTreeSet;
use std::ffi::{CStr, CString};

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
static TEXTS: Lock<BTreeSet<CString>> = Lock::new(BTreeSet::new());
/// The fractions of a pixel or a notch that have not yet added up to one.
static REMAINDERS: Lock<[f32; 4]> = Lock::new([0.0; 4]);

pub fn encode(message: &Message, window: u32) -> Vec<Event> {
    let event = Event::new;
    vec![match *message {
        Message::Key { scancode, keycode, modifiers, down, repeat } => {
            let state = u32::from(down) | u32::from(repeat) << 8;
            event(
                if down { KEY_DOWN } else { KEY_UP },
                &[window, 0, scancode.into(), keycode, modifiers.into(), state],
            )
        }
        Message::Text(ref text) => {
            let (text, mut texts) =
                (CString::new(text.as_bytes()).unwrap_or_default(), TEXTS.lock());
            texts.insert(text.clone());
            let address = texts.get(&text).map_or(0, |text| text.as_ptr().expose_provenance());
            event(TEXT, &[window, 0, address as u32, (address >> 32) as u32])
        }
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
        Message::Pad { id, mapped, change } => gamepads::encode(id, mapped, change),
        Message::Window(Window::Focus(has)) => {
            event(if has { FOCUS_GAINED } else { FOCUS_LOST }, &[window])
        }
        Message::Window(Window::Hover(has)) => event(if has { ENTER } else { LEAVE }, &[window]),
        Message::Window(Window::Resize(size)) => event(RESIZED, &[window, size.width, size.height]),
        Message::Window(_) => event(CLOSE, &[window]),
        Message::Sized(size) => event(PIXEL_SIZE_CHANGED, &[window, size.width, size.height]),
        Message::Aim(_) => return Vec::new(),
        Message::Shown => event(SHOWN, &[window]),
        Message::Exposed => event(EXPOSED, &[window]),
        Message::Quit => event(QUIT, &[]),
    }]
}

pub fn is_close(event: &Event) -> bool {
    event.kind() == CLOSE
}

/// What a real event says, as far as a take holds it.
///
/// # Safety
/// The event has just come from SDL, so that its text is still there.
pub unsafe fn decode(event: &Event) -> Option<Message> {
    let [kind, _, _, _, _, _, a, b, c, d, e, ..] = event.0;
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
        TEXT => {
            // SAFETY: a text event points to a C string after its window.
            let text = unsafe { CStr::from_ptr(((b as usize) << 32 | a as usize) as *const _) };
            Message::Text(text.to_string_lossy().into())
        }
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

//! SDL2's events, to and from messages.

use super::gamepads;
use crate::sdl::Event;
use crate::sdl::kind::{BUTTON_DOWN, BUTTON_UP, KEY_DOWN, KEY_UP, MOTION, QUIT, TEXT, WHEEL};
use retake_events::{MouseButton, MouseMove, Wheel, Window};
use retake_hook_core::input::Message;
use std::ffi::CStr;

const WINDOW: u32 = 0x200;
const SHOWN: u32 = 1;
const EXPOSED: u32 = 3;
const RESIZED: u32 = 5;
const SIZE_CHANGED: u32 = 6;
const ENTER: u32 = 10;
const LEAVE: u32 = 11;
const FOCUS_GAINED: u32 = 12;
const FOCUS_LOST: u32 = 13;
const CLOSE: u32 = 14;

/// A text event holds this much, and a final zero.
const TEXT_BYTES: usize = 31;

pub fn encode(message: &Message, window: u32) -> Vec<Event> {
    let event = Event::new;
    let about_window = |what| event(WINDOW, &[window, what]);
    vec![match *message {
        Message::Key { scancode, keycode, modifiers, down, repeat } => {
            let state = u32::from(down) | u32::from(repeat) << 8;
            event(
                if down { KEY_DOWN } else { KEY_UP },
                &[window, state, scancode.into(), keycode, modifiers.into()],
            )
        }
        Message::Text(ref text) => return encode_text(text, window),
        Message::Motion { motion: MouseMove { x, y, dx, dy }, buttons } => {
            event(MOTION, &[window, 0, buttons, x as u32, y as u32, dx as u32, dy as u32])
        }
        Message::Click { button: MouseButton { button, down }, clicks, at: (x, y) } => {
            let state = u32::from_le_bytes([button, down.into(), clicks, 0]);
            event(
                if down { BUTTON_DOWN } else { BUTTON_UP },
                &[window, 0, state, x as u32, y as u32],
            )
        }
        Message::Wheel { turn: Wheel { dx, dy }, at: (x, y) } => {
            let [precise_x, precise_y] = [dx, dy].map(|notches| (notches as f32).to_bits());
            event(
                WHEEL,
                &[window, 0, dx as u32, dy as u32, 0, precise_x, precise_y, x as u32, y as u32],
            )
        }
        Message::Pad { id, mapped, change } => gamepads::encode(id, mapped, change),
        Message::Window(Window::Focus(has)) => {
            about_window(if has { FOCUS_GAINED } else { FOCUS_LOST })
        }
        Message::Window(Window::Hover(has)) => about_window(if has { ENTER } else { LEAVE }),
        Message::Window(Window::Resize(size)) => {
            event(WINDOW, &[window, RESIZED, size.width, size.height])
        }
        Message::Window(_) => about_window(CLOSE),
        Message::Sized(size) => event(WINDOW, &[window, SIZE_CHANGED, size.width, size.height]),
        Message::Aim(_) => return Vec::new(),
        Message::Shown => about_window(SHOWN),
        Message::Exposed => about_window(EXPOSED),
        Message::Quit => event(QUIT, &[]),
    }]
}

fn encode_text(mut text: &str, window: u32) -> Vec<Event> {
    let mut events = Vec::new();
    while !text.is_empty() {
        let piece;
        (piece, text) = text.split_at(text.floor_char_boundary(TEXT_BYTES));
        let mut bytes = [0; 4 + TEXT_BYTES + 1];
        bytes[..4].copy_from_slice(&window.to_le_bytes());
        bytes[4..][..piece.len()].copy_from_slice(piece.as_bytes());
        let fields: Vec<_> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        events.push(Event::new(TEXT, &fields));
    }
    events
}

pub fn is_close(event: &Event) -> bool {
    event.kind() == WINDOW && event.0[3] & 0xff == CLOSE
}

/// What a real event says, as far as a take holds it.
pub fn decode(event: &Event) -> Option<Message> {
    let [kind, _, _, a, b, c, d, e, f, ..] = event.0;
    Some(match kind {
        KEY_DOWN | KEY_UP => {
            let (down, repeat) = (kind == KEY_DOWN, a & 0xff00 != 0);
            Message::Key { scancode: b as u16, keycode: c, modifiers: 0, down, repeat }
        }
        TEXT => {
            let text = CStr::from_bytes_until_nul(bytemuck::cast_slice(&event.0[3..])).ok()?;
            Message::Text(text.to_string_lossy().into())
        }
        MOTION => {
            let motion = MouseMove { x: c as i32, y: d as i32, dx: e as i32, dy: f as i32 };
            Message::Motion { motion, buttons: 0 }
        }
        BUTTON_DOWN | BUTTON_UP => {
            let button = MouseButton { button: b as u8, down: kind == BUTTON_DOWN };
            Message::Click { button, clicks: 1, at: (0, 0) }
        }
        WHEEL => Message::Wheel { turn: Wheel { dx: b as i32, dy: c as i32 }, at: (0, 0) },
        QUIT => Message::Window(Window::Close),
        WINDOW => Message::Window(match a & 0xff {
            what @ (ENTER | LEAVE) => Window::Hover(what == ENTER),
            what @ (FOCUS_GAINED | FOCUS_LOST) => Window::Focus(what == FOCUS_GAINED),
            _ => return None,
        }),
        _ => return None,
    })
}

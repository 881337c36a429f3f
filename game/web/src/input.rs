//! Input between a take's events and the script. Key repeat, modifiers and double clicks follow the
//! hook's rules, so a script of input means the same for any game.

use retake_events::{Event, MouseButton, MouseMove, Pad, PadAxis, PadButton, Wheel, Window};
use retake_hook_core::input::keyboard::us_keycode;
use retake_hook_core::input::{self, Message, Recorder};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// `Input` in `globals.d.ts`.
#[derive(Debug, Deserialize, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Input {
    Key { scancode: u16, keycode: u32, modifiers: u16, down: bool, repeat: bool, text: String },
    Text { text: String },
    Move { x: i32, y: i32, dx: i32, dy: i32 },
    Button { button: u8, down: bool, clicks: u8 },
    Wheel { dx: i32, dy: i32 },
    Focus { has: bool },
    Hover { has: bool },
    Resize,
    Pad { pad: u8, connected: bool },
    PadButton { pad: u8, button: u8, down: bool },
    PadAxis { pad: u8, axis: u8, value: i16 },
}

#[derive(Default)]
pub struct Devices {
    game: input::Input,
    player: Recorder,
}

impl Devices {
    /// What the page is to be given for a frame's events.
    pub fn deliver(&mut self, events: &[Event], now: Duration) -> Vec<Input> {
        let mut inputs = Vec::new();
        for event in events {
            match *event {
                Event::Pad(Pad { pad, connected }) => inputs.push(Input::Pad { pad, connected }),
                Event::PadButton(PadButton { pad, button, down }) => {
                    inputs.push(Input::PadButton { pad, button, down })
                }
                Event::PadAxis(PadAxis { pad, axis, value }) => {
                    inputs.push(Input::PadAxis { pad, axis, value })
                }
                _ => self.game.receive(event),
            }
        }
        for input in self.game.pump(now).into_iter().filter_map(for_the_page) {
            match (inputs.last_mut(), input) {
                (Some(Input::Key { down: true, text, .. }), Input::Text { text: typed })
                    if text.is_empty() && typed.chars().count() == 1 =>
                {
                    *text = typed;
                }
                (_, input) => inputs.push(input),
            }
        }
        inputs
    }

    /// The events for what the player has done.
    pub fn log(&mut self, inputs: Vec<Input>) -> Vec<Event> {
        let (mut pads, at) = (Vec::new(), self.game.mouse.at);
        for input in inputs {
            let mut note = |message| self.player.note(message);
            match input {
                Input::Key { scancode, keycode, modifiers, down, repeat, text } => {
                    let keycode = if keycode == 0 { us_keycode(scancode) } else { keycode };
                    note(Message::Key { scancode, keycode, modifiers, down, repeat });
                    (!text.is_empty()).then(|| note(Message::Text(text.into())));
                }
                Input::Text { text } => note(Message::Text(text.into())),
                Input::Move { x, y, dx, dy } => {
                    note(Message::Motion { motion: MouseMove { x, y, dx, dy }, buttons: 0 })
                }
                Input::Button { button, down, clicks } => {
                    note(Message::Click { button: MouseButton { button, down }, clicks, at })
                }
                Input::Wheel { dx, dy } => note(Message::Wheel { turn: Wheel { dx, dy }, at }),
                Input::Pad { pad, connected } => pads.push(Event::Pad(Pad { pad, connected })),
                Input::PadButton { pad, button, down } => {
                    pads.push(Event::PadButton(PadButton { pad, button, down }))
                }
                Input::PadAxis { pad, axis, value } => {
                    pads.push(Event::PadAxis(PadAxis { pad, axis, value }))
                }
                Input::Focus { .. } | Input::Hover { .. } | Input::Resize => {}
            }
        }
        pads.extend(self.player.take(at));
        pads
    }
}

fn for_the_page(message: Message) -> Option<Input> {
    Some(match message {
        Message::Key { scancode, keycode, modifiers, down, repeat } => {
            let keycode =
                char::from_u32(keycode).filter(|it| !it.is_control()).map_or(0, u32::from);
            Input::Key { scancode, keycode, modifiers, down, repeat, text: String::new() }
        }
        Message::Text(text) => Input::Text { text: text.to_string() },
        Message::Motion { motion: MouseMove { x, y, dx, dy }, .. } => Input::Move { x, y, dx, dy },
        Message::Click { button: MouseButton { button, down }, clicks, .. } => {
            Input::Button { button, down, clicks }
        }
        Message::Wheel { turn: Wheel { dx, dy }, .. } => Input::Wheel { dx, dy },
        Message::Window(Window::Focus(has)) => Input::Focus { has },
        Message::Window(Window::Hover(has)) => Input::Hover { has },
        Message::Window(Window::Resize(_)) => Input::Resize,
        _ => return None,
    })
}

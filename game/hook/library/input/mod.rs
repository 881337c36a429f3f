//! The keyboard, mouse and pads as the game sees them. They are moved only by events of the take,
//! so live play and replay are one path.

pub mod keyboard;
pub mod mouse;
pub mod pads;
pub mod recorder;

use crate::{Shared, sdl};
use keyboard::Keyboard;
use mouse::Mouse;
use pads::Pads;
use retake_events::{Event, MouseButton, MouseMove, Name, Size, Wheel, Window};
use std::mem;

pub static INPUT: Shared<Input> = Shared::new(Input {
    keyboard: Keyboard::new(),
    mouse: Mouse::new(),
    pads: Pads::new(),
    focused: true,
    hovered: true,
    arrived: Vec::new(),
    messages: Vec::new(),
});

pub struct Input {
    pub keyboard: Keyboard,
    pub mouse: Mouse,
    pub pads: Pads,
    pub focused: bool,
    pub hovered: bool,
    /// What has happened since the game last looked. As in SDL, it changes nothing until then.
    arrived: Vec<Event>,
    /// What the game will be told when it next looks.
    pub messages: Vec<Message>,
}

/// An event for the game's queue, in terms that SDL2 and SDL3 share.
#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    Key {
        scancode: u16,
        keycode: u32,
        modifiers: u16,
        down: bool,
        repeat: bool,
    },
    Text(Name),
    Motion {
        motion: MouseMove,
        buttons: u32,
    },
    Click {
        button: MouseButton,
        clicks: u8,
        at: (i32, i32),
    },
    Wheel {
        turn: Wheel,
        at: (i32, i32),
    },
    /// As a gamepad's event if `mapped`, and otherwise as a plain joystick's.
    Pad {
        id: i32,
        mapped: bool,
        change: pads::Change,
    },
    Window(Window),
    /// The window has a new size, whoever gave it that.
    Sized(Size),
    Shown,
    Exposed,
    Quit,
}

/// Takes in a frame's input.
pub fn begin_frame(events: &[Event]) {
    for event in events {
        if let Event::Window(Window::Resize(size)) = event {
            sdl::resize_window(*size);
            continue;
        }
        let input = &mut *INPUT.lock();
        match event {
            // A game lists its pads before it first looks for events.
            Event::Pad(_) => input.pads.apply(event, &mut input.messages),
            _ => input.arrived.push(event.clone()),
        }
    }
}

impl Input {
    /// Applies what has arrived, and gives all that the game has not been told.
    pub fn pump(&mut self) -> Vec<Message> {
        let out = &mut self.messages;
        for event in self.arrived.drain(..) {
            match event {
                Event::Key(key) => self.keyboard.apply(key, out),
                Event::Text(text) => out.push(Message::Text(text.text)),
                Event::MouseMove(motion) => out.push(self.mouse.moved(motion)),
                Event::MouseButton(button) => out.extend(self.mouse.clicked(button)),
                Event::Wheel(turn) => out.push(Message::Wheel { turn, at: self.mouse.at }),
                Event::Window(change) => {
                    out.push(Message::Window(change));
                    match change {
                        Window::Focus(has) => self.focused = has,
                        Window::Hover(has) => self.hovered = has,
                        Window::Close => out.push(Message::Quit),
                        _ => {}
                    }
                }
                other => self.pads.apply(&other, out),
            }
        }
        self.keyboard.repeat(out);
        mem::take(out)
    }
}

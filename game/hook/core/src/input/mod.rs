//! The keyboard, mouse and pads as the game sees them. They are moved only by events of the take,
//! so live play and replay are one path.

pub mod keyboard;
mod layout;
mod message;
pub mod mouse;
pub mod pads;
mod recorder;

pub use layout::Layout;
pub use message::Message;
pub use recorder::Recorder;

use keyboard::Keyboard;
use mouse::Mouse;
use pads::Pads;
use retake_events::{Action, Event, MouseMove, Window};
use std::mem;
use std::time::Duration;

/// The verb of the action that sends input to another of the game's windows.
const AIM: &str = "window";

/// The number of that window, if this is such an action.
pub(crate) fn aimed_window(event: &Event) -> Option<u32> {
    let Event::Action(Action { verb, arguments }) = event else { return None };
    arguments.first().filter(|_| &**verb == AIM)?.value.as_f64().map(|number| number as u32)
}

/// The state of the game's devices, and what it has yet to be told.
pub struct Input {
    /// The keyboard.
    pub keyboard: Keyboard,
    /// Where its keys are.
    pub layout: Layout,
    /// The mouse.
    pub mouse: Mouse,
    /// The pads.
    pub pads: Pads,
    /// Whether the window has the keyboard.
    pub focused: bool,
    /// Whether the mouse is over it.
    pub hovered: bool,
    /// What has happened since the game last looked. As in SDL, it changes nothing until then.
    arrived: Vec<Event>,
    /// What the game will be told when it next looks.
    pub messages: Vec<Message>,
}

impl Default for Input {
    fn default() -> Self {
        Self {
            keyboard: Keyboard::default(),
            layout: Layout::default(),
            mouse: Mouse::default(),
            pads: Pads::default(),
            focused: true,
            hovered: true,
            arrived: Vec::new(),
            messages: Vec::new(),
        }
    }
}

impl Input {
    /// Takes in an event of the take, which changes nothing until the next [`pump`](Self::pump).
    pub fn receive(&mut self, event: &Event) {
        self.layout.note(event);
        match event {
            // A game lists its pads before it first looks for events.
            Event::Pad(_) => self.pads.apply(event, &mut self.messages),
            _ => self.arrived.push(event.clone()),
        }
    }

    /// Puts the mouse where the game wants it.
    pub fn warp_mouse(&mut self, x: i32, y: i32) {
        if self.mouse.at != (x, y) {
            let message = self.mouse.moved(MouseMove { x, y, dx: 0, dy: 0 });
            self.messages.extend((!self.mouse.relative).then_some(message));
        }
    }

    /// Applies what has arrived, and gives all that the game has not been told.
    pub fn pump(&mut self, now: Duration) -> Vec<Message> {
        let out = &mut self.messages;
        for event in self.arrived.drain(..) {
            match event {
                Event::Key(key) => self.keyboard.apply(key, now, out),
                Event::Text(text) => out.push(Message::Text(text.text)),
                Event::MouseMove(motion) => out.push(self.mouse.moved(motion)),
                Event::MouseButton(button) => out.extend(self.mouse.clicked(button, now)),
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
                Event::Action(_) => out.extend(aimed_window(&event).map(Message::Aim)),
                other => self.pads.apply(&other, out),
            }
        }
        self.keyboard.repeat(now, out);
        mem::take(out)
    }
}

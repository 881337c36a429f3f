//! Turning what a player does into as few events as say it all.

use super::keyboard::{Keyboard, us_keycode};
use super::{AIM, Message};
use retake_events::{Action, Event, Key, Marker, MouseMove, NamedValue, Text, Window};

/// F12, which the game does not see.
const MARKER_KEY: u16 = 69;

/// What the player has done in this frame.
pub struct Recorder {
    events: Vec<Event>,
    /// Its modifiers are those that the events so far will give the game.
    keyboard: Keyboard,
    /// Whether the last key was a repeat, whose text follows from the held key too.
    repeated: bool,
    focused: bool,
    hovered: bool,
    markers: u32,
    window: u32,
}

impl Default for Recorder {
    fn default() -> Self {
        Self {
            events: Vec::new(),
            keyboard: Keyboard::default(),
            repeated: false,
            focused: true,
            hovered: true,
            markers: 0,
            window: 0,
        }
    }
}

impl Recorder {
    /// Takes note of something that a real device or the desktop did.
    pub fn note(&mut self, message: Message) {
        match message {
            Message::Key { repeat: true, .. } => self.repeated = true,
            Message::Key { scancode: MARKER_KEY, down: false, .. } => {}
            Message::Key { scancode: MARKER_KEY, .. } => {
                self.markers += 1;
                self.events
                    .push(Event::Marker(Marker { name: format!("mark{}", self.markers).into() }));
            }
            Message::Key { scancode, keycode, down, .. } => {
                let keycode = if keycode == us_keycode(scancode) { 0 } else { keycode };
                let key = Key { scancode, down, types: false, keycode };
                self.repeated = false;
                self.keyboard.modify(key);
                self.events.push(Event::Key(key));
            }
            Message::Text(_) if std::mem::take(&mut self.repeated) => {}
            Message::Text(text) => match self.events.last_mut() {
                Some(Event::Key(key))
                    if key.down && !key.types && text.chars().eq(self.keyboard.character(*key)) =>
                {
                    key.types = true;
                }
                _ => self.events.push(Event::Text(Text { text })),
            },
            Message::Motion { motion, .. } => match self.events.last_mut() {
                Some(Event::MouseMove(last)) => {
                    *last =
                        MouseMove { dx: last.dx + motion.dx, dy: last.dy + motion.dy, ..motion };
                }
                _ => self.events.push(Event::MouseMove(motion)),
            },
            Message::Click { button, .. } => self.events.push(Event::MouseButton(button)),
            Message::Wheel { turn, .. } if (turn.dx, turn.dy) != (0, 0) => {
                self.events.push(Event::Wheel(turn));
            }
            Message::Window(Window::Focus(has))
                if has == std::mem::replace(&mut self.focused, has) => {}
            Message::Window(Window::Hover(has))
                if has == std::mem::replace(&mut self.hovered, has) => {}
            Message::Window(change) => self.events.push(Event::Window(change)),
            Message::Aim(window) if window != std::mem::replace(&mut self.window, window) => {
                let arguments = vec![NamedValue::new("number", window)];
                self.events.push(Event::Action(Action { verb: AIM.into(), arguments }));
            }
            _ => {}
        }
    }

    /// The events since the last call. `at` is where the game has the mouse.
    pub fn take(&mut self, at: (i32, i32)) -> Vec<Event> {
        // The game's own warp comes back as a move to where it has already put the mouse.
        let echo = Event::MouseMove(MouseMove { x: at.0, y: at.1, dx: 0, dy: 0 });
        if self.events.first() == Some(&echo) {
            self.events.remove(0);
        }
        std::mem::take(&mut self.events)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(scancode: u16, keycode: char, repeat: bool) -> Message {
        Message::Key { scancode, keycode: keycode.into(), modifiers: 0, down: true, repeat }
    }

    fn recorded(messages: impl IntoIterator<Item = Message>) -> Vec<Event> {
        let mut recorder = Recorder::default();
        messages.into_iter().for_each(|message| recorder.note(message));
        recorder.take((0, 0))
    }

    #[test]
    fn a_held_key_with_its_text_and_repeats_is_one_event() {
        let text = || Message::Text("a".into());
        assert_eq!(
            recorded([key(4, 'a', false), text(), key(4, 'a', true), text()]),
            [Event::Key(Key { scancode: 4, down: true, types: true, keycode: 0 })]
        );
    }

    #[test]
    fn another_layout_keeps_its_keycodes_and_its_composed_text() {
        assert_eq!(
            recorded([key(4, 'q', false), Message::Text("ä".into())]),
            [
                Event::Key(Key { scancode: 4, down: true, types: false, keycode: 'q'.into() }),
                Event::Text(Text { text: "ä".into() })
            ]
        );
    }

    #[test]
    fn the_moves_of_one_frame_add_up() {
        let motion = |x, dx| MouseMove { x, y: 7, dx, dy: 0 };
        let moves =
            [motion(3, 3), motion(8, 5)].map(|motion| Message::Motion { motion, buttons: 0 });
        assert_eq!(recorded(moves), [Event::MouseMove(motion(8, 8))]);
    }
}

//! What a run of input adds up to.

use crate::{Event, MouseMove, Name, Window};
use std::collections::BTreeMap;

/// What is held down, plugged in, moved or tweaked, after some input. A take stores only changes,
/// so this is what a game must be told when it joins one in the middle.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InputState(BTreeMap<Control, Event>);

/// Something that stays as it was last set. A pad comes before its buttons.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Control {
    WindowSize,
    Focus,
    Hover,
    Key(u16),
    Mouse,
    MouseButton(u8),
    Pad(u8),
    PadButton(u8, u8),
    PadAxis(u8, u8),
    Button(Name),
    Axis(Name),
    Tweak(Name),
}

impl InputState {
    /// Takes in an event. Returns `false` if it only repeats what already holds.
    pub fn apply(&mut self, event: &Event) -> bool {
        let (control, at_rest) = match event {
            Event::Window(Window::Resize(_)) => (Control::WindowSize, false),
            Event::Window(Window::Focus(_)) => (Control::Focus, false),
            Event::Window(Window::Hover(_)) => (Control::Hover, false),
            Event::Key(key) => (Control::Key(key.scancode), !key.down),
            Event::MouseButton(press) => (Control::MouseButton(press.button), !press.down),
            Event::Pad(pad) => (Control::Pad(pad.pad), !pad.connected),
            Event::PadButton(press) => (Control::PadButton(press.pad, press.button), !press.down),
            Event::PadAxis(axis) => (Control::PadAxis(axis.pad, axis.axis), axis.value == 0),
            Event::Button(press) => (Control::Button(press.name.clone()), !press.down),
            Event::Axis(axis) => (Control::Axis(axis.name.clone()), axis.value == 0),
            Event::Tweak(tweak) => (Control::Tweak(tweak.name.clone()), false),
            Event::MouseMove(motion) => {
                let position = MouseMove { dx: 0, dy: 0, ..*motion };
                self.0.insert(Control::Mouse, Event::MouseMove(position));
                return true;
            }
            _ => return true,
        };
        if !at_rest {
            return self.0.insert(control, event.clone()).as_ref() != Some(event);
        }
        let changed = self.0.remove(&control).is_some();
        if let (true, Control::Pad(unplugged)) = (changed, control) {
            self.0.retain(|control, _| match *control {
                Control::PadButton(pad, _) | Control::PadAxis(pad, _) => pad != unplugged,
                _ => true,
            });
        }
        changed
    }

    /// The input that brings a game from rest to this.
    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.0.values()
    }
}

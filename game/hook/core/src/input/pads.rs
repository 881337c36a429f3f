//! Gamepads. Whatever the player holds, the game sees one standard model, which as a plain
//! joystick has the same axes and buttons, and the D-pad as a hat too.

use super::Message;
use retake_events::{Event, PadAxis, PadButton};

/// Two sticks and two triggers.
pub const AXES: usize = 6;
/// As SDL numbers a gamepad's.
pub const BUTTONS: usize = 15;
/// The buttons for up, right, down and left, which is the order of a hat's bits.
const HAT: [usize; 4] = [11, 14, 12, 13];

/// The pads that are plugged in.
#[derive(Default)]
pub struct Pads {
    /// In the order in which they came.
    pub connected: Vec<Pad>,
    last_id: i32,
}

/// One pad.
#[derive(Clone, Copy, Default)]
pub struct Pad {
    /// What the take calls it.
    pub number: u8,
    /// What the game calls it. Plugged in again, it has a new one.
    pub id: i32,
    /// Where each axis is.
    pub axes: [i16; AXES],
    /// Which buttons are down.
    pub buttons: [bool; BUTTONS],
    /// Whether the game has opened it.
    pub open: bool,
    /// Whether it was opened as a gamepad, and not only as a joystick.
    pub mapped: bool,
}

/// Something that happened to a pad.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    /// It was plugged in, at this place in the list.
    Added(usize),
    /// It was pulled out.
    Removed,
    /// A button went down or up.
    Button(u8, bool),
    /// An axis moved.
    Axis(u8, i16),
    /// The hat moved.
    Hat(u8),
}

impl Pads {
    /// The pad that the game calls this.
    pub fn with_id(&mut self, id: i32) -> Option<&mut Pad> {
        self.connected.iter_mut().find(|pad| pad.id == id)
    }

    pub(crate) fn apply(&mut self, event: &Event, out: &mut Vec<Message>) {
        match *event {
            Event::Pad(pad) if pad.connected => _ = self.connect(pad.pad, out),
            Event::Pad(gone) => {
                for pad in self.connected.extract_if(.., |pad| pad.number == gone.pad) {
                    pad.announce(Change::Removed, out);
                }
            }
            Event::PadButton(PadButton { pad, button, down }) if usize::from(button) < BUTTONS => {
                let pad = self.connect(pad, out);
                let hat = pad.hat();
                pad.buttons[usize::from(button)] = down;
                pad.tell(Change::Button(button, down), out);
                if pad.open && pad.hat() != hat {
                    out.push(Message::Pad {
                        id: pad.id,
                        mapped: false,
                        change: Change::Hat(pad.hat()),
                    });
                }
            }
            Event::PadAxis(PadAxis { pad, axis, value }) if usize::from(axis) < AXES => {
                let pad = self.connect(pad, out);
                pad.axes[usize::from(axis)] = value;
                pad.tell(Change::Axis(axis, value), out);
            }
            _ => {}
        }
    }

    fn connect(&mut self, number: u8, out: &mut Vec<Message>) -> &mut Pad {
        let known = self.connected.iter().position(|pad| pad.number == number);
        let index = known.unwrap_or(self.connected.len());
        if known.is_none() {
            self.last_id += 1;
            self.connected.push(Pad { number, id: self.last_id, ..Pad::default() });
            self.connected[index].announce(Change::Added(index), out);
        }
        &mut self.connected[index]
    }
}

impl Pad {
    /// The D-pad as a hat's bits.
    pub fn hat(&self) -> u8 {
        HAT.iter().enumerate().map(|(bit, &button)| u8::from(self.buttons[button]) << bit).sum()
    }

    fn announce(&self, change: Change, out: &mut Vec<Message>) {
        out.extend([false, true].map(|mapped| Message::Pad { id: self.id, mapped, change }));
    }

    fn tell(&self, change: Change, out: &mut Vec<Message>) {
        let views = [(self.open, false), (self.mapped, true)].into_iter().filter(|view| view.0);
        out.extend(views.map(|(_, mapped)| Message::Pad { id: self.id, mapped, change }));
    }
}

//! What a game's event queue is told.

use super::pads;
use retake_events::{MouseButton, MouseMove, Name, Size, Wheel, Window};

/// An event for the game's queue, or one from the player's devices, in no library's own terms.
#[allow(missing_docs, reason = "the fields are those of the take's events")]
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
    /// What follows is for the game's window of this number, or with 0 for the main one.
    Aim(u32),
    Shown,
    Exposed,
    Quit,
}

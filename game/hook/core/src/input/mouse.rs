//! Where the mouse is, and what its buttons do.

use super::Message;
use retake_events::{MouseButton, MouseMove};
use std::time::Duration;

const DOUBLE_CLICK_TIME: Duration = Duration::from_millis(500);
const DOUBLE_CLICK_PIXELS: u32 = 32;

/// The mouse.
#[derive(Default)]
pub struct Mouse {
    /// In the window's pixels.
    pub at: (i32, i32),
    /// How far it has gone since the game last asked.
    pub travel: (i32, i32),
    /// A bit for each, the left one lowest.
    pub buttons: u32,
    /// Whether the game has captured it.
    pub relative: bool,
    last_press: Option<Press>,
}

#[derive(Clone, Copy)]
struct Press {
    button: u8,
    at: (i32, i32),
    time: Duration,
    clicks: u8,
}

impl Mouse {
    pub(super) fn moved(&mut self, motion: MouseMove) -> Message {
        self.at = (motion.x, motion.y);
        self.travel =
            (self.travel.0.wrapping_add(motion.dx), self.travel.1.wrapping_add(motion.dy));
        Message::Motion { motion, buttons: self.buttons }
    }

    pub(super) fn clicked(&mut self, button: MouseButton, time: Duration) -> Option<Message> {
        let bit = 1u32.checked_shl(button.button.checked_sub(1)?.into())?;
        if (self.buttons & bit != 0) == button.down {
            return None;
        }
        self.buttons ^= bit;
        let at = self.at;
        let last = self.last_press.filter(|last| last.button == button.button);
        let mut clicks = last.map_or(1, |last| last.clicks);
        if button.down {
            let again = last.is_some_and(|last| {
                let distance = last.at.0.abs_diff(at.0).max(last.at.1.abs_diff(at.1));
                time - last.time <= DOUBLE_CLICK_TIME && distance <= DOUBLE_CLICK_PIXELS
            });
            clicks = if again { clicks.saturating_add(1) } else { 1 };
            self.last_press = Some(Press { button: button.button, at, time, clicks });
        }
        Some(Message::Click { button, clicks, at })
    }
}

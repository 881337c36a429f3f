//! Keys, modifiers, auto-repeat and the text that keys type.

use super::Message;
use retake_events::Key;
use std::time::Duration;

/// One more than the highest scancode.
pub const SCANCODES: usize = 512;

const REPEAT_DELAY: Duration = Duration::from_millis(500);
const REPEAT_INTERVAL: Duration = Duration::from_millis(33);

/// The keycodes of scancodes 4 to 56 on a US layout.
const US_LAYOUT: &[u8; 53] = b"abcdefghijklmnopqrstuvwxyz1234567890\r\x1b\x08\t -=[]\\#;'`,./";
/// What Shift makes of those.
const US_SHIFTED: &[u8; 53] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ!@#$%^&*()\r\x1b\x08\t _+{}|~:\"~<>?";
const DELETE: u16 = 76;
/// Marks a keycode that is no character.
const NOT_A_CHARACTER: u32 = 1 << 30;

const SHIFT: u16 = 0x0003;
const NUM_LOCK: u16 = 0x1000;
const CAPS_LOCK: u16 = 0x2000;

/// The keys that are held, and what follows from them.
pub struct Keyboard {
    /// The game keeps a pointer to this.
    pub held: [bool; SCANCODES],
    /// As SDL numbers them.
    pub modifiers: u16,
    /// The key that repeats, and when it next does.
    repeating: Option<(Key, Duration)>,
}

/// What a key is called on a US layout.
pub fn us_keycode(scancode: u16) -> u32 {
    match scancode {
        0 => 0,
        4..=56 => US_LAYOUT[usize::from(scancode) - 4].into(),
        DELETE => 127,
        _ => u32::from(scancode) | NOT_A_CHARACTER,
    }
}

/// Where a key is on a US layout.
pub fn us_scancode(keycode: u32) -> u16 {
    (0..SCANCODES as u16).find(|&scancode| us_keycode(scancode) == keycode).unwrap_or(0)
}

fn keycode(key: Key) -> u32 {
    if key.keycode == 0 { us_keycode(key.scancode) } else { key.keycode }
}

impl Default for Keyboard {
    fn default() -> Self {
        Self { held: [false; SCANCODES], modifiers: 0, repeating: None }
    }
}

impl Keyboard {
    pub(super) fn apply(&mut self, key: Key, now: Duration, out: &mut Vec<Message>) {
        let Some(held) = self.held.get_mut(usize::from(key.scancode)) else { return };
        if std::mem::replace(held, key.down) == key.down {
            return;
        }
        let modifier = self.modify(key);
        if key.down && !modifier {
            self.repeating = Some((key, now + REPEAT_DELAY));
        }
        self.repeating.take_if(|(repeating, _)| !key.down && repeating.scancode == key.scancode);
        self.tell(key, false, out);
    }

    pub(super) fn repeat(&mut self, now: Duration, out: &mut Vec<Message>) {
        if let Some((key, _)) = self.repeating.filter(|&(_, due)| due <= now) {
            self.repeating = Some((key, now + REPEAT_INTERVAL));
            self.tell(key, true, out);
        }
    }

    /// The key's own character, which [`Key::types`] stands for.
    pub(super) fn character(&self, key: Key) -> Option<char> {
        let plain = char::from_u32(keycode(key)).filter(|plain| !plain.is_control())?;
        let capitals = self.modifiers & CAPS_LOCK != 0 && plain.is_ascii_lowercase();
        let shifted = US_LAYOUT.iter().position(|&us| char::from(us) == plain);
        let shifted = shifted.filter(|_| (self.modifiers & SHIFT != 0) != capitals);
        Some(shifted.map_or(plain, |index| US_SHIFTED[index].into()))
    }

    /// Updates the modifiers, and says whether the key is one.
    pub(super) fn modify(&mut self, key: Key) -> bool {
        // Left Ctrl, Shift, Alt and GUI, then the right ones.
        const BITS: [u16; 8] = [0x40, 0x1, 0x100, 0x400, 0x80, 0x2, 0x200, 0x800];
        match (key.scancode, key.down) {
            (224..=231, true) => self.modifiers |= BITS[usize::from(key.scancode) - 224],
            (224..=231, false) => self.modifiers &= !BITS[usize::from(key.scancode) - 224],
            (57, true) => self.modifiers ^= CAPS_LOCK,
            (83, true) => self.modifiers ^= NUM_LOCK,
            _ => return false,
        }
        true
    }

    fn tell(&self, key: Key, repeat: bool, out: &mut Vec<Message>) {
        let Key { scancode, down, types, .. } = key;
        out.push(Message::Key {
            scancode,
            keycode: keycode(key),
            modifiers: self.modifiers,
            down,
            repeat,
        });
        let typed = self.character(key).filter(|_| down && types);
        out.extend(typed.map(|character| Message::Text(character.to_string().into())));
    }
}

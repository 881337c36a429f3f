//! Where the keys are on the player's keyboard.

use super::keyboard::{SCANCODES, us_keycode};
use retake_events::{Action, Event, Key, NamedValue};
use std::collections::BTreeMap;

const VERB: &str = "layout";

/// The keycodes that differ from a US layout's, by their scancodes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout(BTreeMap<u16, u32>);

impl Layout {
    /// That of a real keyboard, as far as its letters, digits and punctuation go. `keycode` gives 0
    /// for a key that it does not know.
    pub fn read(keycode: impl Fn(u16) -> u32) -> Self {
        let keys = (4..=56).map(|scancode| (scancode, keycode(scancode)));
        Self(keys.filter(|&(scancode, code)| code != 0 && code != us_keycode(scancode)).collect())
    }

    /// The event that puts it in a take.
    pub fn event(&self) -> Event {
        let pair =
            |(scancode, &keycode): (&u16, &u32)| NamedValue::new(scancode.to_string(), keycode);
        Event::Action(Action { verb: VERB.into(), arguments: self.0.iter().map(pair).collect() })
    }

    /// Follows the take. A key that is pressed tells of itself too.
    pub(super) fn note(&mut self, event: &Event) {
        let pair = |it: &NamedValue| Some((it.name.parse().ok()?, it.value.as_f64()? as u32));
        match event {
            Event::Action(Action { verb, arguments }) if &**verb == VERB => {
                self.0 = arguments.iter().filter_map(pair).collect();
            }
            &Event::Key(Key { scancode, keycode: keycode @ 1.., .. }) => {
                self.0.insert(scancode, keycode);
            }
            _ => {}
        }
        // A game uses a scancode as a place in an array.
        self.0.split_off(&(SCANCODES as u16));
    }

    /// What a key is called.
    pub fn keycode(&self, scancode: u16) -> u32 {
        self.0.get(&scancode).copied().unwrap_or_else(|| us_keycode(scancode))
    }

    /// Where a key is, or 0.
    pub fn scancode(&self, keycode: u32) -> u16 {
        let moved = self.0.iter().find(|key| *key.1 == keycode).map(|key| *key.0);
        let unmoved =
            |&scancode: &u16| us_keycode(scancode) == keycode && !self.0.contains_key(&scancode);
        moved.or_else(|| (0..SCANCODES as u16).find(unmoved)).unwrap_or(0)
    }
}

#[test]
fn a_french_layout_comes_through_a_take() {
    const W: u16 = 26;
    const Z: u16 = 29;
    let french =
        Layout::read(|key| us_keycode(if key == W || key == Z { W + Z - key } else { key }));
    let mut layout = Layout::default();
    layout.note(&french.event());
    assert_eq!(['z', 'w', 'b'].map(|key| layout.scancode(key.into())), [W, Z, 5]);
    assert_eq!(layout.keycode(W), 'z'.into());
}

//! SDL's names for keys and buttons, in lower case and with `_` for a space.

use super::words::Word;
use crate::{Axis, Event};
use std::borrow::Cow;

/// Names by number: each run gives its first number, and the names from there on.
pub struct Names {
    what: &'static str,
    runs: &'static [(u16, &'static str)],
}

pub const KEYS: Names = Names {
    what: "key",
    runs: &[
        (4, "a b c d e f g h i j k l m n o p q r s t u v w x y z 1 2 3 4 5 6 7 8 9 0"),
        (40, "return escape backspace tab space - = [ ] \\ # ; ' ` , . / capslock"),
        (58, "f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12 printscreen scrolllock pause insert home"),
        (75, "pageup delete end pagedown right left down up numlock"),
        (84, "keypad_/ keypad_* keypad_- keypad_+ keypad_enter keypad_1 keypad_2 keypad_3"),
        (92, "keypad_4 keypad_5 keypad_6 keypad_7 keypad_8 keypad_9 keypad_0 keypad_."),
        (101, "application power keypad_= f13 f14 f15 f16 f17 f18 f19 f20 f21 f22 f23 f24"),
        (116, "execute help menu select stop again undo cut copy paste find mute volumeup"),
        (129, "volumedown"),
        (133, "keypad_,"),
        (153, "alterase sysreq cancel clear prior"),
        (224, "left_ctrl left_shift left_alt left_gui right_ctrl right_shift right_alt right_gui"),
        (257, "modeswitch audionext audioprev audiostop audioplay audiomute mediaselect www mail"),
        (266, "calculator computer ac_search ac_home ac_back ac_forward ac_stop ac_refresh"),
        // What people call the keys above. The first name of a number is the one that is printed.
        (40, "enter esc"),
        (224, "ctrl shift alt"),
    ],
};

pub const MOUSE_BUTTONS: Names = Names { what: "button", runs: &[(1, "left middle right x1 x2")] };

pub const PAD_BUTTONS: Names = Names {
    what: "button",
    runs: &[
        (0, "a b x y back guide start leftstick rightstick leftshoulder rightshoulder"),
        (11, "dpup dpdown dpleft dpright misc1 paddle1 paddle2 paddle3 paddle4 touchpad"),
    ],
};

pub const PAD_AXES: Names =
    Names { what: "axis", runs: &[(0, "leftx lefty rightx righty lefttrigger righttrigger")] };

impl Names {
    fn all(&self) -> impl Iterator<Item = (u16, &'static str)> {
        self.runs.iter().flat_map(|&(first, names)| (first..).zip(names.split(' ')))
    }

    /// A number's name or, if it has none, the like of `key_135`.
    pub fn name(&self, number: impl Into<u16>) -> Cow<'static, str> {
        let number = number.into();
        let named = self.all().find(|named| named.0 == number);
        named.map_or_else(|| format!("{}_{number}", self.what).into(), |named| named.1.into())
    }

    pub fn number<T: TryFrom<u16>>(&self, word: &Word) -> Result<T, String> {
        let named = self.all().find(|named| word.is(named.1)).map(|named| named.0);
        let numbered = || {
            let lower = word.text.to_lowercase();
            lower.strip_prefix(self.what)?.strip_prefix('_')?.parse().ok()
        };
        named.or_else(numbered).and_then(|number| number.try_into().ok()).ok_or_else(|| {
            let typed: String = word.text.to_lowercase().chars().take(32).collect();
            let distance = |name: &&str| strsim::damerau_levenshtein(name, &typed);
            let nearest = self.all().map(|named| named.1).min_by_key(distance).unwrap_or_default();
            format!("no {} is called {word}; the nearest name is `{nearest}`", self.what)
        })
    }
}

/// What this event holds down or away from rest, in a script's words.
pub fn held_name(event: &Event) -> Option<String> {
    Some(match event {
        Event::Key(key) => KEYS.name(key.scancode).into(),
        Event::MouseButton(press) => format!("mouse_{}", MOUSE_BUTTONS.name(press.button)),
        Event::PadButton(press) => format!("pad_{}", PAD_BUTTONS.name(press.button)),
        Event::Button(press) => press.name.to_string(),
        Event::Axis(axis) => format!("{} {:+.2}", axis.name, Axis::position(axis.value)),
        _ => return None,
    })
}

/// A pad's axis, in the same words.
pub fn pad_axis_name(axis: u8) -> String {
    format!("pad_{}", PAD_AXES.name(axis))
}

/// Whether a key has a character to type.
pub fn types(scancode: u16) -> bool {
    matches!(scancode, 4..=39 | 44..=56)
}

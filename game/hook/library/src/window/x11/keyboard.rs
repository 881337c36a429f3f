//! The take's keys and text, as presses on the server's keyboard. That has a US layout, and a key
//! is given another meaning just before it is pressed with one.

use super::server::{Result, Server};
use retake_events::{Event, Key};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use x11rb::protocol::xproto::{ConnectionExt, KEY_PRESS_EVENT, KEY_RELEASE_EVENT, Keycode, Keysym};

/// Linux's number for each scancode from 4 on. X's is eight more.
#[rustfmt::skip]
const KEYS: [u8; 112] = [
    30, 48, 46, 32, 18, 33, 34, 35, 23, 36, 37, 38, 50, 49, 24, 25, 16, 19, 31, 20, 22, 47, 17, 45, 21, 44,
    2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 28, 1, 14, 15, 57, 12, 13, 26, 27, 43, 43, 39, 40, 41, 51, 52, 53, 58,
    59, 60, 61, 62, 63, 64, 65, 66, 67, 68, 87, 88, 99, 70, 119, 110, 102, 104, 111, 107, 109,
    106, 105, 108, 103, 69, 98, 55, 74, 78, 96, 79, 80, 81, 75, 76, 77, 71, 72, 73, 82, 83,
    86, 127, 116, 117, 183, 184, 185, 186, 187, 188, 189, 190, 191, 192, 193, 194,
];
/// And from 224 on: left Ctrl, Shift, Alt and GUI, then the right ones.
const MODIFIERS: [u8; 8] = [29, 42, 56, 125, 97, 54, 100, 126];
const SHIFTS: [Keycode; 2] = [42 + 8, 54 + 8];
/// Keys that no take presses, which type the text that has no key of its own.
const SPARE: RangeInclusive<Keycode> = 208..=255;

/// What a key means alone, and with Shift.
type Meaning = [Keysym; 2];

pub struct Keyboard {
    us_layout: Vec<Meaning>,
    changed: BTreeMap<Keycode, Meaning>,
    down: BTreeSet<Keycode>,
    last_spare: Keycode,
}

/// Whether an event is text that the key before it may have typed.
pub fn is_one_letter(event: &Event) -> bool {
    matches!(event, Event::Text(text) if text.text.chars().count() == 1)
}

fn keycode(scancode: u16) -> Option<Keycode> {
    let from = |list: &[u8], first| list.get(usize::from(scancode.checked_sub(first)?)).copied();
    from(&KEYS, 4).or(from(&MODIFIERS, 224)).map(|code| code + 8)
}

fn keysym(letter: char) -> Keysym {
    match u32::from(letter) {
        0x0a => 0xff0d,
        control @ ..0x20 => 0xff00 | control,
        latin @ ..0x100 => latin,
        other => 0x0100_0000 | other,
    }
}

impl Keyboard {
    pub fn new(server: &Server) -> Result<Self> {
        const FIRST: Keycode = 8;
        let map = server.x.get_keyboard_mapping(FIRST, Keycode::MAX - FIRST + 1)?.reply()?;
        let keys = map.keysyms.chunks(map.keysyms_per_keycode.into()).map(|it| [it[0], it[1]]);
        let us_layout = [[0; 2]; FIRST as usize].into_iter().chain(keys).collect();
        // The server's keyboard changes as the first key is pressed, which is best done with now.
        server.fake(KEY_PRESS_EVENT, SHIFTS[0], (0, 0))?;
        server.fake(KEY_RELEASE_EVENT, SHIFTS[0], (0, 0))?;
        Ok(Self {
            us_layout,
            changed: BTreeMap::new(),
            down: BTreeSet::new(),
            last_spare: *SPARE.end(),
        })
    }

    pub fn has_key_down(&self) -> bool {
        !self.down.is_empty()
    }

    /// Presses or releases a key. `typed` is its text, if that is not its own character.
    pub fn press(&mut self, server: &Server, key: Key, typed: Option<&Event>) -> Result<()> {
        let text = if let Some(Event::Text(text)) = typed { &text.text } else { "" };
        let code = keycode(key.scancode);
        let changes = |&code: &Keycode| {
            if key.down { self.down.insert(code) } else { self.down.remove(&code) }
        };
        let Some(code) = code.filter(changes) else { return self.type_text(server, text) };
        if !key.down {
            return server.fake(KEY_RELEASE_EVENT, code, (0, 0));
        }
        let mut meaning = self.us_layout[usize::from(code)];
        if let Some(letter) = char::from_u32(key.keycode).filter(|letter| !letter.is_control()) {
            let on_us_layout = self.us_layout.iter().find(|it| it[0] == keysym(letter));
            meaning = on_us_layout.copied().unwrap_or([keysym(letter); 2]);
        }
        // Text after a key that types none, such as Shift or an arrow, is not that key's.
        let types = meaning[0] < 0xfe00 || meaning[0] > 0xffff;
        let letter = text.chars().next().filter(|_| types && !key.types);
        if let Some(letter) = letter {
            meaning[usize::from(SHIFTS.iter().any(|it| self.down.contains(it)))] = keysym(letter);
        }
        self.assign(server, code, meaning)?;
        server.fake(KEY_PRESS_EVENT, code, (0, 0))?;
        self.type_text(server, if letter.is_some() { "" } else { text })
    }

    /// The game reads the layout only after all of a frame's keys, so each letter takes another key.
    pub fn type_text(&mut self, server: &Server, text: &str) -> Result<()> {
        for meaning in text.chars().map(|letter| [keysym(letter); 2]) {
            let known = SPARE.into_iter().find(|code| self.changed.get(code) == Some(&meaning));
            if known.is_none() {
                self.last_spare = self.last_spare.checked_add(1).unwrap_or(*SPARE.start());
            }
            let code = known.unwrap_or(self.last_spare);
            self.assign(server, code, meaning)?;
            server.fake(KEY_PRESS_EVENT, code, (0, 0))?;
            server.fake(KEY_RELEASE_EVENT, code, (0, 0))?;
        }
        Ok(())
    }

    fn assign(&mut self, server: &Server, code: Keycode, meaning: Meaning) -> Result<()> {
        if *self.changed.get(&code).unwrap_or(&self.us_layout[usize::from(code)]) != meaning {
            self.changed.insert(code, meaning);
            server.x.change_keyboard_mapping(1, code, 2, &meaning)?;
        }
        Ok(())
    }
}

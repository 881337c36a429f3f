//! The pad that a game finds: a wired Xbox 360 one as Linux shows it, since every engine has a
//! mapping for that. The numbers are those of `linux/input-event-codes.h`.

use retake_hook_core::input::pads::Pad;
use std::time::Duration;

pub const NAME: &str = "Microsoft X-Box 360 pad";
/// Its bus, which is USB, and its vendor, product and version.
pub const ID: [u16; 4] = [3, 0x045e, 0x028e, 0x0110];

pub const EV_SYN: u16 = 0;
pub const EV_KEY: u16 = 1;
pub const EV_ABS: u16 = 3;

/// Each button's code, and its number in a take: A, B, X, Y, the shoulders, back, start, guide and
/// the sticks.
#[rustfmt::skip]
pub const BUTTONS: [(u16, usize); 11] = [
    (0x130, 0), (0x131, 1), (0x133, 2), (0x134, 3), (0x136, 9), (0x137, 10), (0x13a, 4), (0x13b, 6),
    (0x13c, 5), (0x13d, 7), (0x13e, 8),
];
/// Each axis's code, and what in a take moves it.
pub const AXES: [(u16, Axis); 8] = [
    (0, Axis::Stick(0)),
    (1, Axis::Stick(1)),
    (2, Axis::Trigger(4)),
    (3, Axis::Stick(2)),
    (4, Axis::Stick(3)),
    (5, Axis::Trigger(5)),
    (0x10, Axis::Hat { less: 13, more: 14 }),
    (0x11, Axis::Hat { less: 11, more: 12 }),
];

#[derive(Clone, Copy)]
pub enum Axis {
    Stick(usize),
    Trigger(usize),
    Hat { less: usize, more: usize },
}

impl Axis {
    pub fn range(self) -> [i32; 2] {
        match self {
            Self::Stick(_) => [i16::MIN.into(), i16::MAX.into()],
            Self::Trigger(_) => [0, 255],
            Self::Hat { .. } => [-1, 1],
        }
    }

    pub fn value(self, pad: &Pad) -> i32 {
        match self {
            Self::Stick(axis) => pad.axes[axis].into(),
            Self::Trigger(axis) => i32::from(pad.axes[axis].max(0)) >> 7,
            Self::Hat { less, more } => i32::from(pad.buttons[more]) - i32::from(pad.buttons[less]),
        }
    }

    /// The joystick interface gives every axis the same range.
    fn joystick_value(self, pad: &Pad) -> i16 {
        let ([least, most], full) = (self.range(), i32::from(i16::MAX));
        let value = match self {
            Self::Stick(_) => self.value(pad).max(-full),
            _ => (self.value(pad) - least) * 2 * full / (most - least) - full,
        };
        value as i16
    }
}

/// The codes that it has of a type of event, or for `EV_SYN` the types themselves, as a set of bits.
pub fn capabilities(kind: u16) -> Vec<u64> {
    match kind {
        EV_SYN => bits([EV_SYN, EV_KEY, EV_ABS]),
        EV_KEY => bits(BUTTONS.map(|button| button.0)),
        EV_ABS => bits(AXES.map(|axis| axis.0)),
        _ => bits([]),
    }
}

/// The buttons that are down, as a set of bits.
pub fn held(pad: &Pad) -> Vec<u64> {
    bits(BUTTONS.iter().filter(|button| pad.buttons[button.1]).map(|button| button.0))
}

fn bits(codes: impl IntoIterator<Item = u16>) -> Vec<u64> {
    const MOST_CODES: usize = 0x300;
    let mut words = vec![0; MOST_CODES / 64];
    codes.into_iter().for_each(|code| words[usize::from(code / 64)] |= 1 << (code % 64));
    words
}

/// The `input_event`s that lead from one state to another.
pub fn events(before: &Pad, after: &Pad, time: Duration) -> Vec<u8> {
    let state = |pad: &Pad| {
        let buttons = BUTTONS.map(|(code, button)| (EV_KEY, code, pad.buttons[button].into()));
        buttons.into_iter().chain(AXES.map(|(code, axis)| (EV_ABS, code, axis.value(pad))))
    };
    let mut changes: Vec<_> =
        state(after).zip(state(before)).filter(|(new, old)| new != old).map(|it| it.0).collect();
    changes.extend((!changes.is_empty()).then_some((EV_SYN, 0, 0)));
    let time = [time.as_secs(), time.subsec_micros().into()].map(u64::to_ne_bytes).concat();
    let encode = |(kind, code, value): (u16, u16, i32)| {
        [&time[..], &kind.to_ne_bytes(), &code.to_ne_bytes(), &value.to_ne_bytes()].concat()
    };
    changes.into_iter().flat_map(encode).collect()
}

/// The `js_event`s that do so. With no state before, they are those that a new reader gets.
pub fn joystick_events(before: Option<&Pad>, after: &Pad, time: Duration) -> Vec<u8> {
    const BUTTON: u8 = 1;
    const AXIS: u8 = 2;
    const INITIAL: u8 = 0x80;
    let state = |pad: &Pad| -> Vec<(u8, u8, i16)> {
        let buttons = (0..).zip(BUTTONS).map(|(at, it)| (BUTTON, at, pad.buttons[it.1].into()));
        buttons
            .chain((0..).zip(AXES).map(|(at, it)| (AXIS, at, it.1.joystick_value(pad))))
            .collect()
    };
    let (old, flag) = before.map_or((Vec::new(), INITIAL), |pad| (state(pad), 0));
    let millis = (time.as_millis() as u32).to_ne_bytes();
    let encode = |(kind, number, value): (u8, u8, i16)| {
        [&millis[..], &value.to_ne_bytes(), &[kind | flag, number]].concat()
    };
    state(after).into_iter().filter(|new| !old.contains(new)).flat_map(encode).collect()
}

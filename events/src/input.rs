//! What reaches a game from outside. Only changes are stored.

use crate::{Name, NamedValue};

records! {
    /// A key went down or up. Auto-repeat is not stored: it follows from a held key.
    #[derive(Copy)]
    pub struct Key {
        /// Where the key is: its USB usage number, which is also SDL's scancode.
        pub scancode: u16,
        /// Whether it went down.
        pub down: bool,
        /// Whether the press also types the key's own character, which saves a [`Text`].
        pub types: bool,
        /// SDL's keycode on the player's layout, or 0 where that is the same as on a US layout.
        pub keycode: u32,
    }

    /// Text was typed.
    pub struct Text {
        /// The text.
        pub text: Name,
    }

    /// The mouse moved, in the window's pixels.
    #[derive(Copy)]
    pub struct MouseMove {
        /// Where it is now, from the left.
        pub x: i32,
        /// Where it is now, from the top.
        pub y: i32,
        /// How far it went right, which the position does not tell for a captured mouse.
        pub dx: i32,
        /// How far it went down.
        pub dy: i32,
    }

    /// A mouse button went down or up.
    #[derive(Copy)]
    pub struct MouseButton {
        /// 1 is left, 2 middle and 3 right, as in SDL.
        pub button: u8,
        /// Whether it went down.
        pub down: bool,
    }

    /// The mouse wheel turned, in notches.
    #[derive(Copy)]
    pub struct Wheel {
        /// To the right.
        pub dx: i32,
        /// Away from the player.
        pub dy: i32,
    }

    /// A gamepad was plugged in or pulled out.
    #[derive(Copy)]
    pub struct Pad {
        /// Which pad, from 0.
        pub pad: u8,
        /// Whether it is there now.
        pub connected: bool,
    }

    /// A gamepad's button went down or up.
    #[derive(Copy)]
    pub struct PadButton {
        /// Which pad, from 0.
        pub pad: u8,
        /// Which button, as SDL numbers a game controller's.
        pub button: u8,
        /// Whether it went down.
        pub down: bool,
    }

    /// A gamepad's stick or trigger moved.
    #[derive(Copy)]
    pub struct PadAxis {
        /// Which pad, from 0.
        pub pad: u8,
        /// Which axis, as SDL numbers a game controller's.
        pub axis: u8,
        /// Where it is now.
        pub value: i16,
    }

    /// The desktop did something to the game's window.
    #[derive(Copy)]
    #[non_exhaustive]
    pub enum Window {
        /// It gained or lost the keyboard.
        Focus(bool),
        /// The mouse entered or left it.
        Hover(bool),
        /// It has a new size.
        Resize(crate::Size),
        /// The player asked to close it.
        Close,
    }

    /// One of an SDK game's own buttons went down or up.
    pub struct Button {
        /// What the game calls it.
        pub name: Name,
        /// Whether it went down.
        pub down: bool,
    }

    /// One of an SDK game's own axes moved.
    pub struct Axis {
        /// What the game calls it.
        pub name: Name,
        /// Where it is now, from -[`Axis::FULL`] to [`Axis::FULL`].
        pub value: i16,
    }

    /// An instruction to an SDK game, such as a step of a cutscene, or to the hook, such as the
    /// answer to a dialog.
    pub struct Action {
        /// What to do, in the game's own words.
        pub verb: Name,
        /// With what.
        pub arguments: Vec<NamedValue>,
    }
}

impl Axis {
    /// The stored value of an axis that is pushed all the way. A power of two keeps halves and
    /// quarters exact.
    pub const FULL: i16 = 1024;

    /// Rounds a position from -1 to 1 to what a take stores. NaN is the centre.
    pub fn quantise(position: f32) -> i16 {
        (position.clamp(-1.0, 1.0) * f32::from(Self::FULL)).round() as i16
    }

    /// The position from -1 to 1 that a stored value stands for.
    pub fn position(value: i16) -> f32 {
        f32::from(value.clamp(-Self::FULL, Self::FULL)) / f32::from(Self::FULL)
    }
}

//! Every kind of event, as one type.

use crate::{
    Action, Axis, Button, Check, Key, MouseButton, MouseMove, Name, NamedValue, Pad, PadAxis,
    PadButton, SampleRate, SoundChange, SoundStart, SoundStop, Text, Thumbnail, Trace, Wheel,
    Window,
};

records! {
    /// Something that happened in a frame.
    #[non_exhaustive]
    pub enum Event {
        /// Part of a file in the game's home. These come first, at frame 0.
        File(FilePart),
        /// The state that the take starts from, at frame 0.
        Start(Snapshot),
        /// The game's state before this frame, which a replay may seek to.
        Snapshot(Snapshot),
        /// A key went down or up.
        Key(Key),
        /// Text was typed.
        Text(Text),
        /// The mouse moved.
        MouseMove(MouseMove),
        /// A mouse button went down or up.
        MouseButton(MouseButton),
        /// The mouse wheel turned.
        Wheel(Wheel),
        /// A gamepad came or went.
        Pad(Pad),
        /// A gamepad's button went down or up.
        PadButton(PadButton),
        /// A gamepad's axis moved.
        PadAxis(PadAxis),
        /// Something happened to the window.
        Window(Window),
        /// An SDK game's button went down or up.
        Button(Button),
        /// An SDK game's axis moved.
        Axis(Axis),
        /// A value that the game declared tweakable was set.
        Tweak(NamedValue),
        /// The game was told to do something.
        Action(Action),
        /// A sound began.
        SoundStart(SoundStart),
        /// A playing sound changed.
        SoundChange(SoundChange),
        /// A playing sound was stopped.
        SoundStop(SoundStop),
        /// The game's own mixer makes samples at this rate from here on.
        Mixer(SampleRate),
        /// A moment with a name.
        Marker(Marker),
        /// A value that the game logged, to be read back with no simulation. It holds until the
        /// next of the same name.
        Value(NamedValue),
        /// A value of the game's state after this frame. A take has them where it has checks.
        State(NamedValue),
        /// A little of the hash of this frame's state.
        Trace(Trace),
        /// A digest of the frames since the last one.
        Check(Check),
        /// A loose check of this frame's picture.
        #[doc(hidden)]
        Thumbnail(Thumbnail),
    }

    /// A moment with a name.
    pub struct Marker {
        /// The name.
        pub name: Name,
    }

    /// A game's state, in its own encoding.
    pub struct Snapshot {
        /// The state.
        pub bytes: Vec<u8>,
    }

    /// Bytes to add to the end of a file in the game's home.
    pub struct FilePart {
        /// Relative to the home, with `/`. An empty folder is a path that ends in one.
        pub path: Name,
        /// The bytes.
        pub bytes: Vec<u8>,
    }
}

impl Event {
    /// Whether a replay feeds this event to the game, rather than getting it back from it.
    pub fn is_input(&self) -> bool {
        matches!(
            self,
            Self::Start(_)
                | Self::Key(_)
                | Self::Text(_)
                | Self::MouseMove(_)
                | Self::MouseButton(_)
                | Self::Wheel(_)
                | Self::Pad(_)
                | Self::PadButton(_)
                | Self::PadAxis(_)
                | Self::Window(_)
                | Self::Button(_)
                | Self::Axis(_)
                | Self::Tweak(_)
                | Self::Action(_)
        )
    }

    /// Whether this starts, changes or stops a sound.
    pub fn is_sound(&self) -> bool {
        matches!(self, Self::SoundStart(_) | Self::SoundChange(_) | Self::SoundStop(_))
    }

    /// If this is a press of a key or button, the event that lets go of it.
    pub fn release(&self) -> Option<Self> {
        Some(match self {
            Self::Key(key) if key.down => Self::Key(Key { down: false, types: false, ..*key }),
            Self::MouseButton(press) if press.down => {
                Self::MouseButton(MouseButton { down: false, ..*press })
            }
            Self::PadButton(press) if press.down => {
                Self::PadButton(PadButton { down: false, ..*press })
            }
            Self::Button(press) if press.down => {
                Self::Button(Button { name: press.name.clone(), down: false })
            }
            _ => return None,
        })
    }
}

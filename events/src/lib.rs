//! What can happen in a take, and when: the words that the file, the protocol and the SDK share.
//!
//! Programs reach these types through `retake-format` or `retake-sdk`.
//!
//! A struct here is a record of the take, field for field, so it never changes. Something new
//! to say becomes a new kind of [`Event`].

/// Declares records, with the traits that all of them have.
macro_rules! records {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(rename_all = "snake_case", deny_unknown_fields))]
        $item
    )*};
}

mod check;
mod event;
mod input;
mod input_state;
mod locale;
mod picture;
mod rules;
mod sound;
mod time;
mod value;

pub use check::{Aspect, Check, Thumbnail, Trace};
pub use event::{Event, FilePart, Marker, Snapshot};
pub use input::{
    Action, Axis, Button, Key, MouseButton, MouseMove, Pad, PadAxis, PadButton, Text, Wheel, Window,
};
#[doc(hidden)]
pub use input_state::InputState;
pub use locale::Locale;
pub use picture::{Channels, Layout, Picture};
pub use rules::{HookRules, Size};
pub use sound::{ContentHash, Millis, SampleRate, SoundChange, SoundStart, SoundStop, Voice};
pub use time::{Frame, Moment, ParseError, Rate, Sample};
pub use value::{Name, NamedValue, Value};

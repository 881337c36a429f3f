//! Sound as events, which `mix` renders.

use crate::Name;
use std::fmt;

records! {
    /// One playing of a sound. The game numbers them, and a number that is used again means the
    /// newer one.
    #[derive(Copy, Eq, Hash, PartialOrd, Ord)]
    pub struct Voice(pub u32);

    /// A length of time in milliseconds.
    #[derive(Copy, Default, Eq, PartialOrd, Ord)]
    pub struct Millis(pub u32);

    /// Samples a second.
    #[derive(Copy, Eq, Hash, PartialOrd, Ord)]
    pub struct SampleRate(pub u32);

    /// A sound began.
    pub struct SoundStart {
        /// The sound's file, as a relative path with `/`.
        pub name: Name,
        /// What that file held.
        pub hash: ContentHash,
        /// The group that it is mixed in, such as `music`.
        pub bus: Name,
        /// How later events refer to this playing of it.
        pub voice: Voice,
        /// Linear: 1 leaves it as it is.
        #[cfg_attr(feature = "serde", serde(with = "crate::value::any_float"))]
        pub gain: f32,
        /// From -1 (left) to 1 (right).
        #[cfg_attr(feature = "serde", serde(with = "crate::value::any_float"))]
        pub pan: f32,
        /// A ratio of speed: 2 is an octave up.
        #[cfg_attr(feature = "serde", serde(with = "crate::value::any_float"))]
        pub pitch: f32,
        /// How many times it plays, end to end; 0 loops until it is stopped.
        pub plays: u32,
        /// Where in the file it starts.
        pub offset: Millis,
        /// How long it takes to rise from silence.
        pub fade_in: Millis,
    }

    /// A playing sound got a new gain, pan and pitch.
    #[derive(Copy)]
    pub struct SoundChange {
        /// Which one.
        pub voice: Voice,
        /// As in [`SoundStart`].
        #[cfg_attr(feature = "serde", serde(with = "crate::value::any_float"))]
        pub gain: f32,
        /// As in [`SoundStart`].
        #[cfg_attr(feature = "serde", serde(with = "crate::value::any_float"))]
        pub pan: f32,
        /// As in [`SoundStart`]; 0 pauses it.
        #[cfg_attr(feature = "serde", serde(with = "crate::value::any_float"))]
        pub pitch: f32,
        /// How long it takes to get there; 0 is as fast as can be without a click.
        pub glide: Millis,
    }

    /// A playing sound was stopped.
    #[derive(Copy)]
    pub struct SoundStop {
        /// Which one.
        pub voice: Voice,
        /// How long it takes to fall silent; 0 is as fast as can be without a click.
        pub fade_out: Millis,
    }
}

/// The XXH64 of a file's bytes, with seed 0. As text it is sixteen hex digits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ContentHash(pub u64);

impl fmt::Display for ContentHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for ContentHash {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            self.0.to_le_bytes().serialize(serializer)
        }
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for ContentHash {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            let digits = String::deserialize(deserializer)?;
            u64::from_str_radix(&digits, 16).map(Self).map_err(serde::de::Error::custom)
        } else {
            <[u8; 8]>::deserialize(deserializer).map(u64::from_le_bytes).map(Self)
        }
    }
}

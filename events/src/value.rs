//! Named values: a game's state, its statistics, its tweaks.

use std::fmt;
use std::sync::Arc;

/// A name that a game chose. Cloning one does not allocate.
pub type Name = Arc<str>;

records! {
    /// A value of one of the types that a game can name.
    #[non_exhaustive]
    pub enum Value {
        /// Yes or no.
        Bool(bool),
        /// A whole number.
        Int(i64),
        /// A single-precision number.
        F32(#[cfg_attr(feature = "serde", serde(with = "any_float"))] f32),
        /// A double-precision number.
        F64(#[cfg_attr(feature = "serde", serde(with = "any_float"))] f64),
        /// Text.
        Text(Name),
    }

    /// A value and what the game calls it.
    pub struct NamedValue {
        /// What the game calls it.
        pub name: Name,
        /// The value.
        pub value: Value,
    }
}

impl NamedValue {
    /// Names a value.
    pub fn new(name: impl Into<Name>, value: impl Into<Value>) -> Self {
        Self { name: name.into(), value: value.into() }
    }
}

impl Value {
    /// The value as a number, if it is one.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::F32(number) => Some(number.into()),
            Self::F64(number) => Some(number),
            Self::Bool(_) | Self::Text(_) => None,
        }
    }

    /// Whether two values are the same to the bit, as a replay must be. Unlike `==`, this holds
    /// between two NaNs, whose payloads are not portable.
    pub fn is_identical_to(&self, other: &Self) -> bool {
        let same = |a: f64, b: f64| a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan());
        match (self, other) {
            (Self::F32(a), Self::F32(b)) => same((*a).into(), (*b).into()),
            (Self::F64(a), Self::F64(b)) => same(*a, *b),
            _ => self == other,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::F32(value) => value.fmt(f),
            Self::F64(value) => value.fmt(f),
            Self::Text(value) => value.fmt(f),
        }
    }
}

macro_rules! value_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Value {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

value_from!(
    bool => Bool, u8 => Int, u16 => Int, u32 => Int, i16 => Int, i32 => Int, i64 => Int,
    f32 => F32, f64 => F64, &str => Text, String => Text, Name => Text
);

/// JSON has no NaN or infinity, which a broken simulation does have, so text forms quote them.
#[cfg(feature = "serde")]
pub(crate) mod any_float {
    use serde::de::{Deserialize, Deserializer, Error};
    use serde::ser::{Serialize, Serializer};
    use std::str::FromStr;

    pub fn serialize<F, S>(number: &F, serializer: S) -> Result<S::Ok, S::Error>
    where
        F: Copy + Into<f64> + Serialize,
        S: Serializer,
    {
        let wide: f64 = (*number).into();
        if serializer.is_human_readable() && !wide.is_finite() {
            serializer.collect_str(&wide)
        } else {
            number.serialize(serializer)
        }
    }

    pub fn deserialize<'de, F, D>(deserializer: D) -> Result<F, D::Error>
    where
        F: Deserialize<'de> + FromStr,
        D: Deserializer<'de>,
    {
        #[derive(serde::Deserialize)]
        #[serde(untagged, expecting = "a number")]
        enum Written<F> {
            Plain(F),
            Quoted(String),
        }

        if !deserializer.is_human_readable() {
            return F::deserialize(deserializer);
        }
        match Written::deserialize(deserializer)? {
            Written::Plain(number) => Ok(number),
            Written::Quoted(text) => {
                text.parse().map_err(|_| Error::custom(format_args!("{text:?} is not a number")))
            }
        }
    }
}

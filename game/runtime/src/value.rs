//! Between a game's own types and a take's values.

use crate::{Name, Value};

/// What a game can give as a value: `bool`, integers, floats and text. It is not for games to
/// implement.
pub trait ToValue {
    /// The value. `last` is the one before it of the same name, whose text is used again if it
    /// has not changed, which saves an allocation.
    #[doc(hidden)]
    fn to_value(self, last: Option<&Value>) -> Value;
}

/// What a game can read a tweak as: `bool`, `i32`, `i64`, `f32`, `f64`, [`Name`], and
/// `Option<Value>` for one of any type. It is not for games to implement.
pub trait FromValue: Default {
    /// The value, if it is of this kind. A whole number beyond the type is its nearest end.
    #[doc(hidden)]
    fn from_value(value: &Value) -> Option<Self>;
}

macro_rules! to_value {
    ($($source:ty $(as $stored:ty)?),*) => {$(
        impl ToValue for $source {
            fn to_value(self, _: Option<&Value>) -> Value {
                Value::from(self $(as $stored)?)
            }
        }
    )*};
}

to_value!(
    bool,
    u8,
    u16,
    u32,
    u64 as i64,
    usize as i64,
    i8 as i64,
    i16,
    i32,
    i64,
    f32,
    f64,
    String,
    Name,
    Value
);

impl ToValue for &str {
    fn to_value(self, last: Option<&Value>) -> Value {
        match last {
            Some(Value::Text(text)) if **text == *self => Value::Text(text.clone()),
            _ => self.into(),
        }
    }
}

impl ToValue for &String {
    fn to_value(self, last: Option<&Value>) -> Value {
        self.as_str().to_value(last)
    }
}

macro_rules! from_value {
    ($($target:ty: $pattern:pat => $converted:expr),*) => {$(
        impl FromValue for $target {
            fn from_value(value: &Value) -> Option<Self> {
                match value {
                    $pattern => $converted,
                    #[allow(unreachable_patterns)]
                    _ => None,
                }
            }
        }
    )*};
}

from_value! {
    bool: Value::Bool(flag) => Some(*flag),
    i32: Value::Int(number) => Some((*number).clamp(i32::MIN.into(), i32::MAX.into()) as i32),
    i64: Value::Int(number) => Some(*number),
    f32: number => number.as_f64().map(|number| number as f32),
    f64: number => number.as_f64(),
    Name: Value::Text(text) => Some(text.clone()),
    Option<Value>: value => Some(Some(value.clone()))
}

//! Values and actions.

use crate::boundary::{Array, Strings, Text};
use crate::status::misuse;
use retake_sdk::{self as sdk, Result, ToValue};

const BOOL: i32 = 1;
const INT: i32 = 2;
const NUMBER: i32 = 3;
const TEXT: i32 = 4;

#[repr(C)]
pub struct Value {
    size: usize,
    kind: i32,
    integer: i64,
    number: f64,
    text: Text,
}

#[repr(C)]
pub struct NamedValue {
    size: usize,
    name: Text,
    value: Value,
}

#[repr(C)]
pub struct Action {
    pub size: usize,
    pub verb: Text,
    pub arguments: Array<NamedValue>,
    pub argument_count: usize,
}

/// A value from C that is known to have a type.
#[derive(Clone, Copy)]
pub struct Typed<'a>(&'a Value);

#[unsafe(no_mangle)]
pub extern "C" fn retake_bool(flag: bool) -> Value {
    Value { kind: BOOL, ..retake_int(flag.into()) }
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_int(integer: i64) -> Value {
    Value { kind: INT, integer, ..retake_number(integer as f64) }
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_number(number: f64) -> Value {
    Value { kind: NUMBER, number, ..Value::default() }
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_text(text: Text) -> Value {
    Value { kind: TEXT, text, ..Value::default() }
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_named(name: Text, value: Value) -> NamedValue {
    NamedValue { size: size_of::<NamedValue>(), name, value }
}

impl Value {
    pub fn of(value: Option<&sdk::Value>, strings: &Strings) -> Self {
        match value {
            Some(sdk::Value::Bool(flag)) => retake_bool(*flag),
            Some(sdk::Value::Int(integer)) => retake_int(*integer),
            Some(sdk::Value::Text(text)) => retake_text(strings.get(&**text)),
            other => other
                .and_then(sdk::Value::as_f64)
                .map_or_else(Self::default, |it| retake_number(it)),
        }
    }

    pub fn typed(&self) -> Result<Typed<'_>> {
        match self.kind {
            BOOL..=TEXT if self.size == size_of::<Self>() => Ok(Typed(self)),
            _ => Err(misuse(
                "a value lacks its size or its type: make it with retake_number, retake_int, \
                 retake_bool or retake_text",
            )),
        }
    }
}

impl Default for Value {
    fn default() -> Self {
        Self { size: size_of::<Self>(), kind: 0, integer: 0, number: 0.0, text: Text::of(c"") }
    }
}

impl ToValue for Typed<'_> {
    fn to_value(self, last: Option<&sdk::Value>) -> sdk::Value {
        match self.0.kind {
            BOOL => (self.0.integer != 0).into(),
            INT => self.0.integer.into(),
            NUMBER => self.0.number.into(),
            _ => (*self.0.text.read()).to_value(last),
        }
    }
}

impl NamedValue {
    pub fn of(named: &sdk::NamedValue, strings: &Strings) -> Self {
        retake_named(strings.get(&*named.name), Value::of(Some(&named.value), strings))
    }

    pub fn read(&self) -> Result<sdk::NamedValue> {
        Ok(sdk::NamedValue::new(self.name.read(), self.value.typed()?.to_value(None)))
    }
}

impl Action {
    pub fn read(&self) -> Result<sdk::Action> {
        let arguments =
            self.arguments.read_versioned(self.argument_count)?.iter().map(NamedValue::read);
        Ok(sdk::Action {
            verb: self.verb.read().into(),
            arguments: arguments.collect::<Result<_>>()?,
        })
    }
}

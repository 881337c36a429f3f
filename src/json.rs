//! JSON for other programs.

use anyhow::Result;
use retake_format::{NamedValue, Value};
use retake_shell::Output;
use serde::ser::{Serialize, SerializeMap, Serializer};
use std::io::{self, Write};

/// Named values as an object of plain numbers and strings, in the game's order.
pub struct Values<'a>(pub &'a [NamedValue]);

impl Serialize for Values<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(Some(self.0.len()))?;
        for NamedValue { name, value } in self.0 {
            match value {
                Value::Bool(flag) => object.serialize_entry(name, flag),
                Value::Int(number) => object.serialize_entry(name, number),
                Value::F32(number) if number.is_finite() => object.serialize_entry(name, number),
                Value::F64(number) if number.is_finite() => object.serialize_entry(name, number),
                text => object.serialize_entry(name, &text.to_string()),
            }?;
        }
        object.end()
    }
}

pub fn print(value: &impl Serialize) -> Result<()> {
    let mut out = Output::stdout()?;
    serde_json::to_writer_pretty(&mut out, value).map_err(io::Error::from)?;
    writeln!(out)?;
    out.finish()
}

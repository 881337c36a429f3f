//! A desync, as a C program reads it.

use crate::boundary::{Strings, Text};
use crate::value::Value;
use retake_sdk::{self as sdk, Aspect};

#[repr(C)]
pub struct Desync {
    size: usize,
    frame: u64,
    by: u64,
    aspects: u32,
    name: Text,
    values_at: u64,
    recorded: Value,
    now: Value,
}

impl Desync {
    pub fn of(desync: &sdk::Desync, strings: &Strings) -> Self {
        let bit = |aspect: &Aspect| match aspect {
            Aspect::State => 1,
            Aspect::Sound => 2,
            Aspect::Exit => 4,
            _ => 0,
        };
        let first = desync.values.first();
        Self {
            size: size_of::<Self>(),
            frame: desync.frame.0,
            by: desync.by.0,
            aspects: desync.aspects.iter().map(bit).sum(),
            name: first.map(|it| strings.get(&*it.name)).unwrap_or_default(),
            values_at: desync.values_at.unwrap_or(desync.by).0,
            recorded: Value::of(first.and_then(|it| it.recorded.as_ref()), strings),
            now: Value::of(first.and_then(|it| it.now.as_ref()), strings),
        }
    }
}

//! Cells as values of the types that the game declared.

use super::book::{Cell, Content};
use anyhow::{Context, Result, bail, ensure};
use retake_format::{NamedValue, Value};
use retake_shell::sheet::{Numbers, yes_or_no};
use std::collections::HashMap;

/// What comes before the guess at a mistyped name.
pub(super) const NEAREST: &str = "; the nearest is ";
/// More would bury the first.
const MAX_FAULTS: usize = 10;
const MAX_TEXT_BYTES: usize = 4096;
/// Past this a double no longer holds every whole number.
const MAX_EXACT: f64 = (1u64 << 53) as f64;

/// What one reading of a sheet gave.
pub(super) struct Values<'a> {
    declared: &'a [NamedValue],
    by_key: HashMap<String, Vec<usize>>,
    /// By declared tweak.
    settings: Vec<Setting>,
    faults: Vec<String>,
    fault_count: usize,
}

#[derive(Clone)]
enum Setting {
    Unset,
    /// With the cell that it came from.
    Good(Value, String),
    Faulty,
}

impl<'a> Values<'a> {
    pub fn new(declared: &'a [NamedValue]) -> Self {
        let mut by_key = HashMap::<_, Vec<_>>::new();
        for (index, tweak) in declared.iter().enumerate() {
            by_key.entry(key(&tweak.name)).or_default().push(index);
        }
        let settings = vec![Setting::Unset; declared.len()];
        Self { declared, by_key, settings, faults: Vec::new(), fault_count: 0 }
    }

    pub fn knows(&self, name: &str) -> bool {
        self.index_of(name).is_some()
    }

    /// The declared names, for a message.
    pub fn names(&self) -> String {
        self.declared.iter().map(|tweak| &*tweak.name).collect::<Vec<_>>().join(", ")
    }

    /// Whether the sheet gave neither a value nor a fault.
    pub fn is_empty(&self) -> bool {
        self.fault_count == 0 && self.settings.iter().all(|it| matches!(it, Setting::Unset))
    }

    pub fn set(&mut self, name: Cell, cell: Cell) {
        let declared = self.declared;
        let Some(index) = self.index_of(name.text()) else {
            return self.fault(|| format!("{name}: {}", unknown(name.text(), declared)));
        };
        let NamedValue { name, value: default } = &declared[index];
        let setting = typed(cell, default).and_then(|value| match &self.settings[index] {
            Setting::Unset => Ok(Setting::Good(value, cell.address.to_string())),
            Setting::Good(first, place) if *first != value => {
                bail!("it is {value} here and {first} in {place}: keep one")
            }
            earlier => Ok(earlier.clone()),
        });
        self.settings[index] = setting.unwrap_or_else(|error| {
            self.fault(|| format!("{cell}, for {name}: {error}"));
            Setting::Faulty
        });
    }

    pub fn fault(&mut self, message: impl FnOnce() -> String) {
        self.fault_count += 1;
        if self.faults.len() < MAX_FAULTS {
            self.faults.push(message());
        }
    }

    pub fn faults(&self) -> impl Iterator<Item = String> {
        let untold = self.fault_count - self.faults.len();
        self.faults.iter().cloned().chain((untold > 0).then(|| format!("and {untold} more faults")))
    }

    /// In the order that the game declared them.
    pub fn into_good(self) -> Vec<NamedValue> {
        let good = self.declared.iter().zip(self.settings).filter_map(|(tweak, it)| match it {
            Setting::Good(value, _) => Some(NamedValue { name: tweak.name.clone(), value }),
            Setting::Unset | Setting::Faulty => None,
        });
        good.collect()
    }

    /// `Top Speed` finds `top_speed`, unless the game has two names so alike.
    fn index_of(&self, name: &str) -> Option<usize> {
        match self.by_key.get(&key(name))?[..] {
            [only] => Some(only),
            ref alike => alike.iter().copied().find(|&index| &*self.declared[index].name == name),
        }
    }
}

fn key(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn unknown(name: &str, declared: &[NamedValue]) -> String {
    let name: String = name.chars().take(80).collect();
    let distance =
        |tweak: &&NamedValue| strsim::damerau_levenshtein(&key(&name), &key(&tweak.name));
    let nearest = declared.iter().min_by_key(distance).map_or("", |tweak| &tweak.name);
    format!("the game has no tweak {name:?}{NEAREST}{nearest:?}")
}

/// A cell as a value of the same type as `default`.
fn typed(cell: Cell, default: &Value) -> Result<Value> {
    let (text, numbers) = (cell.text(), cell.book.numbers);
    match cell.content() {
        Some(Content::Unusable(what)) => bail!("the cell holds {what}"),
        None if !matches!(default, Value::Text(_)) => bail!("the cell is empty"),
        _ => ensure!(text.len() <= MAX_TEXT_BYTES, "the cell is over {MAX_TEXT_BYTES} bytes"),
    }
    Ok(match default {
        Value::Bool(_) => {
            yes_or_no(text).with_context(|| format!("{text:?} is not true or false"))?.into()
        }
        Value::Int(_) => Value::Int(text.parse().or_else(|_| whole(text, numbers))?),
        Value::F32(_) => {
            let number = number(text, numbers)? as f32;
            ensure!(number.is_finite(), "{text} is too large");
            number.into()
        }
        Value::F64(_) => number(text, numbers)?.into(),
        _ => text.into(),
    })
}

/// A cell that shows `50%` holds 0.5, and CSV has what it shows.
fn number(text: &str, numbers: Numbers) -> Result<f64> {
    Ok(match text.strip_suffix('%') {
        Some(percent) => numbers.parse(percent.trim_end())? / 100.0,
        None => numbers.parse(text)?,
    })
}

fn whole(text: &str, numbers: Numbers) -> Result<i64> {
    let number = number(text, numbers)?;
    ensure!(number.fract() == 0.0, "{text} is not a whole number");
    ensure!(number.abs() <= MAX_EXACT, "{text} is too large");
    Ok(number as i64)
}

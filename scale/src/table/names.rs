//! The names of tracks and scenarios. `é` may be one character or two, as the file system or the
//! keyboard has it, and is the same letter either way.

use anyhow::{Result, bail};
use std::collections::HashMap;
use unicode_normalization::UnicodeNormalization;

/// The same for all the Unicode forms of a name.
pub(crate) fn composed(name: &str) -> String {
    name.nfc().collect()
}

pub(crate) fn is_same(one: &str, other: &str) -> bool {
    one.nfc().eq(other.nfc())
}

/// The usual Unicode forms of a name, but for the one that it has.
pub(crate) fn other_forms(name: &str) -> impl Iterator<Item = String> {
    [composed(name), name.nfd().collect()].into_iter().filter(move |form| form != name)
}

/// What messages and reports call a track in a scenario: one line, with no control characters.
pub(crate) fn label(name: &str, scenario: &str) -> String {
    let label = if scenario.is_empty() { name.to_owned() } else { format!("{name} ({scenario})") };
    label.replace(char::is_control, " ")
}

/// Gives each name the Unicode form in which it came first.
pub(crate) fn unify_forms<'a>(names: impl IntoIterator<Item = &'a mut String>) {
    let mut firsts = HashMap::new();
    for name in names {
        *name = firsts.entry(composed(name)).or_insert_with(|| name.clone()).clone();
    }
}

/// Refuses labels that differ only in letter case: a lookup would find only one of them.
pub(crate) fn ensure_one_spelling(labels: impl IntoIterator<Item = String>) -> Result<()> {
    let mut spellings = HashMap::new();
    for label in labels.into_iter().map(|label| composed(&label)) {
        let first = spellings.entry(label.to_lowercase()).or_insert_with(|| label.clone());
        if *first != label {
            bail!("{first} is also spelt {label}: use the same letter case throughout");
        }
    }
    Ok(())
}

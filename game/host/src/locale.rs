//! This user's language and time zone, as a take stores them.

use crate::launch::time_zone;
use anyhow::{Result, ensure};
use retake_format::{HookRules, Locale, Name};
use std::env;

/// The one that a take stores, which may be a stranger's, or else this user's.
pub fn choose(stored: Option<&Locale>, rules: &HookRules) -> Result<Locale> {
    let locale = stored.cloned().unwrap_or_else(|| current(rules.epoch_seconds));
    ensure!(
        locale.is_valid(),
        "the take's language or time zone is not valid: `retake dump` shows them"
    );
    Ok(locale)
}

/// The zone is as it was at a time, in seconds since 1970. What is not set or makes no sense is left
/// at its default.
fn current(time: u64) -> Locale {
    let mut locale = Locale::default();
    let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
    let chosen = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().find_map(variable);
    if let Some(chosen) = chosen.as_deref().and_then(language) {
        let list = variable("LANGUAGE").unwrap_or_default();
        locale.language = chosen;
        locale.translations =
            list.split(':').filter_map(language).take(Locale::MAX_TRANSLATIONS).collect();
    }
    let zoned = time_zone(time).map(|(zone, utc_offset)| Locale {
        zone: if Locale::is_zone(&zone) { zone.into() } else { "LOCAL".into() },
        utc_offset,
        ..locale.clone()
    });
    zoned.filter(Locale::is_valid).unwrap_or(locale)
}

/// A locale's name without its encoding, as the game always gets UTF-8.
fn language(name: &str) -> Option<Name> {
    let (name, variant) = name.split_at(name.find('@').unwrap_or(name.len()));
    let name = format!("{}{variant}", name.split('.').next()?);
    Locale::is_language(&name).then(|| name.into())
}

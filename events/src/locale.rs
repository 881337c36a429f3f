//! The language and time zone that a hooked game is told it has.

use crate::Name;

const DAY_SECONDS: u32 = 24 * 60 * 60;

records! {
    /// The player's language and time zone. They end up in the game's environment, where libc would
    /// take some values for paths, so use only one that [is valid](Self::is_valid).
    #[doc(hidden)]
    pub struct Locale {
        /// Such as `de_DE` or `ca_ES@valencia`.
        pub language: Name,
        /// The languages in which to look for translations first, best first.
        pub translations: Vec<Name>,
        /// The time zone's short name, such as `JST` or `+03`.
        pub zone: Name,
        /// How far the zone is ahead of UTC, in seconds.
        pub utc_offset: i32,
    }
}

impl Default for Locale {
    fn default() -> Self {
        Self { language: "en_US".into(), translations: vec![], zone: "UTC".into(), utc_offset: 0 }
    }
}

impl Locale {
    /// The most [`translations`](Self::translations) that there may be.
    pub const MAX_TRANSLATIONS: usize = 16;

    /// Whether a name is a language, with perhaps a country and a variant.
    pub fn is_language(name: &str) -> bool {
        let is_word = |word: &str, most| {
            (2..=most).contains(&word.len()) && word.bytes().all(|it| it.is_ascii_alphanumeric())
        };
        let (name, variant) = name.split_once('@').unwrap_or((name, "none"));
        let (language, country) = name.split_once('_').unwrap_or((name, "ZZ"));
        is_word(language, 3) && is_word(country, 3) && is_word(variant, 16)
    }

    /// Whether a name is one that POSIX allows a time zone.
    pub fn is_zone(name: &str) -> bool {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"+-".contains(&byte);
        (3..=6).contains(&name.len()) && name.bytes().all(is_allowed)
    }

    /// Whether each field is what it says.
    pub fn is_valid(&self) -> bool {
        self.translations.iter().chain([&self.language]).all(|name| Self::is_language(name))
            && self.translations.len() <= Self::MAX_TRANSLATIONS
            && Self::is_zone(&self.zone)
            && self.utc_offset.unsigned_abs() < DAY_SECONDS
    }

    /// The value of `LANG`.
    pub fn posix_name(&self) -> String {
        let (name, variant) =
            self.language.split_at(self.language.find('@').unwrap_or(self.language.len()));
        format!("{name}.UTF-8{variant}")
    }

    /// The value of `TZ`, which counts westwards. It needs no file of the system's.
    pub fn posix_zone(&self) -> String {
        let is_plain = self.zone.bytes().all(|byte| byte.is_ascii_alphabetic());
        let name = if is_plain { self.zone.to_string() } else { format!("<{}>", self.zone) };
        let (sign, seconds) =
            (if self.utc_offset > 0 { "-" } else { "" }, self.utc_offset.unsigned_abs());
        match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
            (hours, 0, 0) => format!("{name}{sign}{hours}"),
            (hours, minutes, seconds) => format!("{name}{sign}{hours}:{minutes:02}:{seconds:02}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_locale_is_spelt_as_posix_has_it() {
        let (language, zone) = ("ca_ES@valencia".into(), "+0545".into());
        let locale = Locale { language, zone, utc_offset: 20_700, ..Locale::default() };
        assert!(locale.is_valid());
        assert_eq!(locale.posix_name(), "ca_ES.UTF-8@valencia");
        assert_eq!(locale.posix_zone(), "<+0545>-5:45:00");
        assert_eq!(Locale::default().posix_zone(), "UTC0");
    }

    #[test]
    fn no_path_is_a_language_or_a_zone() {
        for name in ["", "..", "../de", "/tmp/x", "de_DE@../x", "de:fr", "de\0", ":/etc", "a>b"] {
            assert!(!Locale::is_language(name) && !Locale::is_zone(name), "{name:?}");
        }
    }
}

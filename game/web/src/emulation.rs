//! What the browser is told to pretend, so that a page finds one machine everywhere.

use retake_events::Locale;
use serde_json::{Value, json};

/// Games tell browsers apart by this, and some refuse a headless one.
const USER_AGENT: &str = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) \
                          Chrome/140.0.0.0 Safari/537.36";

/// The commands, with their parameters.
pub fn commands(locale: &Locale) -> [(&'static str, Value); 7] {
    let language = locale.language.split('@').next().unwrap_or_default();
    let (sign, minutes) =
        (if locale.utc_offset < 0 { '-' } else { '+' }, locale.utc_offset.abs() / 60);
    let zone = if minutes == 0 {
        "UTC".into()
    } else {
        format!("GMT{sign}{:02}:{:02}", minutes / 60, minutes % 60)
    };
    let agent = json!({ "userAgent": USER_AGENT, "platform": "Linux x86_64", "acceptLanguage": language.replace('_', "-") });
    let preferences =
        [("prefers-color-scheme", "light"), ("prefers-reduced-motion", "no-preference")];
    let preferences = preferences.map(|(name, value)| json!({ "name": name, "value": value }));
    [
        ("Animation.setPlaybackRate", json!({ "playbackRate": 0 })),
        ("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })),
        ("Emulation.setScrollbarsHidden", json!({ "hidden": true })),
        ("Emulation.setEmulatedMedia", json!({ "features": preferences })),
        ("Emulation.setLocaleOverride", json!({ "locale": language })),
        ("Emulation.setTimezoneOverride", json!({ "timezoneId": zone })),
        ("Emulation.setUserAgentOverride", agent),
    ]
}

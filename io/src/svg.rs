//! Users' text in a picture.

/// Text as it stands between two tags, on one line.
pub fn svg_text(text: &str) -> String {
    // XML has no way to write most control characters, or the last two of the basic plane.
    let is_unwritable =
        |letter: char| letter.is_control() || ('\u{fffe}'..='\u{ffff}').contains(&letter);
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(is_unwritable, " ")
}

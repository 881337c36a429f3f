//! The lines in which a hooked game reports its own values, and the JSON in which it finds its
//! tweaks. `docs/reporting.md` describes both.

use crate::script::quotation;
use crate::{Name, NamedValue, Value};

/// The longest line, without its end.
pub const MAX_BYTES: usize = 4096;

/// What a line says.
#[derive(Clone, Debug, PartialEq)]
pub enum Line {
    /// It declares a tweak, with its default.
    Tweak(NamedValue),
    /// A value that replays are checked against.
    State(NamedValue),
    /// A result.
    Statistic(NamedValue),
    /// A named moment.
    Marker(Name),
    /// Where the player is.
    Position(Position),
}

/// A place in a game, for its profile.
#[derive(Clone, Debug, PartialEq)]
pub struct Position {
    /// The track or level.
    pub track: Name,
    /// How far along it.
    pub distance: f32,
}

impl Line {
    /// Reads a line, which may be blank or a comment. An error is the cause, to follow the line.
    pub fn parse(bytes: &[u8]) -> Result<Option<Self>, String> {
        if bytes.len() > MAX_BYTES {
            return Err(format!("it is over the limit of {MAX_BYTES} bytes"));
        }
        let text = str::from_utf8(bytes).map_err(|_| "it is not UTF-8")?;
        // .NET starts a file with a byte-order mark.
        let (verb, rest) = first_word(text.trim_start_matches('\u{feff}').trim());
        Ok(Some(match verb.to_ascii_lowercase().as_str() {
            _ if verb.is_empty() || verb.starts_with('#') => return Ok(None),
            "tweak" => Self::Tweak(tweak(rest)?),
            "state" => Self::State(named_value(rest)?),
            "statistic" => Self::Statistic(named_value(rest)?),
            "marker" => Self::Marker(name(&phrase(rest)?)?),
            "position" => Self::Position(position(rest)?),
            _ => {
                return Err("a line starts with state, statistic, marker, position or tweak".into());
            }
        }))
    }
}

/// The file of tweaks. Each has a line of its own, for a language that has no reader of JSON.
pub fn tweaks_as_json(tweaks: &[NamedValue]) -> String {
    let entry = |NamedValue { name, value }: &NamedValue| {
        let value: serde_json::Value = match value {
            Value::Bool(flag) => (*flag).into(),
            Value::Int(number) => (*number).into(),
            Value::Text(text) => (&**text).into(),
            real => real.as_f64().into(),
        };
        format!("\n  {}: {value}", serde_json::Value::from(&**name))
    };
    format!("{{{}\n}}\n", Vec::from_iter(tweaks.iter().map(entry)).join(","))
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// The rest of a line as it stands, or one quotation.
fn phrase(text: &str) -> Result<String, String> {
    match text.starts_with('"').then(|| quotation(text)).transpose()? {
        None => Ok(text.into()),
        Some((string, "")) => Ok(string),
        Some(_) => Err("something follows the closing quotation mark".into()),
    }
}

/// Names reach the terminal.
fn name(text: &str) -> Result<Name, String> {
    match text {
        "" => Err("it has no name".into()),
        _ if text.contains(char::is_control) => Err("the name has a control character".into()),
        _ => Ok(text.into()),
    }
}

fn named_value(text: &str) -> Result<NamedValue, String> {
    let (word, rest) = match first_word(text) {
        _ if text.starts_with('"') => quotation(text)?,
        (word, rest) => (word.into(), rest),
    };
    Ok(NamedValue { name: name(&word)?, value: value(rest)? })
}

fn value(text: &str) -> Result<Value, String> {
    let is_whole = text.trim_start_matches(['-', '+']).bytes().all(|byte| byte.is_ascii_digit());
    Ok(match text {
        "" => return Err("it has no value".into()),
        _ if text.eq_ignore_ascii_case("true") => true.into(),
        _ if text.eq_ignore_ascii_case("false") => false.into(),
        // As a float, a hash of 64 bits would lose its last ones.
        _ if is_whole => text.parse().map_or_else(|_| text.into(), Value::Int),
        _ => text.parse().map(Value::F64).or_else(|_| phrase(text).map(Value::from))?,
    })
}

fn tweak(text: &str) -> Result<NamedValue, String> {
    let tweak = named_value(text)?;
    let is_finite = tweak.value.as_f64().is_none_or(f64::is_finite);
    is_finite.then_some(tweak).ok_or_else(|| "a tweak's default must be finite".into())
}

fn position(text: &str) -> Result<Position, String> {
    const FORM: &str = "a position is a track and a number, as in `position coast 1520.5`";
    let (track, distance) = text.rsplit_once(char::is_whitespace).ok_or(FORM)?;
    let distance = distance.parse().ok().filter(|it: &f32| it.is_finite()).ok_or(FORM)?;
    Ok(Position { track: name(&phrase(track.trim_end())?)?, distance })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Line {
        Line::parse(line.as_bytes()).unwrap().unwrap()
    }

    #[test]
    fn a_values_spelling_gives_its_type() {
        for (text, value) in [
            ("12", Value::Int(12)),
            ("-12.0", Value::F64(-12.0)),
            ("1e+20", Value::F64(1e20)),
            ("-Infinity", Value::F64(f64::NEG_INFINITY)),
            ("True", true.into()),
            ("18446744073709551615", "18446744073709551615".into()),
            ("(1, 2) #3", "(1, 2) #3".into()),
            (r#""12\nmarker x""#, "12\nmarker x".into()),
            (r#""""#, "".into()),
        ] {
            assert_eq!(parse(&format!("state x {text}")), Line::State(NamedValue::new("x", value)));
        }
    }

    #[test]
    fn names_may_have_spaces_and_lines_any_ending() {
        let best = Line::Statistic(NamedValue::new("best lap", 3));
        assert_eq!(parse("\u{feff} Statistic\t\"best lap\"  3\r"), best);
        assert_eq!(parse("marker boss 2"), parse(r#"marker "boss 2""#));
        let place = Position { track: "east coast".into(), distance: 2.5 };
        assert_eq!(parse("position east coast 2.5"), Line::Position(place));
        assert_eq!([&b"\r"[..], b"# note"].map(Line::parse), [Ok(None), Ok(None)]);
    }

    #[test]
    fn a_bad_line_has_a_cause() {
        for (line, cause) in [
            (&b"score 3"[..], "a line starts with"),
            (b"state x", "it has no value"),
            (b"marker", "it has no name"),
            (b"marker \x1b[2J", "control character"),
            (b"state x \"a", "not closed"),
            (b"state x \"a\" b", "something follows"),
            (b"state x \xff", "not UTF-8"),
            (b"tweak g nan", "must be finite"),
            (b"position 12", "a track and a number"),
            (b"position coast far", "a track and a number"),
            (&[b'x'; MAX_BYTES + 1], "over the limit of 4096 bytes"),
        ] {
            assert!(Line::parse(line).unwrap_err().contains(cause), "{cause}");
        }
    }

    #[test]
    fn tweaks_keep_their_types_in_json() {
        let tweaks =
            [NamedValue::new("g", 9.0), NamedValue::new("n", 3), NamedValue::new("a\"", "\n")];
        assert_eq!(
            tweaks_as_json(&tweaks),
            "{\n  \"g\": 9.0,\n  \"n\": 3,\n  \"a\\\"\": \"\\n\"\n}\n"
        );
        assert_eq!(tweaks_as_json(&[]), "{\n}\n");
    }
}
